"""Which photos show one sheet, and which dealt board a sheet is. A rough search finds the pairs that `align` tries."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from referee.common.arrays import Array, Points
from referee.game.aligning import SAME_BLOT_MM, SAME_OUTLINE_MM, Pieces, align, shape_circles
from referee.game.board import PLAYERS, Blot, Board, Fold, Player, Shape, Shot
from referee.game.following import follow, moved
from referee.game.geometry import polygons

SKETCH_MM = 0.3  # an outline may stray this far, which is well within what `align` allows
NEAR_MM = 6.0  # between one thing's places in two photos, before they are aligned; tenting shifts things this far
SPREAD_MM = 90.0  # of the shapes about their middle on a usual sheet, to which one of unknown size is scaled
WORTH_ALIGNING = 0.5  # of the shapes, and of the shots, lie near a partner
SAME_SHOTS = 0.7  # of the shots are found again. Shapes alone prove nothing, since copies of a printed board share them
FEWEST_SHOTS = 2  # one shot in common may be chance


@dataclass(frozen=True, eq=False)
class Fingerprint:
    """Enough of a sheet to know it again, and so little that hundreds can be held."""

    pieces: Pieces
    fold: Fold

    @classmethod
    def of(cls, board: Board) -> "Fingerprint":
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
        return _interned(tuple(shapes), tuple(shots), board.fold)


@lru_cache(maxsize=4096)
def _interned(shapes: tuple[Shape, ...], shots: tuple[Shot, ...], fold: Fold) -> Fingerprint:
    """A game that was only renamed has the very same fingerprint, so nothing is compared again."""
    return Fingerprint(Pieces(shapes, shots), fold)


@lru_cache(maxsize=16)
def same_sheets(sketches: tuple[Fingerprint | None, ...]) -> list[tuple[int, ...]]:
    """List, for each fingerprint, the indices of the others that seem to be of its sheet."""
    groups = [{index} for index in range(len(sketches))]
    usable = {
        index: fingerprint
        for index, fingerprint in enumerate(sketches)
        if fingerprint and len(fingerprint.pieces.shots) >= FEWEST_SHOTS and len(fingerprint.pieces.shapes) >= 2
    }
    for first, second in sorted(_candidates(usable, own_scale=True) | _candidates(usable, own_scale=False)):
        if second not in groups[first] and _is_same(usable[first], usable[second]):
            joined = groups[first] | groups[second]
            for index in joined:
                groups[index] = joined
    return [tuple(sorted(group - {index})) for index, group in enumerate(groups)]


def copies_among(dealt: Sequence[Board], seen: Board) -> dict[int, Player]:
    """Find each dealt board whose every shape lies as seen. Give its index, and the half that has its A's shapes."""
    sketches = [Fingerprint(Pieces(board.shapes), board.fold) for board in (seen, *dealt)]
    found: dict[int, Player] = {}
    near = {
        second - 1
        for own_scale in (True, False)
        for turn in (1, -1)
        for first, second in _coinciding([_along_fold(each, own_scale=own_scale)[0] for each in sketches], turn)
        if first == 0
    }
    for index in near:
        printed, drawn = sketches[index + 1].pieces, sketches[0].pieces
        if move := align(printed, dealt[index].fold, drawn):
            followed = follow(moved(printed, move), drawn, ())
            found |= {} if followed.fresh else {index: PLAYERS[followed.turned]}
    return found


def _candidates(sketches: dict[int, Fingerprint], *, own_scale: bool) -> set[tuple[int, int]]:
    """The pairs whose shapes and dots roughly coincide either way up. Aligning every pair would take minutes."""
    if len(sketches) < 2:
        return set()
    middles, dots = zip(
        *(_along_fold(fingerprint, own_scale=own_scale) for fingerprint in sketches.values()), strict=True
    )
    pairs = {pair for turn in (1, -1) for pair in _coinciding(middles, turn) & _coinciding(dots, turn)}
    indices = list(sketches)
    return {(indices[first], indices[second]) for first, second in pairs}


def _along_fold(fingerprint: Fingerprint, *, own_scale: bool) -> tuple[Points, Points]:
    """The shapes' middles and the dots, along and across the fold.

    They are measured from the fold's middle, which outlasts a lost shape, or else by the shapes, which outlast a
    sheet's edges being out of the picture.
    """
    (nx, ny), origin = fingerprint.fold.normal, np.add(fingerprint.fold.start_mm, fingerprint.fold.end_mm) / 2
    axes = np.array([[ny, nx], [-nx, ny]])
    middles = (shape_circles(fingerprint.pieces.shapes)[0] - origin) @ axes
    dots = (_dots(fingerprint) - origin) @ axes
    if own_scale:
        return middles, dots
    centre = middles.mean(0)
    scale = SPREAD_MM / max(1.0, float(np.sqrt(middles.var(0).sum())))
    return (middles - centre) * scale, (dots - centre) * scale


def _coinciding(sets: Sequence[Points], turn: int) -> set[tuple[int, int]]:
    sizes, every = np.array([len(points) for points in sets]), np.concatenate(sets)
    owners, sought = np.repeat(np.arange(len(sets)), sizes), turn * every
    squares = shapely.box(*(sought - NEAR_MM).T, *(sought + NEAR_MM).T)
    own, found = shapely.STRtree(np.asarray(shapely.points(every))).query(squares)
    near = (owners[own] < owners[found]) & (np.linalg.norm(sought[own] - every[found], axis=1) <= NEAR_MM)
    # A point counts once for each other set in which it has a partner.
    points, others = np.divmod(np.unique(own[near] * len(sets) + owners[found[near]]), len(sets))
    pairs, counts = np.unique(owners[points] * len(sets) + others, return_counts=True)
    first, second = np.divmod(pairs, len(sets))
    enough = counts >= WORTH_ALIGNING * np.minimum(sizes[first], sizes[second])
    return set(zip(first[enough].tolist(), second[enough].tolist(), strict=True))


@lru_cache(maxsize=1024)  # the page asks again after every change
def _is_same(first: Fingerprint, second: Fingerprint) -> bool:
    earlier, later = sorted((first, second), key=lambda fingerprint: len(fingerprint.pieces.shots))
    if _lies_on(earlier, later):
        return True
    if (move := align(earlier.pieces, earlier.fold, later.pieces)) is None:
        return False
    # With one pen for both, a dot in one photo may be taken for the mark in the other.
    blots = np.array([blot.centre_mm for shot in later.pieces.shots for blot in (shot.dot, shot.mark)])
    return bool((_gaps_mm(move(_dots(earlier)), blots) < SAME_BLOT_MM).mean() >= SAME_SHOTS)


def _lies_on(earlier: Fingerprint, later: Fingerprint) -> bool:
    """Whether everything is in place already, as in a photo that was saved anew. Aligning is far slower."""
    old, new = (
        np.r_[shape_circles(fingerprint.pieces.shapes)[0], _dots(fingerprint)] for fingerprint in (earlier, later)
    )
    return bool(_gaps_mm(old, new).max() < SAME_OUTLINE_MM)


def _gaps_mm(points: Points, others: Points) -> Array:
    return np.asarray(np.linalg.norm(points[:, None] - others, axis=2).min(1))


def _dots(fingerprint: Fingerprint) -> Points:
    return np.reshape([shot.dot.centre_mm for shot in fingerprint.pieces.shots], (-1, 2))
