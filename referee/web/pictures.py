"""The pictures of a game, by name."""

from collections.abc import Callable

import cv2

from referee.common.arrays import Image
from referee.common.errors import NotFoundError
from referee.photo import Photo
from referee.photo.sheetmap import SheetMap
from referee.report.analysis import Analysis
from referee.report.encoding import encode
from referee.report.picture import draw_spot
from referee.report.picture.enlarged import question_window
from referee.report.picture.paper import Window, flat_paper
from referee.service.games import RuledGame, with_closer_photos
from referee.service.picture import verdict_picture
from referee.service.trimming import trimmed
from referee.storage.photos import Upload
from referee.storage.records import KeptPhoto
from referee.web.evidence import PATCH_PX, evidence_of, is_void, shot_evidence
from referee.web.question import shown_question

SHEET_PX = 1900  # along its longer side: about 6 to the millimetre, which is what a 12 MP photo of a far sheet holds
PHOTO_PX = 2600  # the same for a photo that people point at, which has the table in it too
THUMBNAIL_PX = 180
DOT_PX, DOT_MM = 240, 8.0


def picture(ruled: RuledGame, load: Callable[[KeptPhoto], Photo], name: str) -> bytes:
    """The bytes of a picture. Raises `NotFoundError` if the game has none of that name, as for a pending shot."""
    observation, analysis, spot = ruled.game.step.observation, ruled.analysis, ruled.spot
    rules = ruled.game.settings.agreement.rules
    if name == "photo.jpg":
        return encode(_reduced(load(observation.photo)), ".jpg")
    if name == "thumbnail.jpg":
        photo = load(observation.photo)
        return encode(_sheet(photo, analysis, THUMBNAIL_PX) if analysis else _reduced(photo, THUMBNAIL_PX), ".jpg")
    if analysis and name == "report.jpg":
        sheet = trimmed(Upload(observation.photo, load(observation.photo), b""), observation)
        return encode(_reduced(sheet.photo), ".jpg")
    if spot and name == "verdict.png":
        return encode(draw_spot(load(observation.photo), spot, ruled.spot_rulings))
    if spot and name == "spot.jpg":
        window = evidence_of(spot.mark, spot.shape, rules).window
        return _patch(load(observation.photo), spot.sheet_map, window)
    if analysis and name == "verdict.png":
        return encode(verdict_picture(load(observation.photo), with_closer_photos(analysis, ruled.game, load)))
    if analysis and name == "sheet.jpg":
        return encode(_sheet(load(observation.photo), analysis), ".jpg")
    if analysis and name == "question.jpg" and (question := shown_question(analysis)) and question.where_mm:
        window = question_window(question.where_mm, PATCH_PX)
        return _patch(load(observation.photo), observation.reading.sheet_map, window)
    for ruling in analysis.judgement.rulings if analysis else ():
        shot, kept, sheet_map = ruling.shot, observation.photo, observation.reading.sheet_map
        if name == f"{shot.id}-dot.jpg":
            x, y = shot.dot.centre_mm
            window = Window((x - DOT_MM / 2, y - DOT_MM / 2), (DOT_PX, DOT_PX), DOT_PX / DOT_MM)
            return _patch(load(kept), sheet_map, window)
        if analysis and name == f"{shot.id}-mark.jpg":
            for view in observation.reading.closer:
                if shot.id in view.shot_ids and not is_void(ruling):
                    kept, sheet_map = observation.pointers.closer[view.index], view.sheet_map
            return _patch(load(kept), sheet_map, shot_evidence(analysis, ruling).window)
    raise NotFoundError("This game has no such picture.")


def _reduced(photo: Photo, longer_px: int = PHOTO_PX) -> Image:
    rows, columns = photo.pixels.shape[:2]
    scale = min(1.0, longer_px / max(rows, columns))
    size = max(1, round(columns * scale)), max(1, round(rows * scale))
    return cv2.resize(photo.pixels, size, interpolation=cv2.INTER_AREA)


def _sheet(photo: Photo, analysis: Analysis, longer_px: int = SHEET_PX) -> Image:
    width_mm, height_mm = analysis.reading.size_mm
    px_per_mm = longer_px / max(width_mm, height_mm)
    window = Window((0, 0), (round(width_mm * px_per_mm), round(height_mm * px_per_mm)), px_per_mm)
    return flat_paper(photo, analysis.reading.sheet_map, window).picture()


def _patch(photo: Photo, sheet_map: SheetMap, window: Window) -> bytes:
    return encode(flat_paper(photo, sheet_map, window, enlarged=True).picture(), ".jpg")
