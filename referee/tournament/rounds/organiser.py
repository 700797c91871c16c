"""A tournament's steps, by its name and its players' names, which the command and the Python API share."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from referee.common.errors import NotFoundError, UnreadableError, UsageError
from referee.common.files import destination, save_new, save_over
from referee.common.printable import printable
from referee.game.board import opponent
from referee.photo.load import open_file
from referee.report.failure import Failure
from referee.service.games import as_last_played
from referee.service.library import Library
from referee.storage.records import HOST
from referee.tournament.inputs import PileInput, find_inputs
from referee.tournament.piles import Piles
from referee.tournament.rounds.class_list import MOST_BYTES, ClassList, read_class_list
from referee.tournament.rounds.collecting import Receipt, collect
from referee.tournament.rounds.edits import Request, fixture_at, round_number
from referee.tournament.rounds.keeping import Tournaments
from referee.tournament.rounds.season import Season
from referee.tournament.rounds.state import State
from referee.tournament.scorer import Row
from referee.tournament.seats import folded, half_at, tidy

READERS = 2
# What each kind of file that the referee made holds, and nobody's scan or class list does. Only these are replaced.
OWN = {".pdf": b"/Author (Paper Referee)", ".html": "· Paper Referee</title>".encode(), ".csv": b'"In doubt"\r\n'}
WORDS = {"draw": "draw", "nobody": "both-forfeit", "ruled": None}
PRESENCES = {"leaves": "left", "sits-out": "sits-out", "returns": "in"}


class Organiser:
    """Runs one of the host's tournaments. `by` goes into its record. Each method raises a `RefereeError`."""

    def __init__(self, library: Library, name: str, by: str) -> None:
        self._tournaments, self._name, self._by = Tournaments(Piles(library)), name, by

    def _named(self) -> list[str]:
        return [pile.id for pile in self._tournaments.every(HOST) if folded(pile.title) == folded(self._name)]

    @cached_property
    def _id(self) -> str:
        if not (found := self._named()):
            known = ", ".join(pile.title for pile in self._tournaments.every(HOST))
            advice = f"There is: {known}." if known else "Start one with the step “new”."
            raise NotFoundError(f"No tournament is called “{self._name}”. {advice}")
        return found[0]

    def state(self) -> State:
        """Return the tournament as it stands."""
        return self._tournaments.state(self._id, HOST)

    def change(self, request: Request) -> State:
        """Make the edit of the request's `kind`."""
        return self._tournaments.change(self._id, HOST, self._by, request)

    def round(self, number: int | None, request: Request | None, boards: str | None) -> tuple[State, int]:
        """Give the state after any edit, and a round's number. A wrong name for its `boards` changes nothing."""
        if boards is not None:
            destination(boards, (".pdf",), "")
        state = self.change(request) if request else self.state()
        return state, round_number(state, number)

    def start(self, players: Sequence[str], asked: Request) -> State:
        """Start the tournament. With no players, it has those of its season."""
        with self._tournaments.piles.changing():  # so that two at once do not make two of one name
            if self._named() or not folded(self._name):
                raise UsageError(f"“{self._name}” is the name of a tournament already, or no name. Choose another.")
            names = list(map(tidy, players))
            return State(self._tournaments.start(HOST, self._by, names, {**asked, "title": self._name}))

    def enter(self, where: Request, word: str, *, forfeit: bool) -> State:
        """Enter a table's result, by its winner's name or one of `WORDS`."""
        names = (fixture := fixture_at(self.state(), where)).names
        results = WORDS | {
            folded(name): f"{seat}{'-by-forfeit' * forfeit}" for seat, name in zip("AB", names, strict=True)
        }
        if folded(word) not in results:
            raise UsageError(f"{fixture.title}. Give one of those names, or {', '.join(WORDS)}.")
        return self.change({"kind": "result", **where, "result": results[folded(word)]})

    def change_player(self, who: str, what: str, rename: str | None) -> State:
        """Say that a player joins, or one of `PRESENCES`, or give their right name."""
        if bool(rename) == bool(what) or what not in ("", "joins", *PRESENCES):
            raise UsageError("Say that the player joins, leaves, sits-out or returns, or else rename them.")
        kind = "rename" if rename else "add" if what == "joins" else "presence"
        return self.change({"kind": kind, "player": who, "name": rename, "presence": PRESENCES.get(what)})

    def credit(self, where: Request, label: str, names: Mapping[str, str]) -> State:
        """Credit a sheet to a table, by the side of one of its players."""
        fixture = fixture_at(state := self.state(), where)
        names_typed = (label, Path(label).name)
        waiting = [row for row in state.uncredited if re.sub(r" \(\d+\)$", "", row.sheet.label) in names_typed]
        named = [row for row in state.rows if row.sheet.label in names_typed]
        rows = [row for row in (waiting if len(waiting) == 1 else named) if row.entry.play]
        if not rows:
            raise UsageError(f"No sheet with a game on it is called “{label}”. Give its name as add did.")
        game = as_last_played(self._tournaments.piles.library.games.load(rows[0].sheet.id, HOST))
        (side, name), players = next(iter(names.items()), ("", "")), list(map(folded, fixture.names))
        if (half := half_at(game.step.observation.reading, side)) is None or folded(name) not in players:
            raise UsageError(f"{fixture.title}. Give one of them with their side: {sides_of(rows[0])}.")
        half = opponent(half) if players.index(folded(name)) else half
        return self.change({"kind": "credit", **where, "sheet": rows[0].sheet.id, "half": half})

    def add(self, paths: Sequence[str]) -> Iterator[tuple[PileInput, Receipt]]:
        """Judge and credit the sheets under some paths, and yield what became of each."""
        if not self.state().rounds:
            raise UsageError("No round has been paired yet, so no sheet can be credited.")
        if not (sources := find_inputs(paths).sources):
            raise NotFoundError("There is no photo or scan there.")
        with ThreadPoolExecutor(READERS) as pool:
            for source, receipts in zip(sources, pool.map(self._collect, sources), strict=True):
                yield from ((source, receipt) for receipt in receipts)

    def _collect(self, source: PileInput) -> list[Receipt]:
        try:
            content = b"" if source.failure else source.path.read_bytes()
        except OSError as error:
            source = replace(source, failure=Failure(UnreadableError.code, f"It cannot be read ({error.strerror})."))
        if source.failure:
            return [Receipt(source.failure.message, failure=source.failure)]
        return collect(self._tournaments, self._id, printable(source.path.name), content, source.page)


def hosts_season(library: Library, name: str) -> Season:
    """Open one of the host's seasons. Raises `NotFoundError`."""
    return Season.open(Tournaments(Piles(library)), HOST, name)


def class_list_at(path: Path, columns: Sequence[int] = ()) -> ClassList:
    """Read a players' file. Raises a `RefereeError`."""
    with open_file(path) as file:
        if not (found := read_class_list(file.read(MOST_BYTES + 1), columns)).names:
            raise UsageError(f"No names were found in {path}. Give one a line, or say which columns hold them.")
        return found


def sides_of(row: Row) -> str:
    """Name the two sides of a sheet, as `credit` takes them."""
    return " and ".join(row.entry.play.sides.values()) if row.entry.play else ""


def save_paper(make: Callable[[], bytes], typed: str, usual_name: str) -> Path:
    """Save in place of a file that the referee made, or else under a free name. Raises `UsageError` or `OSError`."""
    path, content = destination(typed, (Path(usual_name).suffix,), usual_name), make()
    if path.is_file() and OWN[path.suffix.lower()] in path.read_bytes():
        save_over([content], path)
        return path
    return save_new(content, path)
