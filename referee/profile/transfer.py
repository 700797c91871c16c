"""How well each pen transfers on the card, as seen by the same patch network that rules on games."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import shapely

from referee.common.arrays import Array, Points
from referee.game.board import Shape
from referee.photo import Photo
from referee.photo.sheetmap import SheetMap, grid_to_mm, project, resample
from referee.profile import card
from referee.vision.ink.density import PAPER, density, even_patch
from referee.vision.shots.patches import PatchReader
from referee.vision.shots.spread import seen_spread_mm, spread_features
from referee.vision.tracing import ring

PX_PER_MM = 8
REACH_MM = 4.0  # from the middle of its ring, a dot is sought this far; and a mark from where the fold would put it
CORE_MM = 0.35  # a blot's darkness is averaged over a Gaussian of this spread
LEAST_DOT, LEAST_MARK = 0.2, 0.04  # darkness, as a share of the paper's light; less is the grain of the paper


@dataclass(frozen=True, eq=False)
class Trial:
    """One dot and its mark, in one picture."""

    ink: Array
    seen: bool
    strength: float | None  # measured on bare paper
    spread_mm: float | None  # measured on an outline, as in a close call


@dataclass(frozen=True, eq=False)
class _Spot:
    at_mm: Points
    darkness: float
    ink: Array


def try_pen(photo: Photo, sheet_map: SheetMap, pen: int) -> list[Trial] | None:
    """A trial for each of a pen's rings that holds a dot, or None if they are not all in the picture."""
    places = card.places_mm(pen)
    reached = sheet_map.to_px(shapely.get_coordinates(shapely.MultiPoint([*places, *places * [1, -1]]).buffer(6, 2)))
    if (reached < 0).any() or (reached > photo.size_px).any():
        return None
    spots = [_darkest(photo, sheet_map, place, REACH_MM) for place in places]
    dots = {place: dot for place, dot in enumerate(spots) if dot.darkness > LEAST_DOT}
    slip_mm = _slip(photo, sheet_map, [dot for place, dot in dots.items() if place < card.BARE])
    box = shapely.Polygon(card.box_mm(pen))
    shape = Shape("A1", "A", ring(box), (ring(box.buffer(-card.BOX_LINE_MM / 2)),), card.BOX_LINE_MM)
    reader, trials = PatchReader(photo, sheet_map, shapely.box(-105, -50, 105, 50), [shape]), []
    for place, dot in dots.items():
        landing, bare = dot.at_mm * [1, -1] + slip_mm, place < card.BARE
        (prediction,) = reader.predict([(reader.cut(landing, card.FOLD), reader.cut(dot.at_mm, card.FOLD))], turns=2)
        seen = prediction.shows_mark() and prediction.region is not None
        strength = _darkest(photo, sheet_map, landing, 1.0).darkness / dot.darkness if bare else None
        trials.append(
            Trial(dot.ink, seen, strength, seen_spread_mm(spread_features(prediction)) if seen and not bare else None)
        )
    return trials


def _slip(photo: Photo, sheet_map: SheetMap, dots: Sequence[_Spot]) -> Points:
    """How far the marks are from the mirror of their dots, since nobody folds exactly on the line."""
    marks = [(_darkest(photo, sheet_map, dot.at_mm * [1, -1], REACH_MM), dot) for dot in dots]
    slips = [mark.at_mm - dot.at_mm * [1, -1] for mark, dot in marks if mark.darkness > LEAST_MARK]
    return np.asarray(np.median(slips, axis=0)) if slips else np.zeros(2)


def _darkest(photo: Photo, sheet_map: SheetMap, middle_mm: Points, reach_mm: float) -> _Spot:
    """The darkest spot near a point."""
    side_px, to_mm = round(2 * (REACH_MM + 0.5) * PX_PER_MM), grid_to_mm(middle_mm - REACH_MM - 0.5, PX_PER_MM)
    patch = even_patch(resample(photo, sheet_map.plane_at(middle_mm) @ to_mm, (side_px, side_px))).astype(np.float32)
    where_mm = project(to_mm, np.stack(np.meshgrid(np.arange(side_px), np.arange(side_px)), -1))
    near = np.linalg.norm(where_mm - middle_mm, axis=-1) < reach_mm
    best = cv2.GaussianBlur(patch.sum(2), (0, 0), 2 * CORE_MM * PX_PER_MM)[near].argmin()
    colour, paper = cv2.GaussianBlur(patch, (0, 0), CORE_MM * PX_PER_MM)[near][best], np.median(patch)
    return _Spot(where_mm[near][best], max(0.0, float(1 - colour.mean() / paper)), density(colour * PAPER / paper))
