"""A pile's report: one page that needs no other file, and prints well."""

import base64
import re
from collections.abc import Iterator, Sequence

import jinja2

from referee.common.printable import printable
from referee.report.pile_pictures import Pictures
from referee.tournament.pile import Pile

_RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufefc]"


def _isolated(text: str) -> str:
    """A name that runs from right to left would draw the next name or number into itself. These marks end it."""
    if not re.search(_RIGHT_TO_LEFT, text):
        return text
    return "\u2066" + re.sub(f"{_RIGHT_TO_LEFT}(?=[:,.] )", "\\g<0>\u200e", text) + "\u2069"


def template(name: str) -> jinja2.Template:
    """One of this package's, in which all text stays text."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("referee.tournament", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: _isolated(printable(value)) if type(value) is str else value,
    )
    environment.filters["address"] = lambda webp: f"data:image/webp;base64,{base64.b64encode(webp).decode()}"
    return environment.get_template(name)


def report_html(pile: Pile, pictures: Sequence[Pictures | None], title: str) -> Iterator[bytes]:
    """The page in parts, given each result's pictures."""
    games = [(number, *game) for number, game in enumerate(zip(pile.results, pictures, strict=True), 1)]
    drawn = {id(result): (number, pictures) for number, result, pictures in games}
    parts = template("report.html").generate(
        title=title,
        pile=pile,
        games=games,
        calls=[(*drawn[id(result)], result, call) for result in pile.to_settle for call in result.open_calls],
    )
    return (part.encode() for part in parts)
