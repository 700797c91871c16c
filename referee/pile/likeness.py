"""Which photos of a pile seem to show one sheet."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from referee.arrays import Points
from referee.game.aligning import SAME_BLOT_MM, Pieces, align, shape_circles
from referee.game.board import Blot, Board, Fold, Shape, Shot
from referee.game.geometry import polygons

SKETCH_MM = 0.3  # an outline may stray this far, which is well within what `align` allows
NEAR_MM = 6.0  # between one thing's places in two photos, before they are aligned; tenting shifts things this far
SPREAD_MM = 90.0  # of the shapes about their middle on a usual sheet, to which one of unknown size is scaled
WORTH_ALIGNING = 0.5  # of the shapes, and of the shots, lie near a partner
SAME_SHOTS = 0.7  # of the shots are found again. Shapes alone prove nothing, since copies of a printed board share them
FEWEST_SHOTS = 2  # one shot in common may be chance


@dataclass(frozen=True, eq=False)
class Sketch:
    """Enough of a sheet to know it again, and so little that hundreds can be held."""

    pieces: Pieces
    fold: Fold

    @classmethod
    def of(cls, board: Board) -> "Sketch":
        """The sketch of a board."""
        rings = shapely.simplify(polygons([shape.outline_mm for shape in board.shapes]), SKETCH_MM)
        shapes = (
            Shape(shape.id, shape.owner, tuple(map(tuple, shapely.get_coordinates(ring)[:-1].tolist())), (), 0.0)
            for shape, ring in zip(board.shapes, rings, strict=True)
        )
        shots = (
            Shot(shot.id, shot.by, Blot(shot.dot.centre_mm, ()), Blot(shot.mark.centre_mm, (), shot.mark.seen))
            for shot in board.shots
        )
        return cls(Pieces(tuple(shapes), tuple(shots)), board.fold)


def same_sheets(sketches: Sequence[Sketch | None]) -> list[tuple[int, ...]]:
    """For each sketch, the indices of the others that seem to be of its sheet."""
    groups = [{index} for index in range(len(sketches))]
    usable = {
        index: sketch
        for index, sketch in enumerate(sketches)
        if sketch and len(sketch.pieces.shots) >= FEWEST_SHOTS and len(sketch.pieces.shapes) >= 2
    }
    for first, second in sorted(_candidates(usable, own_scale=True) | _candidates(usable, own_scale=False)):
        if second not in groups[first] and _is_same(usable[first], usable[second]):
            joined = groups[first] | groups[second]
            for index in joined:
                groups[index] = joined
    return [tuple(sorted(group - {index})) for index, group in enumerate(groups)]


def _candidates(sketches: dict[int, Sketch], *, own_scale: bool) -> set[tuple[int, int]]:
    """The pairs whose shapes and dots roughly coincide either way up. Aligning every pair would take minutes."""
    if len(sketches) < 2:
        return set()
    middles, dots = zip(*(_along_fold(sketch, own_scale=own_scale) for sketch in sketches.values()), strict=True)
    pairs = {pair for turn in (1, -1) for pair in _coinciding(middles, turn) & _coinciding(dots, turn)}
    indices = list(sketches)
    return {(indices[first], indices[second]) for first, second in pairs}


def _along_fold(sketch: Sketch, *, own_scale: bool) -> tuple[Points, Points]:
    """The shapes' middles and the dots, along and across the fold.

    They are measured from the fold's middle, which outlasts a lost shape, or else by the shapes, which outlast a
    sheet's edges being out of the picture.
    """
    (nx, ny), origin = sketch.fold.normal, np.add(sketch.fold.start_mm, sketch.fold.end_mm) / 2
    axes = np.array([[ny, nx], [-nx, ny]])
    middles = (shape_circles(sketch.pieces.shapes)[0] - origin) @ axes
    dots = (_dots(sketch) - origin) @ axes
    if own_scale:
        return middles, dots
    centre = middles.mean(0)
    scale = SPREAD_MM / max(1.0, float(np.sqrt(middles.var(0).sum())))
    return (middles - centre) * scale, (dots - centre) * scale


def _coinciding(sets: Sequence[Points], turn: int) -> set[tuple[int, int]]:
    sizes = [len(points) for points in sets]
    owners = np.repeat(np.arange(len(sets)), sizes)
    tree, pairs = shapely.STRtree(np.asarray(shapely.points(np.concatenate(sets)))), set()
    for first, points in enumerate(sets):
        own, found = tree.query(shapely.points(turn * points), "dwithin", NEAR_MM)
        partners = Counter(second for _, second in set(zip(own.tolist(), owners[found].tolist(), strict=True)))
        for second, count in partners.items():
            if second > first and count >= WORTH_ALIGNING * min(sizes[first], sizes[second]):
                pairs.add((first, second))
    return pairs


@lru_cache(maxsize=1024)  # the page asks again after every change
def _is_same(first: Sketch, second: Sketch) -> bool:
    earlier, later = sorted((first, second), key=lambda sketch: len(sketch.pieces.shots))
    if (move := align(earlier.pieces, earlier.fold, later.pieces)) is None:
        return False
    # With one pen for both, a dot in one photo may be taken for the mark in the other.
    blots = np.array([blot.centre_mm for shot in later.pieces.shots for blot in (shot.dot, shot.mark)])
    gaps_mm = np.linalg.norm(move(_dots(earlier))[:, None] - blots, axis=2).min(1)
    return bool((gaps_mm < SAME_BLOT_MM).mean() >= SAME_SHOTS)


def _dots(sketch: Sketch) -> Points:
    return np.array([shot.dot.centre_mm for shot in sketch.pieces.shots])
