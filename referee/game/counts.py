"""What the numbers of shapes and of turns say about whether the sheet was read whole."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from referee.common.arrays import Array
from referee.game.board import PLAYERS, Board, Player, Shape, opponent
from referee.game.evidence import SUREST
from referee.game.outcome import Outcome, outcome_from_counts
from referee.game.play import missing_turns
from referee.game.ruling import Ruling
from referee.game.state import GameState, shot_lead, taken_lead
from referee.game.wording import Titles


@dataclass(frozen=True)
class Miscount:
    """A count that breaks the rules, which hints at a misread shape or shot."""

    code: str  # of its warning
    clause: str  # why the outcome is not certain
    decides: bool = True  # whether it could change the state or the winner, and not only the score


@dataclass(frozen=True)
class Counts:
    """A game's shapes and turns, as ruled."""

    board: Board
    rulings: Sequence[Ruling]
    state: GameState

    @cached_property
    def drawn(self) -> dict[Player, int]:
        """How many shapes each side drew."""
        return {player: sum(shape.owner == player for shape in self.board.shapes) for player in PLAYERS}

    @cached_property
    def left(self) -> dict[Player, int]:
        """How many each has standing."""
        return {player: len(self.state.standing(player)) for player in PLAYERS}

    @cached_property
    def short_of_turns(self) -> tuple[Player, int]:
        """Who has fired too few shots for the turns to have alternated, and by how many. Live play saw each turn."""
        state = self.state
        return ("A", 0) if state.ordered else missing_turns(state.lead, state.outcome, state.agreement)

    def idle_crosses(self, player: Player) -> int:
        """How many of a side's shapes are crossed out, with no hit on them and no word from people."""
        settled = self.state.taken | {ruling.nearest for ruling in self.rulings if ruling.overruled}
        return sum(s.crossed_out and s.owner == player and s.id not in settled for s in self.board.shapes)

    def changes(self, player: Player, shapes: int, turns: int = 0) -> bool:
        """Whether the result would differ if a side had so many more shapes standing, and A so many more turns."""
        return self._outcome_with(player, shapes, turns).result != self.state.outcome.result

    def lost_shot_decides(self) -> bool:
        """Whether one more shot, a hit or a miss, could leave the counts legal and change the result."""
        state = self.state
        for player in () if state.ordered else PLAYERS:
            for takes in range(1 + bool(self.left[opponent(player)])):
                turns = shot_lead(player) + takes * taken_lead(opponent(player), state.agreement)
                other = self._outcome_with(opponent(player), -takes, turns)
                is_legal = not missing_turns(state.lead + turns, other, state.agreement)[1]
                if is_legal and other.result != state.outcome.result:
                    return True
        return False

    def _outcome_with(self, player: Player, shapes: int, turns: int) -> Outcome:
        left = {**self.left, player: max(0, self.left[player] + shapes)}
        return outcome_from_counts(left["A"], left["B"], self.state.lead + turns, self.state.agreement)


def miscounts(counts: Counts, as_read: Board, titles: Titles, *, unequal: bool) -> Iterator[Miscount]:
    """Every count that takes away certainty. With `unequal`, people have said that the sets do differ."""
    if counts.state.outcome.reason == "no-shapes":
        yield Miscount("sets-differ", "one side has no shapes")
        return
    drawn, each = counts.drawn, counts.board.shapes_each
    fewer, more = sorted(PLAYERS, key=drawn.__getitem__)
    # A difference that people made by dropping, joining or adding a shape is no sign of a misreading.
    read = [shape.owner for shape in as_read.shapes if shape.id not in as_read.added_ids]
    gap = min(drawn[more] - drawn[fewer], read.count(more) - read.count(fewer))
    if each is not None and set(drawn.values()) != {each}:
        decides = any(counts.changes(player, each - drawn[player]) for player in PLAYERS)
        yield Miscount("count-differs", f"each side drew {each}, so a shape must have been misread", decides)
    elif gap > 0 and not unequal:
        clause = "the sides have different numbers of shapes, so one may have been misread"
        yield Miscount("sets-differ", clause, counts.changes(fewer, gap) or counts.changes(more, -gap))
    behind, missing = counts.short_of_turns
    # Whoever is behind may have fired first, and then one more shot is lost than the counts alone show.
    for lost in (missing, missing + 1) if missing else ():
        turns = lost if behind == "A" else -lost
        if counts.changes(opponent(behind), -lost, turns) or counts.changes(opponent(behind), 0, turns):
            yield Miscount("turns-uneven", f"a shot by {titles[behind]} may not have been found")
            break
    if any((crossed := counts.idle_crosses(player)) and counts.changes(player, -crossed) for player in PLAYERS):
        yield Miscount("crossed-out-not-hit", "a shape is crossed out, so a mark in it may not have been found")


def given_count(board: Board) -> Board:
    """The board with each shape's chance conditioned on `shapes_each`, on each half that lists so many.

    A listed shape can then be false only if a maybe is true in its place.
    """
    chances: dict[str, float] = {}
    for player in PLAYERS:
        shapes, maybes = ([s for s in group if s.owner == player] for group in (board.shapes, board.maybe_shapes))
        if len(shapes) == board.shapes_each:
            against = np.array([(1 - shape.p_real) / max(shape.p_real, SUREST) for shape in shapes])
            in_favour = np.array([shape.p_real / max(1 - shape.p_real, SUREST) for shape in maybes])
            chances |= {s.id: 1 - p for s, p in zip(shapes, _exchanged(against, in_favour), strict=True)}
            chances |= {s.id: p for s, p in zip(maybes, _exchanged(in_favour, against), strict=True)}

    def conditioned(shapes: Sequence[Shape]) -> tuple[Shape, ...]:
        return tuple(replace(shape, p_real=chances[shape.id]) if shape.id in chances else shape for shape in shapes)

    return replace(board, shapes=conditioned(board.shapes), maybe_shapes=conditioned(board.maybe_shapes))


def _exchanged(odds: Array, others: Array) -> list[float]:
    """The chance of each of some independent events, given that as many of them happen as of the others."""
    theirs = np.atleast_1d(np.poly(-others))  # term k sums the odds of every way in which k of them happen

    def weight(own: Array) -> float:
        return float(sum(a * b for a, b in zip(np.atleast_1d(np.poly(-own)), theirs, strict=False)))

    total = weight(odds)
    return [max(0.0, 1 - weight(np.delete(odds, index)) / total) for index in range(len(odds))]
