"""What `referee tournament` and `referee season` print and save."""

import getpass
import json
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from referee.cli.console import STATUS_BY_CODE, say, text_width, unsaved
from referee.cli.keeping import open_library
from referee.common.printable import printable
from referee.game.wording import counted
from referee.report.verdict import SCHEMA, Json
from referee.tournament.rounds import papers
from referee.tournament.rounds.class_list import ClassList, told_apart
from referee.tournament.rounds.documents import change_dict, receipt_dict, round_dict, standings_dict
from referee.tournament.rounds.edits import Request
from referee.tournament.rounds.organiser import Organiser, class_list_at, save_paper, sides_of
from referee.tournament.rounds.season import Season
from referee.tournament.rounds.state import State
from referee.tournament.text import table_lines


class Organising:
    """One of the host's tournaments, by its name. Each method raises a `RefereeError`."""

    def __init__(self, name: str, data: Path | None, *, as_json: bool) -> None:
        self._print = partial(_print, as_json=as_json)
        self._organiser = Organiser(open_library(data), name, f"{getpass.getuser()}, by command")

    def start(self, players: ClassList, asked: Request) -> None:
        """Start the tournament, and show the names as they were read."""
        state = self._organiser.start(players.names, asked)
        record, sentences = _list_told(replace(players, names=tuple(each.name for each in state.tournament.entrants)))
        self._print(record | {"name": state.pile.title}, [*sentences, papers.regulations(state)])

    def take(self, step: Callable[[Organiser], State]) -> None:
        """Take a step, and say what was done."""
        record = change_dict(step(self._organiser))
        self._print(record, [record["change"], record["headline"]])

    def change(self, request: Request) -> None:
        """Make an edit, and say what was done."""
        self.take(lambda organiser: organiser.change(request))

    def show_round(self, number: int | None, boards: str | None, request: Request | None = None) -> int:
        """Show a round, after any change. Returns the exit status."""
        state, number = self._organiser.round(number, request, boards)
        lines = [state.tournament.changes[-1].words] if request else []
        lines.append(f"Round {number}. The first of each pair starts.")
        for each in state.rounds[number - 1]:
            said = (each.result and each.headline + ("?" if each.doubt else "."), each.note, each.doubt)
            lines.append(" ".join(filter(None, (f"Table {each.table}: {' v '.join(each.names)}.", *said))))
        self._print(round_dict(state, number), [*lines, *(f"{name} has a bye." for name in state.byes(number))])
        if status := _save(boards, f"round-{number}.pdf", lambda: papers.boards_pdf(state, number)):
            say("The round is paired. For its boards, run: referee tournament round NAME --boards FILE")
        return status

    def show_standings(self, csv: str | None, html: str | None, certificates: str | None) -> int:
        """Show the standings, and save the reports. Returns the exit status."""
        state = self._organiser.state()
        waiting = [f"{row.sheet.label} is credited to no match." for row in state.uncredited]
        table = [*table_lines(state.standings), ""]
        self._print(standings_dict(state), [state.standings.ranking, *state.alerts, *waiting, state.headline], table)
        named = {"results.csv": csv, "results.html": html, "certificates.pdf": certificates}
        return max(_save(typed, name, papers.files_of(state)[name]) for name, typed in named.items())

    def add(self, paths: Sequence[str]) -> int:
        """Add sheets, and say what became of each. Returns the exit status."""
        statuses = [0]
        for source, receipt in self._organiser.add(paths):
            words = f"{source.label}: {receipt.words}"
            if (row := receipt.row) and row.entry.play and not receipt.fixture:
                words += f" It is kept as “{row.sheet.label}”, and its sides are {sides_of(row)}."
            self._print(receipt_dict(source.name, receipt), [words])
            statuses.append(STATUS_BY_CODE.get(receipt.failure.code, 0) if receipt.failure else 0)
        if (state := self._organiser.state()).uncredited:
            say(
                "For a sheet whose match is not known, run: referee tournament credit NAME SHEET TABLE --names blue=Ana"
            )
        say(state.headline)
        return max(statuses)


def show_class_list(path: Path, columns: Sequence[int], *, as_json: bool) -> None:
    """Show the names in a players' file, as a tournament would have them."""
    found = class_list_at(path, columns)
    _print(*_list_told(replace(found, names=tuple(told_apart(found.names)))), as_json=as_json)


def show_season(season: Season, player: str | None, csv: str | None, html: str | None, *, as_json: bool) -> int:
    """Show a season's table or one player's games, and save the reports. Returns the exit status."""
    if player is None:
        sentences = season.standings.ranking, *season.notices, season.headline
        _print(season.to_dict(), sentences, [*table_lines(season.standings), ""], as_json=as_json)
    else:
        told = season.history(player)
        events = (
            f"{e['date']}, {e['event']}: place {e['place'] or 'open'}. {' '.join(e['games'])}" for e in told["history"]
        )
        total = f"{told['name']} has place {told['place']}, with {counted(told['points'], 'point')}."
        _print(told, [total, *events], as_json=as_json)
    return max(_save(typed, name, season.files()[name]) for name, typed in (("season.csv", csv), ("season.html", html)))


def _list_told(found: ClassList) -> tuple[Json, list[str]]:
    sentences = [f"{counted(len(found.names), 'player')}: {', '.join(found.names)}."]
    sentences += [f"Left out: {row}" for row in found.left_out]
    if len(found.columns) > 1:
        columns = ", ".join(f"{number} {title}".strip() for number, title in enumerate(found.columns, 1))
        sentences.append(f"The names are as with --columns {','.join(map(str, found.used))}, of: {columns}.")
    told = {"players": found.names, "left_out": found.left_out, "columns": found.columns, "used": found.used}
    return {"schema": SCHEMA, **told}, sentences


def _print(record: Json, sentences: Iterable[str], table: Sequence[str] = (), *, as_json: bool) -> None:
    wrapped = (textwrap.fill(printable(each), text_width(), subsequent_indent="    ") for each in sentences)
    print(json.dumps(record) if as_json else "\n".join([*table, *wrapped]), flush=True)


def _save(typed: str | None, usual_name: str, make: Callable[[], bytes]) -> int:
    try:
        if typed is not None:
            say(f"Saved {save_paper(make, typed, usual_name)}")
    except OSError as error:
        return unsaved(typed or usual_name, error)
    return 0
