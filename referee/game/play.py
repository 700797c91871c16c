"""Faults in how a game was played, and what the players should know about its shots."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from referee.game.board import PLAYERS, Board, Doubt, Player, remark
from referee.game.outcome import Outcome
from referee.game.rules import Agreement
from referee.game.ruling import Ruling
from referee.game.state import GameState
from referee.game.wording import Titles, counted, listed
from referee.game.zones import void_place


def missing_turns(lead: int, outcome: Outcome, agreement: Agreement) -> tuple[Player, int]:
    """Who is short of turns, and by how many, for the turns to have alternated. Usually by none."""
    behind: Player = "B" if lead > 0 else "A"
    # The winner fired in the last round, so cannot be behind; with the extra shot that last turn is not counted.
    allowed = 0 if outcome.winner == behind and not agreement.extra_shot else 1
    return behind, max(0, abs(lead) - allowed)


def play_faults(board: Board, rulings: Sequence[Ruling], state: GameState, titles: Titles) -> Iterator[Doubt]:
    """Every fault of play. None of them unsettles the outcome by itself."""
    if not board.ordered:  # or each turn was seen, and any foul was told then
        yield from _uneven_turns(state, titles)
    yield from _void_dots(board, rulings)
    yield from _unseen_marks(rulings, state.agreement)
    yield from _idle_crosses(state)


def _uneven_turns(state: GameState, titles: Titles) -> Iterator[Doubt]:
    if not missing_turns(state.lead, state.outcome, agreement := state.agreement)[1]:
        return
    a, b = map(state.turns_ended, PLAYERS)
    verb, noun = ("finished", "turn") if agreement.extra_shot else ("fired", "time")
    message = f"{titles['A']} {verb} {counted(a, noun)} and {titles['B']} {counted(b, noun)}"
    message += ", but the winner fires in the last round." if abs(a - b) == 1 else ", which taking turns cannot give."
    fits_extra_shot = not agreement.extra_shot and abs(replace(state, agreement=Agreement(extra_shot=True)).lead) <= 1
    yield remark("turns-uneven", message, remedies=("add-shot", "extra-shot") if fits_extra_shot else ("add-shot",))


def _void_dots(board: Board, rulings: Sequence[Ruling]) -> Iterator[Doubt]:
    for ruling in rulings:
        if ruling.call == "void" and ruling.overruled is None:
            dot = f"The dot of {ruling.shot.id} is {void_place(board.fold, ruling.shot)}"
            yield remark("void-dot", f"{dot}: it takes nothing and costs the turn.", ruling.shot.id)


def _unseen_marks(rulings: Sequence[Ruling], agreement: Agreement) -> Iterator[Doubt]:
    unseen = [r.shot.id for r in rulings if not r.shot.mark.seen and r.call != "void" and r.overruled is None]
    if unseen:
        subject = "it is" if len(unseen) == 1 else "each is"
        ruled = "where the fold would have put it" if agreement.unseen != "miss" else "a miss"
        yield remark("unseen-marks", f"No mark shows for {listed(unseen)}, so {subject} ruled {ruled}.", *unseen)


def _idle_crosses(state: GameState) -> Iterator[Doubt]:
    for shape in state.shapes:
        if shape.crossed_out and shape.id not in state.taken:
            yield remark(
                "crossed-out-not-hit",
                f"Shape {shape.id} is crossed out, but no mark hits it, so it still stands.",
                shape.id,
            )
