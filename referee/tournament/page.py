"""A pile's report: one page that needs no other file, and prints well."""

import base64
import re
from collections.abc import Iterator, Sequence
from importlib.resources import files

import jinja2

from referee.printable import printable
from referee.report.pile_pictures import Pictures
from referee.tournament.standings import COLUMNS, TIE_BREAKS, Pile

# A name that runs from right to left would draw a number after it into itself. A left-to-right mark ends it.
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufefc](?=[^\w\s][^\w]*\d)")


def report_html(pile: Pile, pictures: Sequence[Pictures | None], title: str) -> Iterator[bytes]:
    """The page in parts, given each result's pictures."""
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: _RIGHT_TO_LEFT.sub("\\g<0>\u200e", printable(value)) if type(value) is str else value,
    )
    environment.filters["address"] = lambda webp: f"data:image/webp;base64,{base64.b64encode(webp).decode()}"
    template = environment.from_string(files("referee.tournament").joinpath("report.html").read_text(encoding="utf-8"))
    games = [(number, *game) for number, game in enumerate(zip(pile.results, pictures, strict=True), 1)]
    parts = template.generate(
        title=title,
        pile=pile,
        columns=COLUMNS,
        tie_breaks=TIE_BREAKS,
        games=games,
        calls=[(number, result, drawn, call) for number, result, drawn in games for call in result.open_calls],
    )
    return (part.encode() for part in parts)
