"""Lines that may be the fold: drawn or creased ones, the mirror of the blots, and the sheet's middles."""

from collections.abc import Iterator

import numpy as np
import shapely

from referee.common.arrays import Array, Points
from referee.game.board import Fold
from referee.photo.sheetmap import project
from referee.vision.ink.density import hue_gap
from referee.vision.ink.segmentation import Segmentation
from referee.vision.sheet.framing import Framing
from referee.vision.shots.blots import Blots
from referee.vision.tracing import point

OFF_CENTRE_MM = 45  # the spread of a fold's distance from the middle; a tent seen from the side shifts it a lot
BAND_MM = 2.5  # a hand-drawn line wanders this far from straight
MOST_POINTS = 2500
ANGLES = np.radians(np.arange(180))
NORMALS = np.c_[np.cos(ANGLES), np.sin(ANGLES)]


def fold_through(framing: Framing, place_mm: Points, way: Points) -> Fold | None:
    """The fold along a line, from edge to edge and with A's half on its left. None if the line misses the sheet."""
    reach = way / np.hypot(*way) * 4 * sum(framing.size_mm)
    ends = shapely.get_coordinates(
        shapely.LineString([place_mm - reach, place_mm + reach]) & shapely.box(0, 0, *framing.size_mm)
    )
    if len(ends) < 2 or np.hypot(*(ends[1] - ends[0])) < 0.4 * min(framing.size_mm):
        return None
    fold = Fold(point(ends[0]), point(ends[1]))
    first, last = framing.sheet_map.to_px(ends)
    axis = int(
        abs(last[0] - first[0]) >= abs(last[1] - first[1])
    )  # A is higher, or further left beside an upright fold
    on_a, on_b = framing.sheet_map.to_px(ends.mean(0) + np.outer([-20, 20], fold.normal))
    across = (on_b - on_a) - (last - first) * ((on_b - on_a) @ (last - first)) / ((last - first) @ (last - first))
    return fold if across[axis] > 0 else Fold(fold.end_mm, fold.start_mm)


def fit_line(points: Points, weights: Array) -> tuple[Points, Points]:
    """A point on the line that passes nearest to these, and its direction."""
    middle = np.average(points, axis=0, weights=weights)
    return middle, np.linalg.eigh(((points - middle).T * weights) @ (points - middle))[1][:, 1]


def shown_share(segmentation: Segmentation, fold: Fold) -> float:
    """How much of a fold's length shows as a line or a crease."""
    along = np.linspace(fold.start_mm, fold.end_mm, 100)[8:-8]
    band = along[:, None] + np.outer(np.linspace(-BAND_MM, BAND_MM, 7), fold.normal)
    return float(np.minimum(segmentation.sample(segmentation.fold, band).max(1) / 0.55, 1).mean())


def _drawn(segmentation: Segmentation, framing: Framing) -> Iterator[tuple[Points, Points]]:
    rows, columns = np.nonzero(segmentation.fold > 0.2)
    step = len(rows) // MOST_POINTS + 1
    weights, middle = segmentation.fold[rows, columns][::step], np.array(framing.size_mm) / 2
    points = project(segmentation.cells_to_mm, np.c_[columns, rows][::step]) - middle
    offsets = points @ NORMALS.T
    bins, width = np.round(offsets / BAND_MM).astype(int), int(np.abs(offsets).max(initial=0) / BAND_MM) + 2
    cells = bins + width + 2 * width * np.arange(len(ANGLES))
    centred = np.tile(np.exp(-0.5 * (np.arange(-width, width) * BAND_MM / OFF_CENTRE_MM) ** 2), len(ANGLES))
    for _ in range(2):
        votes = np.bincount(cells.ravel(), np.repeat(weights, len(ANGLES)), len(centred)) * centred
        if votes.max() * step < 16:  # less than a centimetre of line
            return
        angle, offset = divmod(int(votes.argmax()), 2 * width)
        near = np.abs(offsets[:, angle] - (offset - width) * BAND_MM) < 2 * BAND_MM
        for _ in range(3):
            place, way = fit_line(points[near], weights[near] + 1e-9)
            near = np.abs((points - place) @ [-way[1], way[0]]) < 1.5 * BAND_MM
        yield place + middle, way
        weights = weights * ~near


def _mirroring(blots: Blots, framing: Framing) -> Iterator[tuple[Points, Points]]:
    """The line that most often lies square between a dot and a mark of the same colour."""
    plain = blots.take(np.flatnonzero(blots.beliefs > 0.4)[:100])
    first, second = np.triu_indices(len(plain), 1)
    alike = hue_gap(plain.inks[first], plain.inks[second]) < 0.25
    weights = alike * (0.15 + np.abs(plain.dot_chances[first] - plain.dot_chances[second]))
    ways = plain.centres_mm[second] - plain.centres_mm[first]
    ways /= np.maximum(np.hypot(*ways.T), 1e-6)[:, None]
    places = (plain.centres_mm[second] + plain.centres_mm[first]) / 2
    kept = np.flatnonzero((np.abs(((places - np.array(framing.size_mm) / 2) * ways).sum(1)) < 15) & (weights > 0))[:800]
    if len(kept):
        ways, places = ways[kept], places[kept]
        offsets = ways @ places.T - (ways * places).sum(1)[:, None]
        agree = np.exp(-((offsets / 3) ** 2) - (1 - (ways @ ways.T) ** 2) / 0.04**2)
        best = (agree @ weights[kept]).argmax()
        yield places[best], np.array([-ways[best, 1], ways[best, 0]])


def candidate_folds(segmentation: Segmentation, blots: Blots, framing: Framing) -> Iterator[Fold]:
    """Rival folds, the likeliest first. They are made one at a time, since the first is nearly always right."""

    def lines() -> Iterator[tuple[Points, Points]]:
        yield from _drawn(segmentation, framing)
        for way in np.eye(2):
            yield np.array(framing.size_mm) / 2, way
        yield from _mirroring(blots, framing)

    return (fold for place, way in lines() if (fold := fold_through(framing, place, way)))
