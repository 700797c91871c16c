"""`referee tournament`: its steps and their flags."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Typer

from referee.cli import arguments
from referee.cli.arguments import AsJson, choice, option
from referee.cli.keeping import Data, open_library
from referee.common.errors import UsageError
from referee.game.printed import PAPERS_MM
from referee.game.rules import RULE_SETS

if TYPE_CHECKING:
    from referee.cli.organising import Organising

HELP = """Run a tournament, from the class list to the winner.

referee tournament new 7B --players class.csv
"""
steps = Typer(help=HELP, no_args_is_help=True, rich_markup_mode="rich")

Name = Annotated[str, Argument(metavar="NAME", help="The tournament's name")]
Who = Annotated[str, Argument(metavar="PLAYER")]
Table = Annotated[int, Argument(metavar="TABLE", help="The table's number")]
Round = Annotated[int | None, option("--round", "N", "Default: the last that was paired")]
Rounds = Annotated[
    int | None, option("--rounds", "N", "The most, unless it is a knockout. Default: enough to find a winner")
]
CLASS_LIST = "A name a line, a CSV file or a workbook"
Columns = Annotated[str | None, option("--columns", "2,1", "Those that make a name. Default: as their headings tell")]
SeasonName = Annotated[str | None, option("--season", "NAME", "Count it in this season's table")]
Csv = Annotated[str | None, option("--csv", "FILE", "Standings and results, for a spreadsheet")]
Boards = Annotated[str | None, option("--boards", "FILE", "Save the round's boards as a PDF")]
TimeUp = Annotated[str | None, choice("--time-up", "RULE", ("shapes", "draw"), "Default: most shapes left wins")]
CloseCalls = Annotated[str | None, choice("--close-calls", "RULE", ("stand", "look"), "Default: the ruling stands")]


def _numbers(text: str | None) -> list[int]:
    if not all(word.isdecimal() for word in arguments.words([text or ""])):
        raise UsageError("--columns takes the columns' numbers, in the order of a name's parts, as in --columns 2,1.")
    return list(map(int, arguments.words([text or ""])))


def _desk(name: str, data: Path | None, as_json: bool) -> "Organising":
    from referee.cli.organising import Organising

    return Organising(name, data, as_json=as_json)


@steps.command()
def new(
    name: Name,
    players: Annotated[Path | None, option("--players", "FILE", f"{CLASS_LIST}. Default: the season's players")] = None,
    columns: Columns = None,
    season: SeasonName = None,
    rounds: Rounds = None,
    shapes: Annotated[int, option("--shapes", "N", "A side: 2 to 12, or 0 to draw your own. Default: 4")] = 4,
    system: Annotated[
        str, choice("--system", "NAME", ("swiss", "round-robin", "knockout"), "Default: swiss")
    ] = "swiss",
    rules: Annotated[str | None, choice("--rules", "NAME", RULE_SETS, "Default: the first")] = None,
    paper: Annotated[str, choice("--paper", "SIZE", PAPERS_MM, "Default: a4")] = "a4",
    time_up: TimeUp = None,
    close_calls: CloseCalls = None,
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Start a tournament."""
    from referee.tournament.rounds.class_list import ClassList
    from referee.tournament.rounds.organiser import class_list_at

    found = class_list_at(players, _numbers(columns)) if players else ClassList(())
    asked = {"rounds": rounds, "shapes": shapes, "system": system, "rules": rules, "paper": paper, "season": season}
    _desk(name, data, as_json).start(found, asked | {"time_up": time_up, "close_calls": close_calls})


@steps.command("names")
def names_(
    file: Annotated[Path, Argument(metavar="FILE", help=CLASS_LIST)], columns: Columns = None, as_json: AsJson = False
) -> None:
    """Show the names in a class list, and the rows that are left out."""
    from referee.cli.organising import show_class_list

    show_class_list(file, _numbers(columns), as_json=as_json)


@steps.command()
def pair(name: Name, boards: Boards = None, data: Data = None, as_json: AsJson = False) -> None:
    """Pair the next round."""
    raise Exit(_desk(name, data, as_json).show_round(None, boards, {"kind": "pair"}))


