"""Dealing a board from a seed: the fold, the shapes, and places for them that leave the halves even.

A seed gives the same board in every release. Whatever changes a dealt board, here or in `aim`, `fairness`, `ground`,
`lots`, `seeds` or `stencils`, must be a new generator beside this one.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import shapely

from referee.common.errors import UsageError
from referee.game.board import PLAYERS, Board, Player, Point, Shape
from referee.game.printed import COUNTS, Level, frame_mm
from referee.game.rules import RuleSet
from referee.play.fairness import rate_halves
from referee.play.ground import SHAPE_GAP_MM, Ground, distance_mm
from referee.play.lots import Lots
from referee.play.seeds import seed_key, tidy_seed
from referee.play.stencils import REACHES, STENCILS, cut

GENERATOR = 1
LINE_MM = 0.5  # like a fine pen
WIDTHS_MM = {"easy": (22.0, 28.0), "medium": (16.0, 21.0), "hard": (11.5, 15.0)}  # the middle shape's, as a disc
SLANTS_DEG = {"easy": (5, 15), "medium": (15, 30), "hard": (30, 44)}  # from level or upright, when no angle is given
VARIETY = (1.3, 0.75)  # the largest and smallest of a varied set, to the middle one
UNIFORM_KINDS = ("circle", "square", "triangle", "hexagon", "star", "heart")
# The share of a half that shapes may claim, each as the square round it. Past 0.65, scattering often finds no room.
CROWDING = {"easy": 0.62, "medium": 0.5, "hard": 0.4}
LEAST_WIDTH_MM = 7.0  # a smaller shape is little more than a bold dot
SHRINK = 0.94  # of all shapes, each time that a crowded half has no room for them
RIVALS = 8  # halves laid out at a time, of which two are kept
ROUNDS = 60  # of shrinking or of rivals; on A4 or Letter a third of these are enough
EVEN = 0.01  # the most by which the halves' ratings may differ, as a share
MIRROR_GAP_MM = 6.0  # a shape that landed on an opponent's would show where to aim, and pass for its wet ghost


@dataclass(frozen=True)
class Deal:
    """A board with no shots, and all that it takes to deal it again."""

    seed: str
    rules: RuleSet
    count: int  # shapes a side
    paper_mm: Point
    level: Level
    angle_deg: float  # of the fold, anticlockwise from level, from 0 up to 180
    board: Board  # its area is the printed frame
    shots_to_clear: Mapping[Player, float]  # each half, by a simulated player; empty with no shapes
    generator: int = GENERATOR

    @property
    def rating(self) -> float | None:
        """The shots that a simulated player needs for each shape. None with no shapes."""
        return math.fsum(self.shots_to_clear.values()) / (2 * self.count) if self.count else None


def deal(
    seed: str, rules: RuleSet, count: int, paper_mm: Point, level: Level = "medium", angle_deg: float | None = None
) -> Deal:
    """A board on upright paper with `count` shapes a side, or none. Raises `UsageError` if that cannot be."""
    if count and count not in COUNTS:
        raise UsageError(f"A board fits {COUNTS[0]} to {COUNTS[-1]} shapes a side, or 0 to draw your own; not {count}.")
    key = f"{GENERATOR} {seed_key(seed)}"
    ground = Ground(paper_mm, _angle(Lots(f"{key} fold"), rules, level, angle_deg))
    shapes, ratings = _deal_shapes(Lots(f"{key} {level} {count}"), ground, rules, count, level) if count else ((), {})
    board = Board(frame_mm(paper_mm), ground.fold, shapes, shots=())
    return Deal(tidy_seed(seed), rules, count, paper_mm, level, ground.angle_deg, board, ratings)


def _angle(lots: Lots, rules: RuleSet, level: Level, asked_deg: float | None) -> float:
    if asked_deg is None:
        slant = int(lots.between(*SLANTS_DEG[level]))
        return 0.0 if rules.level_fold else float(lots.choice((slant, 180 - slant, 90 - slant, 90 + slant)))
    if not math.isfinite(asked_deg):
        raise UsageError(f"The fold's angle must be a number of degrees, not {asked_deg}.")
    angle = round(asked_deg % 180 * 10) % 1800 / 10  # to the tenth that a board prints
    if angle and rules.level_fold:
        raise UsageError(f"In {rules.title} the fold is level, so it cannot lie at {asked_deg:g} degrees.")
    return angle


def _deal_shapes(
    lots: Lots, ground: Ground, rules: RuleSet, count: int, level: Level
) -> tuple[tuple[Shape, ...], dict[Player, float]]:
    kinds, widths = _choose_set(lots, rules, count, level)
    room_mm2 = CROWDING[level] * ground.room_mm2
    for _ in range(ROUNDS):
        reaches = [REACHES[kind] * width for kind, width in zip(kinds, widths, strict=True)]
        crowded = math.fsum(side * side for side in (2 * reach + SHAPE_GAP_MM for reach in reaches)) > room_mm2
        halves = [] if crowded else [half for _ in range(RIVALS) if (half := ground.scatter(lots, reaches))]
        if len(halves) < RIVALS / 2:
            widths = [width * SHRINK for width in widths]
            if min(widths) < LEAST_WIDTH_MM:
                break
            continue
        edges = [[min(ground.to_edge_mm(place), ground.to_fold_mm(place)) for place in half] for half in halves]
        ratings = rate_halves(lots, rules, np.array(widths), np.array(halves), np.array(edges))
        if pairs := sorted(_even_pairs(ground, halves, ratings), key=lambda pair: ratings[pair[0]] + ratings[pair[1]]):
            first, second = lots.shuffled(pairs[{"easy": 0, "medium": len(pairs) // 2, "hard": -1}[level]])
            places = halves[first], [_opposite(place) for place in halves[second]]
            shapes = tuple(
                shape
                for player, half in zip(PLAYERS, places, strict=True)
                for shape in _shapes(lots, ground, rules, player, list(zip(half, kinds, widths, strict=True)))
            )
            return shapes, {"A": ratings[first], "B": ratings[second]}
    width, height = ground.paper_mm
    raise UsageError(f"{count} shapes a side do not fit evenly on {width:g} by {height:g} mm. Ask for fewer.")


def _choose_set(lots: Lots, rules: RuleSet, count: int, level: Level) -> tuple[list[str], list[float]]:
    """The kinds and widths of one side's shapes, the largest first."""
    middle = lots.between(*WIDTHS_MM[level])
    if rules.uniform_shapes:
        return [lots.choice(UNIFORM_KINDS)] * count, [middle] * count
    largest, smallest = VARIETY
    widths = [middle * (largest + (smallest - largest) * index / (count - 1)) for index in range(count)]
    return (lots.shuffled(list(STENCILS)) + lots.shuffled(list(STENCILS)))[:count], widths


