"""Where the things on a sheet lie in a later reading of it, which may be turned, nearer or bent at the fold."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import shapely

from referee.common.arrays import Array, Points
from referee.game.board import Fold, Shape, Shot
from referee.game.geometry import polygons, ring_points

Move: TypeAlias = Callable[[Points], Points]  # from the earlier reading's millimetres to the later one's

REACHES_MM = (9.0, 5.0, 3.0)  # of the search for a thing's partner as the fit improves; tenting shifts things by 6 mm
SIZE_RATIO = 1.3  # one shape measures alike in two photos to within this, even where the scale is guessed
SCALES = (0.5, 2.0)  # a sheet whose edges are out of the picture is not measured worse than this
SEEDS, RIVALS = 5, 8  # pairs of shapes that guesses start from, and guesses refined: several, since shapes get lost
STIFFNESS_MM = 8.0  # a half's points must spread wider than this before they may stretch it
SAME_OUTLINE_MM, SAME_BLOT_MM = 1.2, 2.5  # after the fit; another hand's circle or another dot is further off
LEAST_SHARE = 0.55  # of the earlier shapes and dots must be found again, or it is another sheet


@dataclass(frozen=True)
class Pieces:
    """Shapes and shots, which need not make a whole board."""

    shapes: tuple[Shape, ...] = ()
    shots: tuple[Shot, ...] = ()

    @property
    def ids(self) -> tuple[str, ...]:
        """The ids of the shapes, then of the shots."""
        return tuple(shape.id for shape in self.shapes) + tuple(shot.id for shot in self.shots)


@dataclass(frozen=True, eq=False)
class _Landmarks:
    """The middles of shapes, then the blots that show. A blot's radius is 0."""

    points_mm: Points
    radii_mm: Array
    shapes: tuple[Shape, ...]


@dataclass(frozen=True, eq=False)
class _Hinged:
    """An affine map for each half."""

    fold: Fold
    halves: Array  # (2, 3, 2)

    def sides(self, points: Points) -> Array:
        return np.asarray((points - self.fold.start_mm) @ self.fold.normal >= 0, int)

    def __call__(self, points: Points) -> Points:
        return np.asarray(np.einsum("ni,nij->nj", np.c_[points, np.ones(len(points))], self.halves[self.sides(points)]))


def shape_circles(shapes: tuple[Shape, ...]) -> tuple[Points, Array]:
    """The middle of each shape, and the radius of a circle of its area."""
    regions = polygons([shape.outline_mm for shape in shapes])
    return shapely.get_coordinates(shapely.centroid(regions)), np.sqrt(shapely.area(regions) / np.pi)


def align(earlier: Pieces, fold: Fold, later: Pieces) -> Move | None:
    """The move that lays the earlier pieces, with this fold, on the later ones. None if they are of another sheet."""
    if len(earlier.shapes) < 2 or len(later.shapes) < 2:
        return None
    old, new = _landmarks(earlier), _landmarks(later)
    guesses = sorted(_guesses(old, new), key=lambda guess: -guess[0])[:RIVALS]
    moves = [_refine(old, new, _Hinged(fold, np.array([matrix, matrix]))) for _, matrix in guesses]
    fits = [(_likeness(old, new, move), move) for move in moves]
    (share, _), move = max(fits, key=lambda fit: fit[0], default=((0.0, 0.0), None))
    return move if share >= LEAST_SHARE else None


def _landmarks(pieces: Pieces) -> _Landmarks:
    middles, radii = shape_circles(pieces.shapes)
    blots = [blot.centre_mm for shot in pieces.shots for blot in (shot.dot, shot.mark) if blot.seen]
    return _Landmarks(np.r_[middles, np.reshape(blots, (-1, 2))], np.r_[radii, np.zeros(len(blots))], pieces.shapes)


