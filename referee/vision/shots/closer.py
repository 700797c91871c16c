"""Marks measured again, in a nearer photo together with the first."""

from dataclasses import replace

import numpy as np
import shapely

from referee.game.board import Doubt, Fold
from referee.photo import Photo
from referee.photo.reading import CloserView
from referee.photo.sheetmap import SheetMap
from referee.vision.ink.segmentation import Segmentation
from referee.vision.sheet.framing import box_corners
from referee.vision.shots.candidates import ShotCandidate
from referee.vision.shots.patches import PatchReader, Prediction
from referee.vision.shots.registration import place_photo
from referee.vision.tracing import parts

RIM_MM = 3  # a mark nearer than this to the nearer photo's border lacks its surroundings
SAME_MARK_MM = 1.2  # the error of placing; a blot further off is another one


def closer_reader(photo: Photo, reader: PatchReader, segmentation: Segmentation) -> PatchReader | None:
    """A reader of a nearer photo, in the first reader's millimetres. None if its place on the sheet is not found."""
    to_sheet = place_photo(photo, segmentation)
    if to_sheet is None:
        return None
    corners = box_corners(0, 0, *photo.size_px)
    from_px = np.linalg.inv(segmentation.sheet_map.planes[0] @ to_sheet)  # from the first photo's pixels to this one's
    sheet_map = SheetMap(tuple(from_px @ plane for plane in reader.sheet_map.planes), reader.sheet_map.hinge)
    shown = parts(shapely.Polygon(sheet_map.to_mm(corners)).buffer(-RIM_MM))
    return replace(reader, photo=photo, sheet_map=sheet_map, in_view=shown[0]) if shown else None


def _blend(old: Prediction, new: Prediction) -> Prediction:
    """Two predictions, each centred on the same mark, averaged by how sharp each is."""
    share = old.vagueness_mm() ** 4 / (old.vagueness_mm() ** 4 + new.vagueness_mm() ** 4)
    return replace(
        old,
        blot=(1 - share) * old.blot + share * new.blot,
        inside=(1 - share) * old.inside + share * new.inside,
    )


def look_closer(candidate: ShotCandidate, reader: PatchReader, closer: PatchReader, fold: Fold) -> ShotCandidate | None:
    """The candidate with its mark seen in both photos. None if the nearer one does not show that mark."""
    place, width_mm = candidate.mark_mm, candidate.width_mm
    dot = reader.cut(candidate.dot.centre_mm, fold, width_mm)
    if not shapely.contains_xy(closer.in_view, *place):
        return None
    (first,) = closer.predict([(closer.cut(place, fold, width_mm), dot)])
    if first.region is None or not first.shows_mark() or np.hypot(*(first.centre_mm - place)) > SAME_MARK_MM:
        return None
    (prediction,) = closer.predict([(closer.cut(first.centre_mm, fold, width_mm), dot)], turns=4)
    if candidate.seen_odds > 0:
        prediction = _blend(reader.predict([(reader.cut(place, fold, width_mm), dot)], turns=4)[0], prediction)
    return replace(candidate, prediction=prediction, seen_odds=np.inf) if prediction.region else None


def with_closer_photos(
    shots: dict[str, ShotCandidate],
    photos: tuple[Photo, ...],
    reader: PatchReader,
    segmentation: Segmentation,
    fold: Fold,
) -> tuple[dict[str, ShotCandidate], tuple[CloserView, ...], list[Doubt]]:
    """The shots with those that nearer photos show measured again, where each photo lies, and why any was not used."""
    views, doubts = [], []
    for index, photo in enumerate(photos):
        closer = closer_reader(photo, reader, segmentation)
        seen = {i: better for i, s in shots.items() if closer and (better := look_closer(s, reader, closer, fold))}
        shots = shots | seen
        if closer and seen:
            views.append(CloserView(index, closer.sheet_map, tuple(seen)))
            continue
        cause = "shows no mark" if closer else "could not be matched to one place on the sheet"
        advice = "Take it from straight above, with the mark, its whole shape and a few dots near them."
        doubts.append(Doubt("closer-unused", f"A closer photo {cause}, so it was not used. {advice}", unsettles=False))
    return shots, tuple(views), doubts