def _opposite(place: Point) -> Point:
    """Half a turn about the middle carries A's half onto B's, whatever the fold."""
    return -place[0], -place[1]


def _even_pairs(ground: Ground, halves: Sequence[list[Point]], ratings: Sequence[float]) -> Iterator[tuple[int, int]]:
    for first, second in combinations(range(len(halves)), 2):
        if abs(ratings[first] - ratings[second]) <= EVEN * min(ratings[first], ratings[second]):
            landings = [ground.mirror(_opposite(place)) for place in halves[second]]
            if all(distance_mm(place, landing) >= MIRROR_GAP_MM for place in halves[first] for landing in landings):
                yield first, second


def _shapes(
    lots: Lots, ground: Ground, rules: RuleSet, player: Player, placed: Sequence[tuple[Point, str, float]]
) -> Iterator[Shape]:
    """One side's shapes, numbered down the page. Uniform ones stand upright, and the rest are turned."""
    for number, (place, kind, width) in enumerate(sorted(placed, key=lambda item: item[0][1]), 1):
        outline = cut(kind, width, ground.on_page(place), 0 if rules.uniform_shapes else lots.between(0, 360))
        inside = shapely.Polygon(outline).buffer(-LINE_MM / 2, quad_segs=2).exterior.coords
        yield Shape(f"{player}{number}", player, outline, (tuple((x, y) for x, y in inside[:-1]),), LINE_MM)
