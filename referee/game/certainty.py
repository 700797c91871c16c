"""Whether the doubts about shots, alone or together, could change the outcome."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeAlias

from referee.game.board import PLAYERS
from referee.game.outcome import outcome_from_counts
from referee.game.ruling import Effect
from referee.game.state import GameState, shot_lead, taken_lead

Options: TypeAlias = Sequence[Effect]  # all that one shot may have done
Targets: TypeAlias = set[str | None]

MANY = 3  # no outcome tells this many shapes standing, or turns ahead, from more, even after one more shot


@dataclass(frozen=True)
class Possibilities:
    """Every way in which a game's shots may have fallen. Doubts are combined freely, which can only add ways."""

    state: GameState  # as ruled
    shots: Sequence[Options]

    def hangs_on(self, index: int) -> bool:
        """Whether the outcome depends on one shot, for some way in which the others may have fallen."""
        options = self.shots[index]
        if len(options) < 2:
            return False
        others = [*self.shots[:index], *self.shots[index + 1 :]]
        taken = _surely_taken(others)
        at_stake = {effect.target for effect in options} - taken
        owners = {shape.id: shape.owner for shape in self.state.shapes if shape.id in at_stake}
        agreement, changes = self.state.agreement, []
        for effect in options:
            spared = [owner for shape_id, owner in owners.items() if shape_id != effect.target]
            step = shot_lead(effect.by) + sum(taken_lead(o, agreement) for i, o in owners.items() if i == effect.target)
            changes.append((spared.count("A"), spared.count("B"), step))
        return any(
            len({outcome_from_counts(a + da, b + db, lead + step, agreement).result for da, db, step in changes}) > 1
            for a, b, lead in self._counts(others, taken, at_stake)
        )

    def _counts(self, shots: Sequence[Options], taken: Targets, at_stake: Targets) -> Iterator[tuple[int, ...]]:
        """The shapes that A and B may have standing, apart from those at stake, and A's lead in turns."""
        state, standing = self.state, []
        threatened = {effect.target for options in shots for effect in options} - at_stake
        for player in PLAYERS:
            open_ids = {shape.id for shape in state.shapes if shape.owner == player} - taken - at_stake
            standing.append(range(min(len(open_ids - threatened), MANY), min(len(open_ids), MANY) + 1))
        if not state.agreement.rules.plays_round_out:
            return product(*standing, [0])
        choices = [{shot_lead(effect.by) for effect in options} for options in shots]
        for shape in (shape for shape in state.shapes if shape.id in threatened):
            step = taken_lead(shape.owner, state.agreement)
            choices.append({step} if shape.id in taken else {0, step})
        leads = {state.lead - state.counted_lead}  # where the order is known, it may differ from the counts
        for steps in choices:
            leads = {lead + step for lead in leads for step in steps}
        return product(*standing, {max(-MANY, min(lead, MANY)) for lead in leads})


def _surely_taken(shots: Sequence[Options]) -> Targets:
    return {options[0].target for options in shots if all(effect.target == options[0].target for effect in options)}
