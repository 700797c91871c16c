"""The usual mistakes: dots too near the fold, scattered shots, and what a player did after a miss."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import shapely

from referee.game.board import Player, opponent
from referee.game.geometry import polygons
from referee.game.judgement import Judgement
from referee.play.coach.aiming import Grouping, is_sure
from referee.play.coach.order import Fired

SHORT_OF_ALL_MM = 8.0  # a mark this much nearer the fold than every target was no near miss
STRAY_MM = 25.0  # from every outline: over twice an ordinary miss
FEWEST_SLIPS = 3  # one or two are accidents
HABIT_SHARE = 0.25  # of a player's shots; a long game has a few slips of every kind
CORRECTED_SHARE = 0.6  # of a miss that may be left: a second shot with no correction is often a little nearer by luck


@dataclass(frozen=True)
class Sequel:
    """What followed a miss at a shape that was still standing."""

    miss_id: str
    stayed: bool  # whether the player's next shot was at the same shape
    corrected: bool  # whether it also hit, or came much nearer


@dataclass(frozen=True)
class Habits:
    """A kind of slip has the ids of its shots only if there are enough of them to call it a habit."""

    near_fold: tuple[str, ...]
    scattered: tuple[str, ...]
    sequels: tuple[Sequel, ...]


def habits_of(judgement: Judgement, player: Player, shots: Fired, grouping: Grouping) -> Habits:
    """A player's habits, as far as the sheet and the order show them."""
    fold, targets = judgement.board.fold, judgement.shapes(opponent(player))
    regions = polygons([shape.outline_mm for shape in targets])
    front_mm = min(abs(fold.offset_mm(point)) for shape in targets for point in shape.outline_mm)
    near_fold, scattered = [], []
    for shot in (ruling.shot for ruling in shots.every if is_sure(ruling) and not ruling.target):
        if abs(fold.offset_mm(shot.mark.centre_mm)) < front_mm - SHORT_OF_ALL_MM:
            near_fold.append(shot.id)
        elif shapely.distance(regions, shapely.Point(shot.mark.centre_mm)).min() > STRAY_MM:
            scattered.append(shot.id)
    enough = max(FEWEST_SLIPS, HABIT_SHARE * grouping.fired)
    near, far = (tuple(ids) if len(ids) >= enough else () for ids in (near_fold, scattered))
    return Habits(near, far, tuple(_sequels(shots, grouping)))


def _sequels(shots: Fired, grouping: Grouping) -> Iterator[Sequel]:
    """Only two shots that are known to be neighbours in the player's order, and whose targets can be told, count."""
    offsets = {offset.shot_id: offset for offset in grouping.offsets}
    for before, after in pairwise(shots.stretches):
        miss, sequel = offsets.get(before[0].shot.id), offsets.get(after[0].shot.id)
        if len(before) == len(after) == 1 and miss and sequel and not miss.hit:
            stayed = sequel.target == miss.target
            was_mm, now_mm = (math.hypot(each.long_mm, each.right_mm) for each in (miss, sequel))
            yield Sequel(miss.shot_id, stayed, stayed and (sequel.hit or now_mm <= CORRECTED_SHARE * was_mm))
