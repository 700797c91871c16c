"""Semantic segmentation of the whole flattened sheet: a network's maps of what each spot of ink is."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
import shapely

from referee.common.arrays import Array, Image, Points
from referee.photo import Photo
from referee.photo.sheetmap import SheetMap, grid_to_mm, project
from referee.vision import networks
from referee.vision.ink.density import PAPER, density, estimate_paper, even_light, strengths
from referee.vision.sheet.framing import Framing
from referee.vision.tracing import fill, point

PX_PER_MM = 2.5  # a 0.7 mm dot is still a peak of its own
# The network's maps in its own order: at the picture's size, and at half of it.
FINE = ("inside", "line", "peaks", "strokes")
COARSE = ("middle", "dots", "widths", "fold", "crossed", "covered", "aside", "annotation", "printed", "ghost")
WIDEST_BLOT_MM = 10  # `widths` is a share of this
BLOCK_PX = 16  # the network halves its input four times
EDGE_MM = 0.8  # this much of the sheet's rim is blanked, as it may be table
LARGEST_MM = 480  # a larger sheet is segmented more coarsely, to bound time and memory


@dataclass(frozen=True, eq=False)
class Segmentation:
    """The sheet with its light evened, and for each pixel the chance of each thing."""

    sheet_map: SheetMap
    to_mm: Array
    shown: shapely.Polygon  # the paper in view
    flat: Image
    even: Image
    inside: Image  # bare paper within a closed outline
    line: Image  # that outline
    peaks: Image  # the centre of a dot or a mark
    strokes: Image  # a thin line that belongs to a figure: a mast, a barrel, a limb
    middle: Image  # this and the rest are at half the size. Within the middle of an outline
    dots: Image  # at a peak: a dot, and not a mark
    widths: Image  # at a peak: the width of the dot
    fold: Image
    crossed: Image  # within a shape that was crossed or scribbled out
    covered: Image  # a finger or a pen
    aside: Image  # within an outline that is an annotation: a box round a name, a smiley
    annotation: Image
    printed: Image  # print and ruling
    ghost: Image  # ink that shows through, printed while wet, or smudged

    @cached_property
    def darkness(self) -> Image:
        """How many levels darker than paper each pixel is, in its darkest colour."""
        blue, green, red = cv2.split(self.even)
        return cv2.subtract(np.full_like(blue, PAPER), cv2.min(cv2.min(blue, green), red))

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

    def ink_along(self, points_mm: Points) -> Array:
        """The density of a pen line, from the darker half of some points along it."""
        inks = density(self.sample(self.even, points_mm))
        return np.asarray(np.median(inks[inks.sum(1) >= np.median(inks.sum(1))], axis=0))


def segment_sheet(photo: Photo, framing: Framing) -> Segmentation:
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
    (odds,) = networks.run("sheet", strengths(even).transpose(2, 0, 1)[None], ("maps",))
    maps = networks.chances(odds[0])
    fine = networks.unpack(maps[: 4 * len(FINE)].reshape(len(FINE), 4, *maps.shape[1:]))
    named = zip(FINE + COARSE, (*fine, *maps[4 * len(FINE) :]), strict=True)
    return Segmentation(framing.sheet_map, to_mm, shown, flat, even, **dict(named))
