"""Faults in how a game was played, and what the players should know about its shots."""

from collections.abc import Iterator, Sequence

from referee.game.board import PLAYERS, Board, Doubt, Player, remark
from referee.game.outcome import Outcome, turn_lead
from referee.game.rules import Agreement
from referee.game.ruling import Ruling
from referee.game.wording import Titles, counted, listed
from referee.game.zones import void_place


def missing_turns(lead: int, outcome: Outcome, agreement: Agreement) -> tuple[Player, int]:
    """Who is short of turns, and by how many, for the turns to have alternated. Usually by none."""
    behind: Player = "B" if lead > 0 else "A"
    # The winner fired in the last round, so cannot be behind; with the extra shot that last turn is not counted.
    allowed = 0 if outcome.winner == behind and not agreement.extra_shot else 1
    return behind, max(0, abs(lead) - allowed)


def play_faults(
    board: Board, rulings: Sequence[Ruling], outcome: Outcome, agreement: Agreement, titles: Titles
) -> Iterator[Doubt]:
    """Every fault of play. None of them unsettles the outcome by itself."""
    if not board.ordered:  # or each turn was seen, and any foul was told then
        yield from _uneven_turns(rulings, outcome, agreement, titles)
    yield from _void_dots(board, rulings)
    yield from _unseen_marks(rulings, agreement)
    yield from _idle_crosses(board, rulings)


def _uneven_turns(rulings: Sequence[Ruling], outcome: Outcome, agreement: Agreement, titles: Titles) -> Iterator[Doubt]:
    if not missing_turns(turn_lead((ruling.effect for ruling in rulings), agreement), outcome, agreement)[1]:
        return
    turns = [ruling.shot.by for ruling in rulings if not (agreement.extra_shot and ruling.call == "hit")]
    a, b = (turns.count(player) for player in PLAYERS)
    verb = "missed" if agreement.extra_shot else "fired"
    message = f"{titles['A']} {verb} {counted(a, 'time')} and {titles['B']} {counted(b, 'time')}"
    message += ", but the winner fires in the last round." if abs(a - b) == 1 else ", which taking turns cannot give."
    message += " If a shot was not found, give its dot with --add-shot X,Y."
    if not agreement.extra_shot and abs(turn_lead((r.effect for r in rulings), Agreement(extra_shot=True))) <= 1:
        message += " If a hit earned another shot, say so with --extra-shot."
    yield remark("turns-uneven", message)


def _void_dots(board: Board, rulings: Sequence[Ruling]) -> Iterator[Doubt]:
    for ruling in rulings:
        if ruling.call == "void" and ruling.overruled is None:
            dot = f"The dot of {ruling.shot.id} is {void_place(board.fold, ruling.shot)}"
            yield remark("void-dot", f"{dot}: it takes nothing and costs the turn.", ruling.shot.id)


def _unseen_marks(rulings: Sequence[Ruling], agreement: Agreement) -> Iterator[Doubt]:
    unseen = [r.shot.id for r in rulings if not r.shot.mark.seen and r.call != "void" and r.overruled is None]
    if unseen:
        subject = "it is" if len(unseen) == 1 else "each is"
        ruled = "where the fold would have put it" if agreement.unseen == "mirror" else "a miss"
        yield remark("unseen-marks", f"No mark shows for {listed(unseen)}, so {subject} ruled {ruled}.", *unseen)


def _idle_crosses(board: Board, rulings: Sequence[Ruling]) -> Iterator[Doubt]:
    taken = {ruling.target for ruling in rulings}
    for shape in board.shapes:
        if shape.crossed_out and shape.id not in taken:
            yield remark(
                "crossed-out-not-hit",
                f"Shape {shape.id} is crossed out, but no mark hits it, so it still stands.",
                shape.id,
            )