@steps.command()
def add(
    name: Name,
    paths: Annotated[list[str], Argument(metavar="PATH", callback=arguments.expanded, help="Photos, folders or scans")],
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Judge played sheets, and credit each to its match."""
    raise Exit(_desk(name, data, as_json).add(paths))


@steps.command()
def standings(
    name: Name,
    csv: Csv = None,
    html: Annotated[str | None, option("--html", "FILE", "The cross-table or bracket, and the record")] = None,
    certificates: Annotated[str | None, option("--certificates", "FILE", "A PDF, once it is over")] = None,
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Show the standings, and save the reports."""
    raise Exit(_desk(name, data, as_json).show_standings(csv, html, certificates))


@steps.command("round")
def round_(name: Name, number: Round = None, boards: Boards = None, data: Data = None, as_json: AsJson = False) -> None:
    """Show a round's tables and results, or print its boards again."""
    raise Exit(_desk(name, data, as_json).show_round(number, boards))


@steps.command()
def swap(
    name: Name, player: Who, other: Who, boards: Boards = None, data: Data = None, as_json: AsJson = False
) -> None:
    """Let two players change places in this round."""
    raise Exit(_desk(name, data, as_json).show_round(None, boards, {"kind": "swap", "player": player, "other": other}))


@steps.command()
def unpair(name: Name, data: Data = None, as_json: AsJson = False) -> None:
    """Take back a round that has no result yet."""
    _desk(name, data, as_json).change({"kind": "unpair"})


@steps.command("play-off")
def play_off(name: Name, boards: Boards = None, data: Data = None, as_json: AsJson = False) -> None:
    """Give each drawn match of a knockout a new board."""
    raise Exit(_desk(name, data, as_json).show_round(None, boards, {"kind": "play-off"}))


@steps.command()
def finish(name: Name, data: Data = None, as_json: AsJson = False) -> None:
    """End it as it stands."""
    _desk(name, data, as_json).change({"kind": "finish"})


@steps.command()
def resume(name: Name, data: Data = None, as_json: AsJson = False) -> None:
    """Go on with one that was finished early."""
    _desk(name, data, as_json).change({"kind": "resume"})


@steps.command()
def result(
    name: Name,
    table: Table,
    word: Annotated[
        str, Argument(metavar="RESULT", help="The winner's name, draw, nobody, or ruled to go by the sheet")
    ],
    forfeit: Annotated[bool, option("--forfeit", None, "The other player did not play")] = False,
    number: Round = None,
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Enter or correct a result."""
    where = {"table": table, "round": number}
    _desk(name, data, as_json).take(lambda organiser: organiser.enter(where, word, forfeit=forfeit))


@steps.command()
def credit(
    name: Name,
    sheet: Annotated[str, Argument(metavar="SHEET", help="The photo's name, as add gave it")],
    table: Table,
    names: Annotated[list[str], option("--names", "blue=Ana", "One player's pen, or their half's place or letter")],
    number: Round = None,
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Credit a sheet that has no code to its match."""
    where, sides = {"table": table, "round": number}, arguments.named(names)
    _desk(name, data, as_json).take(lambda organiser: organiser.credit(where, sheet, sides))


@steps.command()
def accept(name: Name, data: Data = None, as_json: AsJson = False) -> None:
    """Accept every doubtful result as it was ruled."""
    _desk(name, data, as_json).change({"kind": "accept"})


@steps.command()
def player(
    name: Name,
    who: Who,
    what: Annotated[str, Argument(metavar="WHAT", help="joins, leaves, sits-out (the next round) or returns")] = "",
    rename: Annotated[str | None, option("--rename", "NAME", "Correct their name")] = None,
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Say that a player comes, goes or sits a round out."""
    _desk(name, data, as_json).take(lambda organiser: organiser.change_player(who, what, rename))


@steps.command("set")
def set_(
    name: Name,
    rounds: Rounds = None,
    time_up: TimeUp = None,
    close_calls: CloseCalls = None,
    season: SeasonName = None,
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Change the number of rounds, what happens at time and on close calls, or the season."""
    _desk(name, data, as_json).change(
        {"kind": "options", "rounds": rounds, "time_up": time_up, "close_calls": close_calls, "season": season}
    )


def season(
    name: Annotated[str, Argument(metavar="NAME", help="As it was given to --season")],
    player: Annotated[str | None, option("--player", "NAME", "Show this player's games instead")] = None,
    csv: Csv = None,
    html: Annotated[str | None, option("--html", "FILE", "The table and each player's games, to print")] = None,
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Show the table of a season's tournaments.

    referee season Autumn --html autumn.html
    """
    from referee.cli.organising import show_season
    from referee.tournament.rounds.organiser import hosts_season

    raise Exit(show_season(hosts_season(open_library(data), name), player, csv, html, as_json=as_json))
