"""From one photo to the analysis of each game in it, for the command and for Python."""

from dataclasses import replace

from referee import vision
from referee.common.errors import NoGameError
from referee.game.corrections import Corrections
from referee.game.options import GameOptions
from referee.game.wording import listed
from referee.photo import Photo
from referee.photo.reading import Hints
from referee.profile import Profile
from referee.profile.reading import undistorted
from referee.report.analysis import Analysis
from referee.service.ruling import rule
from referee.service.sheets import chosen_sheets

MOST_MARKS = 3  # that a message names


def judge_photo(
    photo: Photo, options: GameOptions, hints: Hints, profile: Profile | None, sheet: int | None
) -> list[Analysis]:
    """Rule on each played sheet of a photo, or on the one of this number. Raises `NoGameError` or `UsageError`."""
    is_corrected = options.corrections != Corrections() or hints != Hints(hints.paper_mm, shapes_each=hints.shapes_each)
    readings = chosen_sheets(undistorted(photo, profile).read, hints, sheet, is_corrected=is_corrected)
    if any(reading.why_no_game for reading in readings.values()) and (marks_px := vision.find_marks(photo)):
        places = listed([f"{x:.0f},{y:.0f}" for x, y in marks_px[:MOST_MARKS]], "and at")
        message = f"This looks like a close-up, and not a whole sheet. There is a mark at {places}."
        raise NoGameError(message).with_remedy("spot")
    return [rule(reading, options, replace(hints, sheet=index), photo.source) for index, reading in readings.items()]
