"""`referee.Tournament` and `referee.Season`."""

import getpass
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self, TypeAlias

from referee.common.errors import UsageError
from referee.game.rules import RulesName
from referee.report.verdict import Json

if TYPE_CHECKING:
    from referee.service.library import Library
    from referee.tournament.rounds.state import State

File: TypeAlias = str | os.PathLike[str]
TimeUp: TypeAlias = Literal["shapes", "draw"]
CloseCalls: TypeAlias = Literal["stand", "look"]


class Tournament:
    """A kept tournament, which the page and the command can work on too.

    Its methods are the steps of `referee tournament`, and each returns the object that its step prints with `--json`.
    They raise a `RefereeError`, or `OSError` for a file that cannot be saved.
    """

    def __init__(self, name: str, *, data: File | None = None) -> None:
        """Take up the tournament of this name, in a data folder that by default is the user's own."""
        from referee.tournament.rounds.organiser import Organiser

        self.name = _text(name, "A tournament's name")
        self._organiser = Organiser(_library(data), name, f"{getpass.getuser()}, from Python")

    def __repr__(self) -> str:
        return f"Tournament({self.name!r})"

    @classmethod
    def new(
        cls,
        name: str,
        players: Sequence[str] | File = (),
        *,
        columns: Sequence[int] = (),
        season: str | None = None,
        rounds: int | None = None,
        shapes: int = 4,
        system: Literal["swiss", "round-robin", "knockout"] = "swiss",
        rules: RulesName | None = None,
        paper: str = "a4",
        time_up: TimeUp | None = None,
        close_calls: CloseCalls | None = None,
        data: File | None = None,
    ) -> Self:
        """Start a tournament, from a list of names, from the path of a players' file, or with its season's players."""
        from referee.tournament.rounds.organiser import class_list_at

        if isinstance(players, Sequence) and not isinstance(players, str):
            names = tuple(_text(each, "A player's name") for each in players)
        else:
            names = class_list_at(_path(players), columns).names
        asked = {"rounds": rounds, "shapes": shapes, "system": system, "rules": rules, "paper": paper, "season": season}
        tournament = cls(name, data=data)
        tournament._organiser.start(names, asked | {"time_up": time_up, "close_calls": close_calls})
        return tournament

    def pair(self, *, boards: File | None = None) -> Json:
        """Pair the next round, and save its boards as a PDF if a file is named."""
        return self._round({"kind": "pair"}, None, boards)

    def round(self, number: int | None = None, *, boards: File | None = None) -> Json:
        """Return a round's tables and results, by default the last round's."""
        return self._round(None, number, boards)

    def swap(self, player: str, other: str, *, boards: File | None = None) -> Json:
        """Let two players change places in this round."""
        return self._round({"kind": "swap", "player": player, "other": other}, None, boards)

    def add(self, paths: File | Sequence[File]) -> list[Json]:
        """Judge the played sheets in photos, folders and scans, and credit each to its match."""
        from referee.tournament.rounds.documents import receipt_dict

        given = paths if isinstance(paths, Sequence) and not isinstance(paths, str) else [paths]
        receipts = self._organiser.add([str(_path(each)) for each in given])
        return [receipt_dict(source.name, receipt) for source, receipt in receipts]

    def standings(self, *, csv: File | None = None, html: File | None = None, certificates: File | None = None) -> Json:
        """Return the standings, and save the reports whose files are named."""
        from referee.tournament.rounds.documents import standings_dict
        from referee.tournament.rounds.papers import files_of

        named = {"results.csv": csv, "results.html": html, "certificates.pdf": certificates}
        return standings_dict(state := self._organiser.state()) | _saved(files_of(state), named)

    def result(self, table: int, result: str, *, forfeit: bool = False, round: int | None = None) -> Json:
        """Enter a table's result: the winner's name, "draw", "nobody", or "ruled" to go by the sheet."""
        where = {"table": table, "round": round}
        return _changed(self._organiser.enter(where, _text(result, "A result"), forfeit=bool(forfeit)))

    def credit(self, sheet: str, table: int, names: Mapping[str, str], *, round: int | None = None) -> Json:
        """Credit a sheet that has no code to its table, by one player's side, as in `{"blue": "Ana"}`."""
        from referee.service.arguments import make_options

        where, sides = {"table": table, "round": round}, make_options(None, names).names
        return _changed(self._organiser.credit(where, _text(sheet, "A sheet's name"), sides))

    def player(
        self, name: str, what: Literal["joins", "leaves", "sits-out", "returns", ""] = "", *, rename: str | None = None
    ) -> Json:
        """Say that a player comes, goes or sits the next round out, or correct their name."""
        return _changed(self._organiser.change_player(name, what, rename))

    def unpair(self) -> Json:
        """Take back a round that has no result yet."""
        return _changed(self._organiser.change({"kind": "unpair"}))

    def play_off(self, *, boards: File | None = None) -> Json:
        """Give each drawn match of a knockout a new board."""
        return self._round({"kind": "play-off"}, None, boards)

    def finish(self) -> Json:
        """End the tournament as it stands."""
        return _changed(self._organiser.change({"kind": "finish"}))

    def resume(self) -> Json:
        """Go on with a tournament that was finished early."""
        return _changed(self._organiser.change({"kind": "resume"}))

    def accept(self) -> Json:
        """Accept every doubtful result as it was ruled."""
        return _changed(self._organiser.change({"kind": "accept"}))

    def set(
        self,
        *,
        rounds: int | None = None,
        time_up: TimeUp | None = None,
        close_calls: CloseCalls | None = None,
        season: str | None = None,
    ) -> Json:
        """Change the rounds, what happens at time and on close calls, or the season, which is "" for none."""
        options = {"rounds": rounds, "time_up": time_up, "close_calls": close_calls, "season": season}
        return _changed(self._organiser.change({"kind": "options", **options}))

    def _round(self, request: Json | None, number: int | None, boards: File | None) -> Json:
        from referee.tournament.rounds.documents import round_dict
        from referee.tournament.rounds.papers import boards_pdf

        state, number = self._organiser.round(number, request, None if boards is None else str(_path(boards)))
        name = f"round-{number}.pdf"
        return round_dict(state, number) | _saved({name: lambda: boards_pdf(state, number)}, {name: boards})


