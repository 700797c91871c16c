"""How a game stands, from the shapes left and the turns taken."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

from referee.game.board import Player, Shape, opponent
from referee.game.rules import Agreement
from referee.game.ruling import Effect

State: TypeAlias = Literal["in-progress", "won", "draw", "undetermined"]
Reason: TypeAlias = Literal["no-shapes", "both-standing", "both-out", "reply-owed", "all-taken"]


@dataclass(frozen=True)
class Outcome:
    """The state of a game, and why."""

    state: State
    reason: Reason
    winner: Player | None = None

    @property
    def result(self) -> tuple[State, Player | None]:
        """The part that players care about."""
        return self.state, self.winner


NO_SHAPES = Outcome("undetermined", "no-shapes")


def outcome_of(
    shapes: Sequence[Shape], effects: Sequence[Effect], agreement: Agreement, *, ordered: bool = False
) -> Outcome:
    """The outcome of these shots at these shapes. If they are `ordered`, none counts after the game is decided."""
    counted = effects[: deciding_count(shapes, effects, agreement)] if ordered else effects
    return _outcome(shapes, counted, agreement, ordered=ordered)


def deciding_count(shapes: Sequence[Shape], effects: Sequence[Effect], agreement: Agreement) -> int:
    """How many of these shots, in this order, it took to decide the game; or all, if they did not."""
    for count in range(1, len(effects)):
        if _outcome(shapes, effects[:count], agreement, ordered=True).state in ("won", "draw"):
            return count
    return len(effects)


def _outcome(shapes: Sequence[Shape], effects: Sequence[Effect], agreement: Agreement, *, ordered: bool) -> Outcome:
    if len({shape.owner for shape in shapes}) < 2:
        return NO_SHAPES
    taken = {effect.target for effect in effects}
    left = [shape.owner for shape in shapes if shape.id not in taken]
    lead = turn_lead(effects, agreement, ordered=ordered)
    return outcome_from_counts(left.count("A"), left.count("B"), lead, agreement)


def turn_lead(effects: Iterable[Effect], agreement: Agreement, *, ordered: bool = False) -> int:
    """How many more turns A has ended than B. With the extra shot, a hit does not end a turn.

    In shots that are `ordered` only the last round counts, so that a foul or an undone shot shifts no later round.
    """
    if ordered and (shots := [effect for effect in effects if effect.by]):
        goes_on = agreement.extra_shot and shots[-1].target is not None
        return 0 if (shots[-1].by == shots[0].by) == goes_on else 1 if shots[0].by == "A" else -1
    enders = [effect.by for effect in effects if not (agreement.extra_shot and effect.target)]
    return enders.count("A") - enders.count("B")


@lru_cache(maxsize=4096)
def outcome_from_counts(left_a: int, left_b: int, lead: int, agreement: Agreement) -> Outcome:
    """The outcome when each side has so many shapes standing and A has ended `lead` more turns than B."""
    if left_a and left_b:
        return Outcome("in-progress", "both-standing")
    if not left_a and not left_b:
        return Outcome("draw" if agreement.rules.plays_round_out else "undetermined", "both-out")
    out: Player = "B" if left_a else "A"
    behind = lead if out == "B" else -lead
    # With the extra shot the winning turn is not among those ended, and one reply could take any number of shapes.
    may_draw = behind == 0 if agreement.extra_shot else behind == 1 and left_a + left_b == 1
    if agreement.rules.plays_round_out and may_draw:
        return Outcome("in-progress", "reply-owed")
    return Outcome("won", "all-taken", opponent(out))
