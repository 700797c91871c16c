"""The work of `referee tournament`."""

import getpass
import json
import re
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from referee.cli.console import STATUS_BY_CODE, say, text_width, unsaved
from referee.cli.keeping import open_library
from referee.errors import NotFoundError, UnreadableError, UsageError
from referee.failure import Failure
from referee.files import destination, save_new, save_over
from referee.game.board import opponent
from referee.photo.load import open_file
from referee.printable import printable
from referee.service.games import as_last_played
from referee.storage.records import HOST
from referee.tournament.inputs import PileInput, find_inputs
from referee.tournament.piles import Piles
from referee.tournament.rounds import papers
from referee.tournament.rounds.collecting import Receipt, collect
from referee.tournament.rounds.documents import match_dict, round_dict, standings_dict
from referee.tournament.rounds.edits import Request, fixture_at, whole_number
from referee.tournament.rounds.keeping import Tournaments
from referee.tournament.rounds.players import MOST_BYTES, players_in_file
from referee.tournament.rounds.state import State
from referee.tournament.scorer import Row
from referee.tournament.seats import folded, half_at
from referee.tournament.text import table_lines
from referee.verdict import SCHEMA, Json

READERS = 2
# What each kind of file that the referee made holds, and nobody's scan or class list does. Only these are replaced.
OWN = {".pdf": b"/Author (Paper Referee)", ".html": "· Paper Referee</title>".encode(), ".csv": b'"In doubt"\r\n'}
WORDS = {"draw": "draw", "nobody": "both-forfeit", "ruled": None}


