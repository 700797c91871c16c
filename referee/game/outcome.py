"""How a game stands, from the shapes left and the turns taken."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

from referee.game.board import Player, opponent
from referee.game.rules import Agreement

State: TypeAlias = Literal["in-progress", "won", "draw", "undetermined"]
Reason: TypeAlias = Literal["no-shapes", "both-standing", "both-out", "reply-owed", "all-taken", "finished-first"]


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


@lru_cache(maxsize=4096)
def outcome_from_counts(
    left_a: int, left_b: int, lead: int, agreement: Agreement, finished: Player | None = None
) -> Outcome:
    """The outcome when each side has so many shapes standing and A has ended `lead` more turns than B.

    `finished` is whoever is known to have taken the other's last shape first.
    """
    if left_a and left_b:
        return Outcome("in-progress", "both-standing")
    if not left_a and not left_b and finished and not agreement.rules.plays_round_out:
        return Outcome("won", "finished-first", finished)
    if not left_a and not left_b:
        return Outcome("draw" if agreement.rules.plays_round_out else "undetermined", "both-out")
    out: Player = "B" if left_a else "A"
    behind = lead if out == "B" else -lead
    # With the extra shot the winning turn is not among those ended, and one reply could take any number of shapes.
    may_draw = behind == 0 if agreement.extra_shot else behind == 1 and left_a + left_b == 1
    if agreement.rules.plays_round_out and may_draw:
        return Outcome("in-progress", "reply-owed")
    return Outcome("won", "all-taken", opponent(out))


def winner_as_played(outcome: Outcome, left_a: int, left_b: int) -> Player | None:
    """Who wins if play stops here: by the rules if the game is over, and else whoever has more shapes left."""
    if outcome.state in ("won", "draw") or left_a == left_b:
        return outcome.winner
    return "A" if left_a > left_b else "B"