class Season:
    """The kept tournaments that name one season. Its methods return what `referee season --json` prints."""

    def __init__(self, name: str, *, data: File | None = None) -> None:
        """Take up the season of this name, in a data folder that by default is the user's own."""
        self.name, self._library = _text(name, "A season's name"), _library(data)

    def __repr__(self) -> str:
        return f"Season({self.name!r})"

    def standings(self, *, csv: File | None = None, html: File | None = None) -> Json:
        """Return the season's table, and save the reports whose files are named."""
        from referee.tournament.rounds.organiser import hosts_season

        season = hosts_season(self._library, self.name)
        return season.to_dict() | _saved(season.files(), {"season.csv": csv, "season.html": html})

    def player(self, name: str) -> Json:
        """Return one player's line, and their games in each event."""
        from referee.tournament.rounds.organiser import hosts_season

        return hosts_season(self._library, self.name).history(_text(name, "A player's name"))


def _library(data: File | None) -> "Library":
    from referee.common.files import data_folder
    from referee.service.library import Library

    (library := Library(data_folder() if data is None else _path(data).expanduser())).tend()
    return library


def _changed(state: "State") -> Json:
    from referee.tournament.rounds.documents import change_dict

    return change_dict(state)


def _saved(makers: Mapping[str, Callable[[], bytes]], files: Mapping[str, File | None]) -> Json:
    """Save the files that are named. Both mappings are by their usual names."""
    from referee.tournament.rounds.organiser import save_paper

    paths = [save_paper(makers[name], str(_path(file)), name) for name, file in files.items() if file is not None]
    return {"files": list(map(str, paths))} if paths else {}


def _path(given: object) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise UsageError(f"Give the path of a file or a folder, not {given!r}.")
    return Path(given)


def _text(given: object, subject: str) -> str:
    if not isinstance(given, str):
        raise UsageError(f"{subject} must be text, not {given!r}.")
    return given
