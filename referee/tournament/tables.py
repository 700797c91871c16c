"""A pile as spreadsheets: its standings and results, and a template for its roster."""

from collections.abc import Iterator, Sequence

from referee.game.board import PLAYERS
from referee.tournament.pile import Pile
from referee.tournament.results import Result
from referee.tournament.spreadsheet import encode_rows

GAME_COLUMNS = ("Photo", "Player 1", "Player 2", "Result", "Status", "Taken by 1", "Taken by 2", "Notes")
ROSTER_COLUMNS = ("Photo", "Name 1", "Side 1", "Name 2", "Side 2", "Result", "Use", "Calls", "The referee found")
ROSTER_HELP = (
    "Result takes the winner's name, draw, or as played. Use takes yes to choose among photos of one sheet, "
    "no to leave one out, or different for a game that only looks like another. Calls takes b1=miss."
)


def standings_csv(pile: Pile, separator: str = ",") -> bytes:
    """The standings, and under them every game."""
    notes = [[line] for line in (pile.summary, pile.standings.ranking, *pile.rules, *pile.notices)]
    games = [GAME_COLUMNS, *map(_game_row, pile.results)]
    return encode_rows([*pile.standings.spreadsheet_rows, (), *games, (), *notes], separator)


def roster_template(pile: Pile, separator: str = ",") -> bytes:
    """A row for each photo, with its sides and any names that are known."""
    return encode_rows([ROSTER_COLUMNS, *(tuple(_roster_cells(result)) for result in pile.results)], separator)


def _game_row(result: Result) -> Sequence[str]:
    names = [player.name for player in result.players] or ["", ""]
    taken = [str(player.half.shapes_taken) if player.half else "" for player in result.players] or ["", ""]
    status = result.status.replace("-", " ").capitalize()
    return (
        result.entry.label,
        *names,
        result.headline,
        status + ", in doubt" * bool(result.doubt),
        *taken,
        " ".join(result.remarks + result.warnings),
    )


def _roster_cells(result: Result) -> Iterator[str]:
    play = result.entry.play
    yield result.entry.label
    unplaced = bool(result.players) and not result.players[0].half
    if unplaced:  # a name beside a side would look like knowledge
        yield from (cell for player in result.players for cell in (player.name, ""))
    else:
        for player in PLAYERS:
            yield from (play.halves[player].name or "", play.sides[player]) if play else ("", "")
    yield from ("", "", "")
    reasons = [reason.message for reason in result.reasons if unplaced or reason.code != "names"]
    yield " ".join([f"{result.headline}.", *reasons, *result.warnings])
