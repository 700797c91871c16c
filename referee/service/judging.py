"""From one photo to the analysis of each game in it, for the command and for Python."""

from dataclasses import replace

from referee.game.corrections import Corrections
from referee.game.options import GameOptions
from referee.photo import Photo
from referee.photo.reading import Hints
from referee.profile import Profile
from referee.profile.reading import undistorted
from referee.report.analysis import Analysis
from referee.service.ruling import rule
from referee.service.sheets import chosen_sheets


def judge_photo(
    photo: Photo, options: GameOptions, hints: Hints, profile: Profile | None, sheet: int | None
) -> list[Analysis]:
    """Rule on each played sheet of a photo, or on the one of this number. Raises `NoGameError` or `UsageError`."""
    is_corrected = options.corrections != Corrections() or hints != Hints(hints.paper_mm, shapes_each=hints.shapes_each)
    readings = chosen_sheets(undistorted(photo, profile).read, hints, sheet, is_corrected=is_corrected)
    return [rule(reading, options, replace(hints, sheet=index), photo.source) for index, reading in readings.items()]
