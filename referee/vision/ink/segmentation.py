"""Semantic segmentation of the whole flattened sheet: a network's maps of what each spot of ink is."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Array, Image, Points
from referee.photo import Photo
from referee.photo.sheetmap import SheetMap, grid_to_mm, project
from referee.vision import networks
from referee.vision.ink.density import PAPER, density, estimate_paper, even_light, strengths
from referee.vision.sheet.framing import Framing
from referee.vision.tracing import fill, parts, point

PX_PER_MM = 4.0  # a fine pen's line is a pixel wide
CELL_PX = 4  # the network works on cells of this width
# The network's maps in its own order: with a value for each pixel, and with one for each cell.
BLOTS = ("dots", "marks")
FINE = (*BLOTS, "inside", "line", "strokes")
COARSE = ("core", "stick", "pen", "widths", "fold", "crossed", "covered", "aside", "annotation", "printed", "ghost")
WIDEST_BLOT_MM, WIDEST_PEN_MM = 10, 2.5  # `widths` and `pen` are shares of these
BLOCK_PX = 32  # the network's smallest level has one value for so many pixels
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
    features: Array  # the sheet network's last layer, and
    blot_odds: Array  # its log odds of dots and marks, from which the twin network goes on
    dots: Image  # the centre of a dot
    marks: Image  # and of a mark
    inside: Image  # bare paper within a figure's own outline, which runs on under any cross
    line: Image  # that outline
    strokes: Image  # a thin line that belongs to a figure: a mast, a barrel, a limb
    core: Image  # this and the rest have a value for each cell. One blob in the middle of each figure
    stick: Image  # on a figure: it is mostly lines. It only helps the network to learn
    pen: Image  # on a figure: the width of its line
    widths: Image  # on a dot or a mark: the width of the dot
    fold: Image
    crossed: Image  # within a shape that was crossed or scribbled out
    covered: Image  # a finger or a pen
    aside: Image  # within an outline that is an annotation: a box round a name, a smiley
    annotation: Image
    printed: Image  # print and ruling
    ghost: Image  # ink that shows through, printed while wet, or smudged

    @property
    def px_per_mm(self) -> float:
        return float(1 / self.to_mm[0, 0])

    @property
    def cells_to_mm(self) -> Array:
        """The map of the pictures that have a value for each cell."""
        return np.asarray(self.to_mm @ grid_to_mm((-0.5, -0.5), 1 / CELL_PX))

    def enlarged(self, cells: Image) -> Image:
        """Such a picture with a value for each pixel."""
        return cv2.resize(cells, self.even.shape[1::-1])

    def sample(self, picture: Image, points_mm: Points) -> Array:
        """The values of one of the pictures at some points."""
        to_mm = self.to_mm if picture.shape[:2] == self.even.shape[:2] else self.cells_to_mm
        where = project(np.linalg.inv(to_mm), points_mm).astype(np.float32)
        if not where.size:
            return np.zeros((*where.shape[:-1], *picture.shape[2:]))
        values = cv2.remap(picture, where.reshape(1, -1, 2), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return values.reshape(*where.shape[:-1], *picture.shape[2:])

    def ink_along(self, points_mm: Points) -> Array:
        """The density of a pen line, from the darker half of some points along it."""
        inks = density(self.sample(self.even, points_mm))
        return np.asarray(np.median(inks[inks.sum(1) >= np.median(inks.sum(1))], axis=0))

    def of_picture(self, even: Image) -> "Segmentation":
        """The maps of another picture of the same sheet."""
        return Segmentation(self.sheet_map, self.to_mm, self.shown, self.flat, even, **_maps(even))

    def beside_reflection(self, land: Callable[[Points], Points]) -> "Segmentation":
        """The same maps, with dots and marks read again beside the ink that the fold lays on them."""
        rows, columns = (np.arange(-1, side // BLOCK_PX + 1) for side in self.even.shape[:2])
        knots = project(self.to_mm @ grid_to_mm((-0.5, -0.5), 1 / BLOCK_PX), np.dstack(np.meshgrid(columns, rows)))
        landed = project(np.linalg.inv(self.to_mm), land(knots.reshape(-1, 2))).reshape(knots.shape).astype(np.float32)
        where = cv2.resize(landed, None, fx=BLOCK_PX, fy=BLOCK_PX)[BLOCK_PX:-BLOCK_PX, BLOCK_PX:-BLOCK_PX]
        even = cv2.remap(self.even, where, None, cv2.INTER_LINEAR, borderValue=(PAPER,) * 3)
        peaks = [cv2.remap(each, where, None, cv2.INTER_LINEAR) for each in (self.dots, self.marks)]
        reflection = np.stack([*map(strengths, cv2.split(even)), *peaks])
        (gains,) = networks.run("twin", ("maps",), features=self.features, reflection=reflection[None])
        dots, marks = networks.unpack(networks.chances(self.blot_odds + gains[0]), CELL_PX)
        return replace(self, dots=dots, marks=marks)


def segment_sheet(photo: Photo, framing: Framing, room: BaseGeometry | None = None) -> Segmentation:
    """Flatten the sheet, even its light and map its ink, or only the ink within `room`."""
    shown = framing.in_view()
    low, high = np.reshape(shown.bounds if shown.area else (0, 0, 1, 1), (2, 2))
    px_per_mm = PX_PER_MM * min(1, LARGEST_MM / (high - low).max())
    size = np.ceil((high - low) * px_per_mm / BLOCK_PX) * BLOCK_PX / px_per_mm
    origin = (low + high - size) / 2
    to_mm = grid_to_mm(origin, px_per_mm)
    flat = framing.sheet_map.flatten(photo, point(origin), point(size), px_per_mm)
    even = even_light(flat, estimate_paper(flat, px_per_mm))
    kept = [shapely.get_coordinates(part.exterior) for part in parts(shown.buffer(-EDGE_MM) & (room or shown))]
    even = cv2.copyTo(even, fill(kept, to_mm, even.shape), np.full_like(even, PAPER))
    return Segmentation(framing.sheet_map, to_mm, shown, flat, even, **_maps(even))


def segment_picture(even: Image, to_mm: Array) -> Segmentation:
    """Map the ink of a picture that is flat and evenly lit already."""
    shown = shapely.box(*project(to_mm, [(0, 0), even.shape[1::-1]]).ravel())
    return Segmentation(SheetMap((np.linalg.inv(to_mm),)), to_mm, shown, even, even, **_maps(even))


def _maps(even: Image) -> dict[str, Array]:
    picture = np.stack([strengths(colour) for colour in cv2.split(even)])
    (odds,), features = networks.run("sheet", ("maps", "features"), picture=picture[None])
    fine, coarse = np.split(networks.chances(odds), [CELL_PX**2 * len(FINE)])
    maps = dict(zip(FINE + COARSE, (*networks.unpack(fine, CELL_PX), *coarse), strict=True))
    return maps | {"features": features, "blot_odds": odds[: CELL_PX**2 * len(BLOTS)].copy()}