def _gaps_mm(old: _Landmarks, new: _Landmarks, moved: Points, scale: float) -> Array:
    """The distance from each moved landmark to each later one, or infinity where their sizes do not fit."""
    before, after = scale * old.radii_mm[:, None], new.radii_mm[None]
    alike = (before <= SIZE_RATIO * after) & (after <= SIZE_RATIO * before)
    return np.where(alike, np.linalg.norm(moved[:, None] - new.points_mm, axis=2), np.inf)


def _guesses(old: _Landmarks, new: _Landmarks) -> Iterator[tuple[float, Array]]:
    """Each turn, scale and shift that takes a far pair of earlier shapes to a like pair, with its support."""
    before, after = (marks.points_mm[: len(marks.shapes)] @ np.array([1, 1j]) for marks in (old, new))
    spans = np.abs(before[:, None] - before)
    for first in np.argsort(-spans.max(1))[:SEEDS]:
        second = int(spans[first].argmax())
        turns = (after[None] - after[:, None]) / (before[second] - before[first] + 1e-9)
        scales, radii = np.abs(turns), new.radii_mm[: len(after)]
        ratios = scales * old.radii_mm[first] / radii[:, None], scales * old.radii_mm[second] / radii[None]
        fitting = (scales > SCALES[0]) & (scales < SCALES[1])
        for ratio in ratios:
            fitting &= (ratio < SIZE_RATIO) & (ratio > 1 / SIZE_RATIO)
        for start, end in np.argwhere(fitting):
            turn = turns[start, end]
            shift = after[start] - turn * before[first]
            matrix = np.array([[turn.real, turn.imag], [-turn.imag, turn.real], [shift.real, shift.imag]])
            gaps = _gaps_mm(old, new, old.points_mm @ matrix[:2] + matrix[2], abs(turn)).min(1)
            yield float(np.exp(-((gaps / REACHES_MM[0]) ** 2)).sum()), matrix


def _refine(old: _Landmarks, new: _Landmarks, move: _Hinged) -> _Hinged:
    """Iterative closest point (Besl and McKay, 1992), with an affine map for each half."""
    scale, sides = float(np.sqrt(abs(np.linalg.det(move.halves[0, :2])))), move.sides(old.points_mm)
    for reach_mm in REACHES_MM:
        moved, halves = move(old.points_mm), move.halves.copy()
        gaps = _gaps_mm(old, new, moved, scale)
        errors = new.points_mm[gaps.argmin(1)] - moved
        for side in (0, 1):
            if (paired := (sides == side) & (gaps.min(1) < reach_mm)).any():
                middle, shift = old.points_mm[paired].mean(0), errors[paired].mean(0)
                arms = old.points_mm[paired] - middle
                stretch = np.linalg.solve(arms.T @ arms + STIFFNESS_MM**2 * np.eye(2), arms.T @ errors[paired])
                halves[side] += np.vstack([stretch, shift - middle @ stretch])
        move = _Hinged(move.fold, halves)
    return move


def _likeness(old: _Landmarks, new: _Landmarks, move: Move) -> tuple[float, float]:
    """The share of earlier things found again, and then how closely: a hand's wobbles tell a symmetric sheet's ends."""
    count, moved = len(old.shapes), move(old.points_mm)
    apart = np.linalg.norm(moved[:, None] - new.points_mm, axis=2)
    edges = shapely.boundary(polygons([shape.outline_mm for shape in new.shapes]))
    misfits = np.array(
        [
            shapely.distance(shapely.points(move(ring_points(shape.outline_mm))), edges[partner]).mean()
            for shape, partner in zip(old.shapes, apart[:count, : len(edges)].argmin(1), strict=True)
        ]
    )
    found = misfits < SAME_OUTLINE_MM
    if len(new.points_mm) > len(edges):
        found = np.r_[found, apart[count:, len(edges) :].min(1) < SAME_BLOT_MM]
    return float(found.mean()), -float(np.minimum(misfits, SAME_OUTLINE_MM).mean())