class Organising:
    """One of the host's tournaments, by its name. Each method raises a `RefereeError`."""

    def __init__(self, name: str, data: Path | None, *, as_json: bool) -> None:
        self._name, self._as_json = name, as_json
        self._tournaments = Tournaments(Piles(open_library(data)))
        self._by = f"{getpass.getuser()}, by command"

    def _named(self) -> list[str]:
        return [pile.id for pile in self._tournaments.every(HOST) if folded(pile.title) == folded(self._name)]

    @cached_property
    def _id(self) -> str:
        if not (found := self._named()):
            known = ", ".join(pile.title for pile in self._tournaments.every(HOST))
            advice = f"There is: {known}." if known else "Start one with: referee tournament new"
            raise NotFoundError(f"No tournament is called “{self._name}”. {advice}")
        return found[0]

    def _state(self, request: Request | None = None) -> State:
        if request is None:
            return self._tournaments.state(self._id, HOST)
        return self._tournaments.change(self._id, HOST, self._by, request)

    def _print(self, record: Json, sentences: Iterable[str], table: Sequence[str] = ()) -> None:
        lines = [
            line
            for each in sentences
            for line in textwrap.wrap(printable(each), text_width(), subsequent_indent="    ")
        ]
        print(json.dumps(record) if self._as_json else "\n".join([*table, *lines]), flush=True)

    def start(self, players: Path, asked: Request) -> None:
        """Show the names as they were read."""
        if self._named() or not folded(self._name):
            raise UsageError(f"“{self._name}” is the name of a tournament already, or no name. Choose another.")
        with open_file(players) as file:
            names = players_in_file(file.read(MOST_BYTES + 1))
        state = State(self._tournaments.start(HOST, self._by, names, {**asked, "title": self._name}))
        names = [entrant.name for entrant in state.tournament.entrants]
        sentences = f"{len(names)} players: {', '.join(names)}.", papers.terms_of(state)
        self._print({"schema": SCHEMA, "name": state.pile.title, "players": names}, sentences)

    def change(self, request: Request) -> None:
        """Say what was done."""
        words = (state := self._state(request)).tournament.changes[-1].words
        self._print(standings_dict(state) | {"change": words}, [words, state.headline])

    def enter(self, where: Request, word: str, *, forfeit: bool) -> None:
        """A result, by its winner's name or one of `WORDS`."""
        names = (fixture := fixture_at(self._state(), where)).names
        results = WORDS | {
            folded(name): f"{seat}{'-by-forfeit' * forfeit}" for seat, name in zip("AB", names, strict=True)
        }
        if folded(word) not in results:
            raise UsageError(f"{fixture.title}. Give one of those names, or {', '.join(WORDS)}.")
        self.change({"kind": "result", **where, "result": results[folded(word)]})

    def credit(self, where: Request, label: str, names: Mapping[str, str]) -> None:
        """A sheet, with the side of one of its match's players."""
        fixture = fixture_at(state := self._state(), where)
        names_typed = (label, Path(label).name)
        waiting = [row for row in state.uncredited if re.sub(r" \(\d+\)$", "", row.sheet.label) in names_typed]
        named = [row for row in state.rows if row.sheet.label in names_typed]
        rows = [row for row in (waiting if len(waiting) == 1 else named) if row.entry.play]
        if not rows:
            raise UsageError(f"No sheet with a game on it is called “{label}”. Give its name as add did.")
        game = as_last_played(self._tournaments.piles.library.games.load(rows[0].sheet.id, HOST))
        (side, name), players = next(iter(names.items())), list(map(folded, fixture.names))
        if (half := half_at(game.step.observation.reading, side)) is None or folded(name) not in players:
            raise UsageError(f"{fixture.title}. Give one of them with their side: {_sides(rows[0])}.")
        half = opponent(half) if players.index(folded(name)) else half
        self.change({"kind": "credit", **where, "sheet": rows[0].sheet.id, "half": half})

    def show_round(self, number: int | None, boards: str | None, request: Request | None = None) -> int:
        """After any change. Returns the exit status."""
        if boards is not None:
            destination(boards, (".pdf",), "")  # a wrong name pairs nothing
        if not (state := self._state(request)).rounds:
            raise UsageError("No round has been paired yet.")
        number = whole_number(len(state.rounds) if number is None else number, 1, len(state.rounds), "The round")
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
        """Returns the exit status."""
        state = self._state()
        waiting = [f"{row.sheet.label} is credited to no match." for row in state.uncredited]
        table = [*table_lines(state.columns, state.cells), ""]
        self._print(standings_dict(state), [state.ranking, *state.alerts, *waiting, state.headline], table)
        return max(
            _save(csv, "results.csv", lambda: papers.results_csv(state)),
            _save(html, "results.html", lambda: papers.results_html(state)),
            _save(certificates, "certificates.pdf", lambda: papers.certificates_pdf(state)),
        )

    def add(self, paths: Sequence[str]) -> int:
        """Say what became of each sheet. Returns the exit status."""
        if not self._state().rounds:
            raise UsageError("No round has been paired yet, so no sheet can be credited.")
        if not (sources := find_inputs(paths).sources):
            raise NotFoundError("There is no photo or scan there.")
        statuses = [0]
        with ThreadPoolExecutor(READERS) as pool:
            for source, receipt in zip(sources, pool.map(self._collect, sources), strict=True):
                fixture, failure = receipt.fixture, receipt.failure
                record = failure.to_dict(source.name) if failure else {"schema": SCHEMA, "source": source.name}
                record |= {"round": fixture and fixture.round, "match": fixture and match_dict(fixture)}
                words = f"{source.label}: {receipt.words}"
                if (row := receipt.row) and row.entry.play and not fixture:
                    words += f" It is kept as “{row.sheet.label}”, and its sides are {_sides(row)}."
                self._print(record | {"message": receipt.words}, [words])
                statuses.append(STATUS_BY_CODE.get(failure.code, 0) if failure else 0)
        if (state := self._state()).uncredited:
            say(
                "For a sheet whose match is not known, run: referee tournament credit NAME SHEET TABLE --names blue=Ana"
            )
        say(state.headline)
        return max(statuses)

    def _collect(self, source: PileInput) -> Receipt:
        try:
            content = b"" if source.failure else source.path.read_bytes()
        except OSError as error:
            source = replace(source, failure=Failure(UnreadableError.code, f"It cannot be read ({error.strerror})."))
        if source.failure:
            return Receipt(source.failure.message, failure=source.failure)
        return collect(self._tournaments, self._id, printable(source.path.name), content, source.page)


def _sides(row: Row) -> str:
    return " and ".join(row.entry.play.sides.values()) if row.entry.play else ""


def _save(typed: str | None, usual_name: str, make: Callable[[], bytes]) -> int:
    if typed is None:
        return 0
    path = destination(typed, (suffix := Path(usual_name).suffix,), usual_name)
    try:
        if path.is_file() and OWN[suffix] in path.read_bytes():
            save_over([make()], path)
        else:
            path = save_new(make(), path)
    except OSError as error:
        return unsaved(path, error)
    say(f"Saved {path}")
    return 0
