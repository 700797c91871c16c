"""A pile as text for a terminal, and as lines of JSON."""

import json
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from referee.pile.results import Result
from referee.pile.standings import COLUMNS, TIE_BREAKS, Pile
from referee.report.failure import Failure
from referee.report.printable import printable

SECTIONS = {"counted": "Results", "set-apart": "Set apart, and not counted", "left-out": "Left out"}


def pile_text(pile: Pile, width: int) -> str:
    """Every game, and last the standings, where the eye falls when the command ends."""
    lines = []
    for status, title in SECTIONS.items():
        if results := pile.having(status):
            lines += [title, *(line for result in results for line in _game_lines(result, width)), ""]
    if pile.having("counted"):
        lines += ["Standings", *_table([COLUMNS, *(line.cells for line in pile.standings)]), ""]
        lines += textwrap.wrap(TIE_BREAKS, width)
    for sentence in (*pile.rules, pile.summary, *pile.notices):
        lines += textwrap.wrap(printable(sentence), width)
    return "\n".join(lines)


def json_line(result: Result, verdict: str | None, source: str, page: int | None) -> str:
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
        "reasons": [{"code": reason.code, "message": reason.message} for reason in result.reasons],
        "copies": list(result.entry.copies),
        "same_sheet": [twin.label for twin in result.twins],
    }
    return json.dumps(line)


def _game_lines(result: Result, width: int) -> Iterator[str]:
    yield printable(f"  {result.entry.label}: {'. '.join(filter(None, (result.pairing, result.headline)))}")
    calls = [f"{call.id}: {call.title}. {call.story}" for call in result.open_calls]
    for remark in (*result.remarks, *result.warnings, *calls):
        yield from textwrap.wrap(printable(remark), width, initial_indent=" " * 4, subsequent_indent=" " * 6)


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = zip(COLUMNS, row, gaps, strict=True)
        yield "  " + "  ".join(cell + gap if column == "Player" else gap + cell for column, cell, gap in cells)


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))
