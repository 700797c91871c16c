"""Marks measured again, in a nearer photo together with the first."""

from dataclasses import replace

import numpy as np
import shapely

from referee.game.board import Fold
from referee.photo import Photo
from referee.sheetmap import SheetMap
from referee.vision.framing import box_corners
from referee.vision.lens import Lens, Look
from referee.vision.placing import place_photo
from referee.vision.shots import Sighting
from referee.vision.survey import Survey
from referee.vision.tracing import parts

RIM_MM = 3  # a mark nearer than this to the nearer photo's border lacks its surroundings
SAME_MARK_MM = 1.2  # the error of placing; a blot further off is another one


def closer_lens(photo: Photo, lens: Lens, survey: Survey) -> Lens | None:
    """A lens on a nearer photo, in the first lens's millimetres. None if its place on the sheet is not found."""
    to_survey = place_photo(photo, survey)
    if to_survey is None:
        return None
    corners = box_corners(0, 0, *photo.size_px)
    from_px = np.linalg.inv(survey.sheet_map.planes[0] @ to_survey)  # from the first photo's pixels to this one's
    sheet_map = SheetMap(tuple(from_px @ plane for plane in lens.sheet_map.planes), lens.sheet_map.hinge)
    shown = parts(shapely.Polygon(sheet_map.to_mm(corners)).buffer(-RIM_MM))
    return replace(lens, photo=photo, sheet_map=sheet_map, in_view=shown[0]) if shown else None


def _blend(old: Look, new: Look) -> Look:
    """Two looks, each centred on the same mark, averaged by how sharp each is."""
    if old.inside is None or new.inside is None:
        return new
    share = old.vagueness_mm() ** 4 / (old.vagueness_mm() ** 4 + new.vagueness_mm() ** 4)
    return replace(
        old,
        blot=(1 - share) * old.blot + share * new.blot,
        inside=(1 - share) * old.inside + share * new.inside,
    )


def look_closer(sighting: Sighting, lens: Lens, closer: Lens, fold: Fold) -> Sighting | None:
    """The sighting with its mark seen in both photos. None if the nearer one does not show that mark."""
    place, dot = sighting.mark.centre_mm, sighting.dot.patch
    if not shapely.contains_xy(closer.in_view, *place):
        return None
    (first,) = closer.look([(closer.cut(place, fold), dot)])
    if first.region is None or not first.shows_mark() or np.hypot(*(first.centre_mm - place)) > SAME_MARK_MM:
        return None
    (look,) = closer.look([(closer.cut(first.centre_mm, fold), dot)], turns=4)
    if sighting.seen_odds > 0:
        look = _blend(lens.look([(lens.cut(place, fold), dot)], turns=4)[0], look)
    return replace(sighting.with_mark(look), seen_odds=np.inf) if look.region else None
