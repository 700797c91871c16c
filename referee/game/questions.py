"""The one plain question that would do most to settle the score, and the correction that each answer is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from referee.game.board import PLAYERS, Ring, Shot, opponent
from referee.game.counts import Counts, Miscount
from referee.game.unexplained import OpenPoint
from referee.game.wording import Titles


@dataclass(frozen=True)
class Answer:
    """A reply, and what it corrects. To `swap` a shot is to drop it and add one at its mark."""

    label: str
    kind: Literal["keep", "drop", "join", "swap", "shapes", "unequal"]
    ids: tuple[str, ...] = ()
    count: int | None = None  # of the shapes that each side drew


@dataclass(frozen=True)
class Question:
    """One question for the players, whose first answer is "Yes" and whose others begin with "No"."""

    code: Literal["is-shape", "is-shot", "one-shape", "who-fired", "how-many"]
    text: str
    answers: tuple[Answer, ...]
    ids: tuple[str, ...] = ()
    where_mm: Ring | None = None


def question_for(
    points: Sequence[OpenPoint], miscounts: Sequence[Miscount], counts: Counts, titles: Titles
) -> Question | None:
    """About the most telling ink, or else about sets that differ in number."""
    if points:
        return _about_ink(points[0], titles)
    if all(counts.drawn.values()) and any(miscount.code == "sets-differ" for miscount in miscounts):
        return _about_count(counts)
    return None


def _about_ink(point: OpenPoint, titles: Titles) -> Question:
    piece, own, place = point.piece, (point.piece.id,), (point.ids, point.where_mm)
    yes, no = Answer("Yes", "keep", own), Answer("No", "drop", own)
    if point.matter == "part":
        answers = Answer("Yes", "join", point.ids), Answer("No", "keep", own)
        return Question("one-shape", "Are these one shape?", answers, *place)
    if not isinstance(piece, Shot):
        return Question("is-shape", "Is this a shape?", (yes, no), *place)
    if point.matter == "shot":
        return Question("is-shot", "Is this a shot?", (yes, no), *place)
    others = Answer(f"No, it is {titles[opponent(piece.by)]}'s mark", "swap", own), Answer("No, neither", "drop", own)
    return Question("who-fired", f"Is this {titles[piece.by]}'s dot?", (yes, *others), *place)


def _about_count(counts: Counts) -> Question:
    """It offers first the number that the doubts make likelier; with none, a shape is more often lost than invented."""
    board, (least, most) = counts.board, sorted(counts.drawn.values())
    fewer = min(PLAYERS, key=counts.drawn.__getitem__)
    lost = sum(shape.p_real for shape in board.maybe_shapes if shape.owner == fewer)
    invented = sum(1 - shape.p_real for shape in board.shapes if shape.owner != fewer)
    likelier, other = (least, most) if invented > lost else (most, least)
    answers = (
        Answer("Yes", "shapes", count=likelier),
        Answer(f"No, {other} each", "shapes", count=other),
        Answer(f"No, {least} and {most}", "unequal"),
    )
    return Question("how-many", f"Did you each draw {likelier}?", answers)
