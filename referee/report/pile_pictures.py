"""The pictures of one game in a pile's report, small enough that hundreds make one page."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from referee.game.ruling import Ruling
from referee.photo import Photo
from referee.report.analysis import Analysis
from referee.report.encoding import encode_compactly
from referee.report.picture.enlarged import draw_enlarged
from referee.report.picture.lettering import can_set
from referee.report.picture.sheet import draw_sheet

SHEET_PX = 900  # across the shorter side: about 260 dots to the inch where two are printed abreast
CALL_PX = 760


@dataclass(frozen=True)
class Pictures:
    """WebP files."""

    sheet: bytes
    calls: Mapping[str, bytes]  # by shot, for those that could change the result


def draw_pictures(photo: Photo, analysis: Analysis) -> Pictures:
    """The sheet with its rulings, and each call that could change the result, enlarged."""
    players, (width_mm, height_mm) = analysis.players, analysis.reading.size_mm
    titles = {p: title if can_set(title) else players.places[p].capitalize() for p, title in players.titles.items()}
    width = round(SHEET_PX * min(1.5, max(1.0, width_mm / height_mm)))
    sheet = draw_sheet(photo, replace(analysis, players=replace(players, titles=titles)), width)
    on_shapes = analysis.judgement.outcome.state == "in-progress"  # where any close call may bear on the result
    rulings = (r for r in analysis.judgement.rulings if r.could_change_outcome or (on_shapes and r.contested))
    calls = {ruling.shot.id: _enlarged(photo, analysis, ruling) for ruling in rulings}
    return Pictures(encode_compactly(sheet.picture()), calls)


def _enlarged(photo: Photo, analysis: Analysis, ruling: Ruling) -> bytes:
    views = draw_enlarged(*analysis.close_up(photo, ruling), analysis.judgement.agreement.rules, CALL_PX)
    return encode_compactly(views.picture())
