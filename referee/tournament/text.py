"""A pile as text for a terminal, and as lines of JSON."""

import io
import json
import textwrap
from collections.abc import Iterator
from typing import Any

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from referee.common.printable import printable
from referee.report.failure import Failure
from referee.tournament.pile import Pile
from referee.tournament.results import Result
from referee.tournament.standings import Standings

SECTIONS = {"counted": "Results", "set-apart": "Set apart, and not counted", "left-out": "Left out"}


def pile_text(pile: Pile, width: int) -> str:
    """Every game, and last the standings, where the eye falls when the command ends."""
    lines = []
    for status, title in SECTIONS.items():
        if results := pile.having(status):
            lines += [title, *(line for result in results for line in _game_lines(result, width)), ""]
    if pile.having("counted"):
        lines += ["Standings", *table_lines(pile.standings), ""]
        lines += textwrap.wrap(pile.standings.ranking, width)
    for sentence in (*pile.rules, pile.summary, *pile.notices):
        lines += textwrap.wrap(printable(sentence), width)
    return "\n".join(lines)


def game_dict(result: Result, verdict: str | None, source: str, page: int | None) -> dict[str, Any]:
    """A verdict or an error, with where it stands in the pile."""
    found = result.entry.found
    line: dict[str, Any] = found.to_dict(source) if isinstance(found, Failure) else json.loads(str(verdict))
    counts = result.status == "counted"
    line["pile"] = {
        "label": result.entry.label,
        "page": page,
        "status": result.status,
        "players": [player.name for player in result.players],
        "basis": result.basis if counts else None,
        "winner": result.players[result.winner].name if counts and result.winner is not None else None,
        "doubt": result.doubt,
        "reasons": [{"code": reason.code, "message": reason.message} for reason in result.reasons],
        "copies": list(result.entry.copies),
        "same_sheet": [twin.label for twin in result.twins],
    }
    return line


def _game_lines(result: Result, width: int) -> Iterator[str]:
    mark = "?" * bool(result.doubt)
    yield printable(f"  {result.entry.label}: {'. '.join(filter(None, (result.pairing, result.headline)))}{mark}")
    calls = [f"{call.id}: {call.title}. {call.story}" for call in result.open_calls]
    for remark in (*result.remarks, *result.warnings, *calls):
        yield from textwrap.wrap(printable(remark), width, initial_indent=" " * 4, subsequent_indent=" " * 6)


def table_lines(standings: Standings) -> list[str]:
    """Standings in columns."""
    columns = (Column(title, justify="left" if title == "Player" else "right") for title in standings.columns)
    table, console = Table(*columns, box=None), Console(file=(text := io.StringIO()), width=1000, color_system=None)
    for row in standings.rows:
        table.add_row(*map(Text, row))
    console.print(table)
    return [f" {line.rstrip()}" for line in text.getvalue().splitlines()]
