"""What `referee tournament` prints and saves after each step."""

import getpass
import json
import textwrap
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from referee.cli.console import STATUS_BY_CODE, say, text_width, unsaved
from referee.cli.keeping import open_library
from referee.common.files import destination
from referee.common.printable import printable
from referee.report.verdict import SCHEMA, Json
from referee.tournament.rounds import papers
from referee.tournament.rounds.documents import change_dict, receipt_dict, round_dict, standings_dict
from referee.tournament.rounds.edits import Request
from referee.tournament.rounds.organiser import Organiser, round_number, save_paper, sides_of
from referee.tournament.rounds.state import State
from referee.tournament.text import table_lines


class Organising:
    """One of the host's tournaments, by its name. Each method raises a `RefereeError`."""

    def __init__(self, name: str, data: Path | None, *, as_json: bool) -> None:
        self._as_json = as_json
        self._organiser = Organiser(open_library(data), name, f"{getpass.getuser()}, by command")

    def _print(self, record: Json, sentences: Iterable[str], table: Sequence[str] = ()) -> None:
        lines = [
            line
            for each in sentences
            for line in textwrap.wrap(printable(each), text_width(), subsequent_indent="    ")
        ]
        print(json.dumps(record) if self._as_json else "\n".join([*table, *lines]), flush=True)

    def start(self, players: Path, asked: Request) -> None:
        """Start the tournament, and show the names as they were read."""
        state = self._organiser.start(players, asked)
        names = [entrant.name for entrant in state.tournament.entrants]
        sentences = f"{len(names)} players: {', '.join(names)}.", papers.terms_of(state)
        self._print({"schema": SCHEMA, "name": state.pile.title, "players": names}, sentences)

    def take(self, step: Callable[[Organiser], State]) -> None:
        """Take a step, and say what was done."""
        record = change_dict(step(self._organiser))
        self._print(record, [record["change"], record["headline"]])

    def change(self, request: Request) -> None:
        """Make an edit, and say what was done."""
        self.take(lambda organiser: organiser.change(request))

    def show_round(self, number: int | None, boards: str | None, request: Request | None = None) -> int:
        """Show a round, after any change. Returns the exit status."""
        if boards is not None:
            destination(boards, (".pdf",), "")  # a wrong name pairs nothing
        state = self._organiser.change(request) if request else self._organiser.state()
        number = round_number(state, number)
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
        table = [*table_lines(state.columns, state.cells), ""]
        self._print(standings_dict(state), [state.ranking, *state.alerts, *waiting, state.headline], table)
        return max(
            _save(csv, "results.csv", lambda: papers.results_csv(state)),
            _save(html, "results.html", lambda: papers.results_html(state)),
            _save(certificates, "certificates.pdf", lambda: papers.certificates_pdf(state)),
        )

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


def _save(typed: str | None, usual_name: str, make: Callable[[], bytes]) -> int:
    if typed is None:
        return 0
    path = destination(typed, (Path(usual_name).suffix,), usual_name)
    try:
        say(f"Saved {save_paper(make(), path)}")
    except OSError as error:
        return unsaved(path, error)
    return 0
