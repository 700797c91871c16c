"""A game after some shots: what stands, whose turn it is, and who has won. Every mode of play asks this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from referee.game.board import PLAYERS, Player, Shape, opponent
from referee.game.outcome import NO_SHAPES, Outcome, outcome_from_counts
from referee.game.rules import Agreement
from referee.game.ruling import Effect


def shot_lead(by: Player | None) -> int:
    """What a shot adds to A's lead in turns."""
    return {"A": 1, "B": -1, None: 0}[by]


def taken_lead(owner: Player, agreement: Agreement) -> int:
    """What the loss of a shape adds to that lead. With the extra shot, the shot that took it ended no turn."""
    return shot_lead(owner) * agreement.extra_shot


@dataclass(frozen=True)
class GameState:
    """A photo's shots have no order. Those of live play and of the screen are `ordered`, first to last."""

    shapes: Sequence[Shape]
    effects: Sequence[Effect]
    agreement: Agreement
    ordered: bool = False
    finished: Player | None = None  # who took the other's last shape first, if that is known

    @cached_property
    def taken(self) -> frozenset[str]:
        """The ids of the shapes that were hit."""
        return frozenset(effect.target for effect in self.effects if effect.target)

    def standing(self, player: Player) -> list[Shape]:
        """The shapes that a player has left."""
        return [shape for shape in self.shapes if shape.owner == player and shape.id not in self.taken]

    def turns_ended(self, player: Player) -> int:
        """How many turns a player has finished."""
        took = sum(shape.owner != player and shape.id in self.taken for shape in self.shapes)
        return sum(effect.by == player for effect in self.effects) - took * self.agreement.extra_shot

    @cached_property
    def counted_lead(self) -> int:
        """How many more turns A has ended than B."""
        return self.turns_ended("A") - self.turns_ended("B")

    @cached_property
    def lead(self) -> int:
        """A's lead in turns. Of ordered shots only the last round counts, so that a foul shifts no later round."""
        if not (self.ordered and self._fired):
            return self.counted_lead
        first, last = self._fired[0].by, self._fired[-1].by
        assert first
        if self.agreement.extra_shot and not self.standing(opponent(first)):  # the winning turn never ends
            return 0 if last == first or self._goes_on else -shot_lead(first)
        return 0 if (last == first) == self._goes_on else shot_lead(first)

    @cached_property
    def at_the_end(self) -> Self:
        """The game at the shot that decided it, since no later one counts. If none did, it is the game as it is."""
        earlier = (replace(self, effects=self.effects[:count]) for count in range(1, len(self.effects) * self.ordered))
        return next((state for state in earlier if state._as_it_stands().state in ("won", "draw")), self)

    @cached_property
    def outcome(self) -> Outcome:
        """How the game stands."""
        return self.at_the_end._as_it_stands()

    @property
    def due(self) -> Player | None:
        """Who fires next if play goes on, or None if the shots do not say."""
        if self._as_it_stands().reason == "reply-owed":
            return "B" if self.standing("A") else "A"
        if not (self.ordered and self._fired):
            return None if abs(self.lead) != 1 else "B" if self.lead > 0 else "A"
        last = self._fired[-1].by
        assert last
        return last if self._goes_on else opponent(last)

    def turn(self, first: Player) -> Player | None:
        """Who fires next, given who won the toss. None once the game is over."""
        return None if self.outcome.state != "in-progress" else self.due if self._fired else first

    @cached_property
    def _fired(self) -> list[Effect]:
        return [effect for effect in self.effects if effect.by]

    @property
    def _goes_on(self) -> bool:
        """Only a hit that takes a shape earns the extra shot."""
        *earlier, last = self._fired
        return self.agreement.extra_shot and last.target not in {None, *(effect.target for effect in earlier)}

    def _as_it_stands(self) -> Outcome:
        if {shape.owner for shape in self.shapes} != set(PLAYERS):
            return NO_SHAPES
        left_a, left_b = (len(self.standing(player)) for player in PLAYERS)
        return outcome_from_counts(left_a, left_b, self.lead, self.agreement, self.finished)
