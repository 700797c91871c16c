"""The plain questions that people can answer from the paper, and the correction that each answer is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import shapely

from referee.game.board import PLAYERS, Blot, Ring, Shape, Shot, opponent
from referee.game.corrections import (
    AnyCommand,
    Decide,
    Drop,
    Finished,
    Folded,
    Join,
    Keep,
    Overrule,
    PlayedBy,
    Unequal,
    Unfolded,
)
from referee.game.figures import inked_region
from referee.game.pending import Pending
from referee.game.rules import FOLD_TO_FIRE, FOLDSHOT, RuleSet, rules_at
from referee.game.wording import Titles

Code: TypeAlias = Literal[
    "is-in", "was-folded", "which-rules", "who-finished", "is-shape", "one-shape", "is-shot", "who-fired", "how-many"
]

CLEAR_MM = 2.0  # between ink and the ring that is drawn round it
RING_MM = 4.0  # the least radius of the ring round a blot
PLAINLY_A_MARK = 0.95  # of a less likely one, people are asked that too
INSIDE = {
    "deepest": "any of {} inside the shape",
    "outermost": "all of {} inside the shape, clear of the line",
    "centre": "the middle of {} inside the shape",
}


@dataclass(frozen=True)
class Answer:
    """A reply. It is a command, or else it needs a second reading: of a shot turned round, or by a count of shapes."""

    label: str
    command: AnyCommand | None = None
    swap: str | None = None
    count: int | None = None


@dataclass(frozen=True)
class Question:
    """One question for the players. Where its answers are Yes and No, they come first."""

    code: Code
    text: str
    answers: tuple[Answer, ...]
    ids: tuple[str, ...] = ()
    where_mm: Ring | None = None

    def deciding(self, ids: Sequence[str]) -> "Question":
        """The same question, where to leave it to the referee is to leave these other calls too."""
        whole = Decide(tuple(dict.fromkeys((*self.ids, *(name for name in ids if name.islower())))))
        answers = (replace(a, command=whole) if isinstance(a.command, Decide) else a for a in self.answers)
        return replace(self, answers=tuple(answers))


def is_in(shot: Shot, shape: Shape, rules: RuleSet, titles: Titles) -> Question:
    """Ask whether a mark hits the shape that it is nearest to."""
    test = "any of {} on the figure" if shape.stick else INSIDE[rules_at(shape, rules).deciding_point]
    if not shot.mark.seen:
        text = f"No mark shows in the photo. Where {titles[shot.by]}'s dot lands, is {test.format('it')}?"
    elif shot.p_real * shot.p_by < PLAINLY_A_MARK:
        text = f"Is this {titles[shot.by]}'s mark, with {test.format('it')}?"
    else:
        text = f"Is {test.format('this mark')}?"
    answers = Answer("Yes", Overrule(shot.id, "hit")), Answer("No", Overrule(shot.id, "miss"))
    final = Answer("Let the referee decide", Decide((shot.id,)))
    return Question("is-in", text, (*answers, final), (shot.id,), ring_round(shot.mark))


def is_shot(shot: Shot) -> Question:
    """Ask whether a blot is a dot at all."""
    return Question("is-shot", "Is this a shot?", _keep_or_drop(shot), (shot.id,), ring_round(shot.dot))


def who_fired(shot: Shot, titles: Titles) -> Question:
    """Ask which end of a shot is its dot."""
    others = Answer(f"No, it is {titles[opponent(shot.by)]}'s mark", swap=shot.id), Answer("No, neither", Drop(shot.id))
    answers = Answer("Yes", Keep(shot.id)), *others
    return Question("who-fired", f"Is this {titles[shot.by]}'s dot?", answers, (shot.id,), ring_round(shot.dot))


def is_shape(shape: Shape, whole: Shape | None) -> Question:
    """Ask whether a drawing is a shape, or whether it is a part of the `whole`."""
    ink = shapely.union_all([inked_region(each) for each in (shape, whole) if each])
    ring = ink.convex_hull.buffer(CLEAR_MM, quad_segs=3).simplify(0.1)
    where_mm = tuple((x, y) for x, y in shapely.get_coordinates(ring)[:-1].tolist())
    if whole is None:
        return Question("is-shape", "Is this a shape?", _keep_or_drop(shape), (shape.id,), where_mm)
    answers = Answer("Yes", Join(ids := (whole.id, shape.id))), Answer("No", Keep(shape.id))
    return Question("one-shape", "Are these one shape?", answers, ids, where_mm)


def how_many(likelier: int, other: int) -> Question:
    """Ask about sets that were read to differ in number."""
    least, most = sorted((likelier, other))
    answers = Answer("Yes", count=likelier), Answer(f"No, {other} each", count=other)
    unequal = Answer(f"No, {least} and {most}", Unequal())
    return Question("how-many", f"Did you each draw {likelier}?", (*answers, unequal))


def was_folded(pending: Pending) -> Question:
    """Ask about a dot with no mark."""
    answers = Answer("Yes", Folded((pending.id,))), Answer("Not yet", Unfolded(pending.id))
    answers_all = (*answers, Answer("It is not a dot", Drop(pending.id)))
    return Question("was-folded", "Have you folded for this dot?", answers_all, (pending.id,), ring_round(pending.dot))


def which_rules() -> Question:
    """Ask in the players' words, since few know the name of their game."""
    answers = (
        Answer("Yes, if any of it is inside", PlayedBy(FOLD_TO_FIRE.name)),
        Answer("No, all of it must be inside", PlayedBy(FOLDSHOT.name)),
    )
    return Question("which-rules", "Does a mark on the line count, the way you play?", answers)


def who_finished(titles: Titles) -> Question:
    """Ask for the order, which a photo does not show."""
    answers = tuple(Answer(titles[player], Finished(player)) for player in PLAYERS)
    return Question("who-finished", "Who took the other's last shape first?", answers)


def ring_round(blot: Blot) -> Ring:
    """A ring that shows people which blot is meant."""
    reach_mm = max((math.dist(blot.centre_mm, point) for point in blot.edge_mm), default=0.0)
    return Blot.disc(blot.centre_mm, max(RING_MM, reach_mm + CLEAR_MM)).edge_mm[::4]


def _keep_or_drop(piece: Shape | Shot) -> tuple[Answer, Answer]:
    return Answer("Yes", Keep(piece.id)), Answer("No", Drop(piece.id))
