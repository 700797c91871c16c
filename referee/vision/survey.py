"""One look at the whole flattened sheet: a network's maps of what each spot of ink is."""

from dataclasses import dataclass

import cv2
import numpy as np
import shapely

from referee.arrays import Array, Image, Points
from referee.photo import Photo
from referee.sheetmap import SheetMap, grid_to_mm, project
from referee.vision import nets
from referee.vision.framing import Framing
from referee.vision.ink import PAPER, estimate_paper, even_light, strengths
from referee.vision.tracing import fill, point

PX_PER_MM = 3  # a 1 mm dot is still a peak of its own
BLOCK_PX = 16  # the network halves its input four times
EDGE_MM = 0.8  # this much of the sheet's rim is blanked, as it may be table
LARGEST_MM = 480  # a larger sheet is surveyed more coarsely, to bound time and memory


@dataclass(frozen=True, eq=False)
class Survey:
    """The sheet with its light evened, and for each pixel the chance of each thing."""

    sheet_map: SheetMap
    to_mm: Array
    shown: shapely.Polygon  # the paper in view
    flat: Image
    even: Image
    inside: Image  # bare paper within a shape's line
    middle: Image  # within the middle of a shape's line
    line: Image  # a shape's outer outline
    peaks: Image  # the centre of a dot or a mark
    dots: Image  # this and the rest are at half the size. At a peak: a dot, and not a mark
    fold: Image
    crossed: Image  # within a shape that was crossed or scribbled out
    covered: Image  # a finger or a pen

    @property
    def px_per_mm(self) -> float:
        return float(1 / self.to_mm[0, 0])

    @property
    def half_to_mm(self) -> Array:
        """The map of the half-size pictures."""
        return np.asarray(self.to_mm @ np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]]))

    def sample(self, picture: Image, points_mm: Points) -> Array:
        """The values of one of the pictures at some points."""
        to_mm = self.to_mm if picture.shape[:2] == self.even.shape[:2] else self.half_to_mm
        where = project(np.linalg.inv(to_mm), points_mm).astype(np.float32)
        if not where.size:
            return np.zeros((*where.shape[:-1], *picture.shape[2:]))
        values = cv2.remap(picture, where.reshape(1, -1, 2), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return values.reshape(*where.shape[:-1], *picture.shape[2:])


def survey_sheet(photo: Photo, framing: Framing) -> Survey:
    """Flatten the sheet, even its light and map its ink."""
    shown = framing.in_view()
    low, high = np.reshape(shown.bounds if shown.area else (0, 0, 1, 1), (2, 2))
    px_per_mm = PX_PER_MM * min(1, LARGEST_MM / (high - low).max())
    size = np.ceil((high - low) * px_per_mm / BLOCK_PX) * BLOCK_PX / px_per_mm
    origin = (low + high - size) / 2
    to_mm = grid_to_mm(origin, px_per_mm)
    flat = framing.sheet_map.flatten(photo, point(origin), point(size), px_per_mm)
    even = even_light(flat, estimate_paper(flat, px_per_mm))
    kept = [shapely.get_coordinates(part) for part in shapely.get_parts(shown.buffer(-EDGE_MM)) if part.area]
    even = cv2.copyTo(even, fill(kept, to_mm, even.shape), np.full_like(even, PAPER))
    return _map_ink(framing.sheet_map, to_mm, shown, flat, even)


def from_afar(survey: Survey) -> Survey:
    """The same survey at half the scale, where the network takes in twice as much at once."""
    half = cv2.resize(survey.even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    rows, columns = -np.array(half.shape[:2]) % BLOCK_PX
    padded = cv2.copyMakeBorder(half, 0, rows, 0, columns, cv2.BORDER_CONSTANT, value=(PAPER,) * 3)
    return _map_ink(survey.sheet_map, survey.half_to_mm, survey.shown, padded, padded)


def _map_ink(sheet_map: SheetMap, to_mm: Array, shown: shapely.Polygon, flat: Image, even: Image) -> Survey:
    (maps,) = nets.run("survey", strengths(even).transpose(2, 0, 1)[None], ("maps",))
    maps = nets.chance(maps[0])
    fine = nets.unpack(maps[:16].reshape(4, 4, *maps.shape[1:]))
    return Survey(sheet_map, to_mm, shown, flat, even, *fine, *maps[16:])
