"""Ink whose part in the game is in doubt, and which could change the score: shapes drawn, or shapes left."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import shapely

from referee.common.errors import Remedy
from referee.game.board import Blot, Doubt, Ring, Shape, Shot
from referee.game.counts import Counts
from referee.game.figures import inked_region
from referee.game.ruling import REAL_DOUBT, Chances, Ruling
from referee.game.wording import Titles

UNEXPLAINED_INK = "unexplained-ink"
POSSIBLE_SHOT = "possible-shot"  # the code for a blot that could change the outcome but hardly the score
INK_CODES = (UNEXPLAINED_INK, POSSIBLE_SHOT)
RIVAL_CHANCE = 0.05  # a rival account of some ink takes away certainty from this chance up
CLEAR_MM = 2.0  # between ink and the ring that is drawn round it
RING_MM = 4.0  # the least radius of the ring round a dot

Matter: TypeAlias = Literal["shape", "part", "shot", "shooter"]  # is it one; is it a piece of another; who fired


@dataclass(frozen=True)
class OpenPoint:
    """One fact about some ink that people could settle."""

    matter: Matter
    piece: Shape | Shot
    is_listed: bool
    chance: float  # of the rival account
    decides: bool  # whether that account could change the state or the winner
    changes_score: bool = True
    whole: Shape | None = None  # the shape that it may be a part of

    @property
    def ids(self) -> tuple[str, ...]:
        """The whole first."""
        return (self.whole.id, self.piece.id) if self.whole else (self.piece.id,)

    @property
    def where_mm(self) -> Ring:
        """A ring round the ink. For a shot that is its dot, and never its landing."""
        if isinstance(self.piece, Shot):
            dot = self.piece.dot
            reach_mm = max((math.dist(dot.centre_mm, point) for point in dot.edge_mm), default=0.0)
            return Blot.disc(dot.centre_mm, max(RING_MM, reach_mm + CLEAR_MM)).edge_mm[::4]
        ink = shapely.union_all([inked_region(shape) for shape in (self.piece, self.whole) if shape])
        ring = ink.convex_hull.buffer(CLEAR_MM, quad_segs=3)
        return tuple((x, y) for x, y in shapely.get_coordinates(ring.simplify(0.1))[:-1].tolist())


def open_points(
    counts: Counts, rulings: Sequence[Ruling], maybes: Sequence[Chances], decisive_maybes: Collection[str]
) -> list[OpenPoint]:
    """All of them, the most telling first. `maybes` holds what each of the board's `maybe_shots` may have done."""
    points = [*_shapes(counts), *_shots(counts, rulings, maybes, decisive_maybes)]
    return sorted(points, key=lambda point: (not point.decides, -point.chance))


def warning(point: OpenPoint, titles: Titles) -> Doubt:
    """What is in doubt and where, and what would settle it."""
    name, at_stake = point.piece.id, "the result" if point.decides else "the score"
    if point.whole:
        rival = f"Shape {name} may be a part of {point.whole.id}"
        rival = rival if point.is_listed else f"Shape {point.whole.id} may be two shapes"
    else:
        side = titles[point.piece.by if isinstance(point.piece, Shot) else point.piece.owner]
        rival = {
            ("shape", True): f"Shape {name} may not be a shape",
            ("shape", False): f"A drawing on {side}'s half may be a shape",
            ("shot", True): f"Shot {name} may not be a shot",
            ("shot", False): f"A blot on {side}'s half may be a shot",
            ("shooter", True): f"Shot {name} may not be {side}'s",
        }[point.matter, point.is_listed]
    remedy: Remedy = "join" if point.whole else "keep"
    code = UNEXPLAINED_INK if point.changes_score else POSSIBLE_SHOT
    return Doubt(code, f"{rival}, which could change {at_stake}.", point.where_mm, ids=point.ids, remedies=(remedy,))


def is_rival(chance: float) -> bool:
    """Whether an account is likely enough to matter. Rounding forgives the far tail of a sure hit's margin."""
    return round(chance, 3) >= RIVAL_CHANCE


def _shapes(counts: Counts) -> Iterator[OpenPoint]:
    """One shape more or less always changes the number drawn."""
    board = counts.board
    shapes = {shape.id: shape for shape in board.shapes}
    for shape in board.shapes + board.maybe_shapes:
        is_listed, whole = shape.id in shapes, shapes.get(shape.part_of or "")
        if is_rival(chance := 1 - shape.p_real if is_listed else shape.p_real):
            stands = shape.id not in counts.state.taken or (whole is not None and whole.id not in counts.state.taken)
            decides = counts.changes(shape.owner, -stands if is_listed else 1)
            yield OpenPoint("part" if whole else "shape", shape, is_listed, chance, decides, whole=whole)


def _shots(
    counts: Counts, rulings: Sequence[Ruling], maybes: Sequence[Chances], decisive_maybes: Collection[str]
) -> Iterator[OpenPoint]:
    hitters: dict[str, dict[int, float]] = defaultdict(dict)
    for index, chances in enumerate([*(ruling.chances for ruling in rulings), *maybes]):
        for effect, chance in chances.items():
            if effect.target:
                hitters[effect.target][index] = chance

    def alone(index: int, target: str) -> float:
        """The chance that no other shot takes a shape."""
        return math.prod(1 - chance for other, chance in hitters[target].items() if other != index)

    def gain(index: int, chances: Chances, unless_by: str | None) -> float:
        """The chance that a shot takes a shape that is ruled to stand."""
        standing = (
            (e.target, p) for e, p in chances.items() if e.by != unless_by and e.target not in counts.state.taken
        )
        return sum(chance * alone(index, target) for target, chance in standing if target)

    for index, ruling in enumerate(rulings):
        shot = ruling.shot
        if ruling.overruled or (doubt := 1 - shot.p_real * shot.p_by) <= REAL_DOUBT:
            continue
        loss = doubt * alone(index, ruling.target) if ruling.target else 0.0
        changes_score = is_rival(max(loss, gain(index, ruling.chances, shot.by)))
        decides = ruling.could_change_outcome and bool({"who", "whether"} & set(ruling.questions))
        if changes_score or decides:
            matter: Matter = "shooter" if shot.p_by < 1 - REAL_DOUBT and shot.mark.seen else "shot"
            yield OpenPoint(matter, shot, True, doubt, decides, changes_score)
    for index, (shot, chances) in enumerate(zip(counts.board.maybe_shots, maybes, strict=True), len(rulings)):
        changes_score, decides = is_rival(gain(index, chances, None)), shot.id in decisive_maybes
        if changes_score or decides:
            yield OpenPoint("shot", shot, False, shot.p_real, decides, changes_score)
