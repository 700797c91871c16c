"""Whether the doubts about shots, alone or together, could change the outcome."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeAlias

from referee.game.board import PLAYERS, Shape
from referee.game.outcome import outcome_from_counts, turn_lead
from referee.game.rules import Agreement
from referee.game.ruling import Effect

Options: TypeAlias = Sequence[Effect]  # all that one shot may have done

MANY = 3  # no outcome tells this many shapes standing, or turns ahead, from more, even after one more shot


@dataclass(frozen=True)
class Possibilities:
    """Every way in which a game's shots may have fallen. Doubts are combined freely, which can only add ways."""

    shapes: Sequence[Shape]
    shots: Sequence[Options]
    agreement: Agreement
    lead_shift: int = 0  # how far the order of shots, where it is known, puts A's lead from what their counts give

    def hangs_on(self, index: int) -> bool:
        """Whether the outcome depends on one shot, for some way in which the others may have fallen."""
        options = self.shots[index]
        if len(options) < 2:
            return False
        others = [*self.shots[:index], *self.shots[index + 1 :]]
        taken = _surely_taken(others)
        at_stake = {effect.target for effect in options} - taken
        owners = {shape.id: shape.owner for shape in self.shapes if shape.id in at_stake}
        changes = []
        for effect in options:
            spared = [owner for shape_id, owner in owners.items() if shape_id != effect.target]
            changes.append((spared.count("A"), spared.count("B"), turn_lead([effect], self.agreement)))
        return any(
            len({outcome_from_counts(a + da, b + db, lead + step, self.agreement).result for da, db, step in changes})
            > 1
            for a, b, lead in self._counts(others, taken | at_stake)
        )

    def _counts(self, shots: Sequence[Options], settled: set[str | None]) -> Iterator[tuple[int, ...]]:
        """The shapes that A and B may have standing, apart from the settled ones, and A's lead in turns."""
        threatened = {effect.target for options in shots for effect in options}
        standing = []
        for player in PLAYERS:
            open_ids = {shape.id for shape in self.shapes if shape.owner == player} - settled
            standing.append(range(min(len(open_ids - threatened), MANY), min(len(open_ids), MANY) + 1))
        leads = {0}
        if self.agreement.rules.plays_round_out:
            leads = {turn_lead((options[0] for options in shots if len(options) == 1), self.agreement)}
            for options in shots:
                if len(options) > 1:
                    steps = {turn_lead([effect], self.agreement) for effect in options}
                    leads = {lead + step for lead in leads for step in steps}
        return product(*standing, {max(-MANY, min(lead + self.lead_shift, MANY)) for lead in leads})


def _surely_taken(shots: Sequence[Options]) -> set[str | None]:
    return {options[0].target for options in shots if all(effect.target == options[0].target for effect in options)}
