"""Following a game from one reading of its sheet to the next: what is the same, what is new, and what is pending."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from referee.common.arrays import Array
from referee.game.aligning import SAME_BLOT_MM, Move, Pieces, shape_circles
from referee.game.board import Blot, Ring, Shape, Shot, opponent
from referee.game.geometry import ring_points
from referee.game.ruling import REAL_DOUBT

SAME_SHAPE = 0.6  # of a radius: shapes do not overlap, so the middle of another is further off than this


@dataclass(frozen=True)
class Followed:
    """A later reading in the terms of the earlier ones."""

    pieces: Pieces  # what it shows, under the ids and players that were known
    turned: bool  # whether it took each player for the other
    ids: Mapping[str, str]  # from its own ids to the kept ones
    fresh: tuple[str, ...]  # what no earlier reading showed
    absent: Pieces  # what it does not show, where that would lie


def moved(pieces: Pieces, move: Move) -> Pieces:
    """The pieces in the millimetres of another reading."""

    def ring(points: Ring) -> Ring:
        return tuple((x, y) for x, y in move(ring_points(points)).tolist())

    def blot(old: Blot) -> Blot:
        return replace(old, centre_mm=ring((old.centre_mm,))[0], edge_mm=ring(old.edge_mm))

    def shape(old: Shape) -> Shape:
        inside, strokes = tuple(map(ring, old.inside_mm)), tuple(map(ring, old.strokes_mm))
        return replace(old, outline_mm=ring(old.outline_mm), inside_mm=inside, strokes_mm=strokes)

    return Pieces(
        tuple(map(shape, pieces.shapes)),
        tuple(replace(shot, dot=blot(shot.dot), mark=blot(shot.mark)) for shot in pieces.shots),
    )


def follow(known: Pieces, seen: Pieces, reserved: Collection[str], *, may_turn: bool = True) -> Followed:
    """Match what is seen with what was known, both in the same millimetres.

    A known piece that is not seen is remembered, and its id kept from new pieces, only if that id is `reserved`.
    """
    shapes = _same_shapes(known.shapes, seen.shapes)
    turned = may_turn and sum(old.owner != seen.shapes[i].owner for i, old in shapes.items()) > len(shapes) / 2
    if turned:
        seen = Pieces(
            tuple(replace(shape, owner=opponent(shape.owner)) for shape in seen.shapes),
            tuple(replace(shot, by=opponent(shot.by)) for shot in seen.shots),
        )
    ids = {seen.shapes[i].id: old.id for i, old in shapes.items() if old.owner == seen.shapes[i].owner}
    shots = list(seen.shots)
    for index, old in _same_shots(known.shots, seen.shots).items():
        shot = shots[index]
        if shot.by != old.by and not old.mark.seen:  # the blot that was there first is the dot
            shots[index] = shot = replace(shot, by=old.by, dot=shot.mark, mark=shot.dot, p_by=1.0)
        if shot.by == old.by:
            ids[shot.id] = old.id

    missed = set(reserved) - set(ids.values())
    absent = Pieces(tuple(s for s in known.shapes if s.id in missed), tuple(s for s in known.shots if s.id in missed))
    taken, fresh = {*ids.values(), *absent.ids}, []
    # New shots are numbered by their dots, so that an id says nothing of where an unseen mark would lie.
    letters = [(shape.id, str(shape.owner)) for shape in seen.shapes]
    letters += [(shot.id, shot.by.lower()) for shot in sorted(shots, key=lambda shot: shot.dot.centre_mm[::-1])]
    for own_id, letter in letters:
        if own_id not in ids:
            ids[own_id] = next(name for number in count(1) if (name := f"{letter}{number}") not in taken)
            taken.add(ids[own_id])
            fresh.append(ids[own_id])
    renamed = (replace(shape, id=ids[shape.id], part_of=ids.get(shape.part_of or "")) for shape in seen.shapes)
    pieces = Pieces(
        tuple(sorted(renamed, key=_in_order)),
        tuple(sorted((replace(shot, id=ids[shot.id]) for shot in shots), key=_in_order)),
    )
    return Followed(pieces, turned, ids, tuple(fresh), absent)


def same_places(known: Pieces, seen: Pieces) -> dict[str, str]:
    """From the id of each known piece to that of the one seen at its place, both in the same millimetres."""
    shapes = {old.id: seen.shapes[index].id for index, old in _same_shapes(known.shapes, seen.shapes).items()}
    return shapes | {old.id: seen.shots[index].id for index, old in _same_shots(known.shots, seen.shots).items()}


def still_pending(followed: Followed, pending: Collection[str], *, later: bool) -> tuple[str, ...]:
    """The dots whose landing must not be shown: each new one with no mark, and each earlier one until a fold is seen.

    A mark that appears in a `later` photo proves a fold since the one before, so it fires every dot that was waiting.
    """
    shots = followed.pieces.shots
    marked = {shot.id for shot in shots if shot.mark.seen}
    sure = {shot.id for shot in shots if shot.p_real > 1 - REAL_DOUBT}
    folded = later and bool(marked & sure & {*followed.fresh, *pending})
    waiting = [] if folded else [name for name in pending if name not in marked]
    return (*waiting, *(shot.id for shot in shots if shot.id in followed.fresh and shot.id not in marked))


def _in_order(piece: Shape | Shot) -> tuple[str, int]:
    return piece.id[0], int(piece.id[1:])


def _same_shapes(known: tuple[Shape, ...], seen: tuple[Shape, ...]) -> dict[int, Shape]:
    (before, radii_before), (after, radii_after) = shape_circles(known), shape_circles(seen)
    reach = np.maximum(SAME_BLOT_MM, SAME_SHAPE * np.minimum(radii_before[:, None], radii_after))
    return {j: known[i] for i, j in _pairs(np.linalg.norm(before[:, None] - after, axis=2) / reach)}


def _same_shots(known: tuple[Shot, ...], seen: tuple[Shot, ...]) -> dict[int, Shot]:
    """By their dots, or by a known dot that is now taken for a mark."""
    dots = np.reshape([shot.dot.centre_mm for shot in known], (-1, 1, 1, 2))
    blots = np.reshape([(s.dot.centre_mm, (s.mark if s.mark.seen else s.dot).centre_mm) for s in seen], (-1, 2, 2))
    apart = np.linalg.norm(dots - blots, axis=3)
    # One player's dot may lie on the other's mark, so a dot that is still a dot is matched first.
    same = {j: known[i] for i, j in _pairs(apart[..., 0] / SAME_BLOT_MM)}
    apart[[shot in same.values() for shot in known]] = np.inf
    apart[:, list(same)] = np.inf
    return same | {j: known[i] for i, j in _pairs(apart[..., 1] / SAME_BLOT_MM)}


def _pairs(costs: Array) -> Iterator[tuple[int, int]]:
    """Rows with columns, one to one and the cheapest first, among those that cost less than 1."""
    rows, columns = set(), set()
    for row, column in sorted(np.argwhere(costs < 1).tolist(), key=lambda pair: costs[pair[0], pair[1]]):
        if row not in rows and column not in columns:
            rows.add(row)
            columns.add(column)
            yield row, column
