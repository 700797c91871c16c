"""A tournament's pages: the board of a match, and a certificate."""

from collections.abc import Iterator
from dataclasses import replace

from referee.game.board import Point
from referee.game.printed import CODE_MM, END_MM, SIDE_MM, match_modules, middle_codes_mm
from referee.game.zones import no_play_zones
from referee.play.dealing import Deal
from referee.report.printing.board import GUTTER_MM, LABEL, RULE, SMALL_PRINT, head, play_area, qr_code
from referee.report.printing.page import MUTED, TEAL, WASH, Item, Lines, Page, Style, Words, disc, patch, rounded
from referee.report.printing.type import paragraph, shortened, width_mm

NAME, BOX_MM = Style(6.0, bold=True), (78.0, 15.0)
SMALLEST = 0.55  # of its size, before a long line is cut short


def _fitted(text: str, at_mm: Point, style: Style, most_mm: float) -> Words:
    shrink = max(SMALLEST, min(1.0, 0.99 * most_mm / max(width_mm(text, style), 1)))
    style = replace(style, size_mm=style.size_mm * shrink)
    return Words(shortened(text, style, most_mm), at_mm, style)


def match_page(deal: Deal, title: str, number: int, table: int, names: tuple[str, str], code: str) -> Page:
    """The first name has the upper half, and starts. The code is there twice, in case one is torn or covered."""
    (width, height), foot = deal.paper_mm, deal.paper_mm[1] - END_MM - CODE_MM
    zones = " Keep out of the shading." if no_play_zones(deal.board.area_mm, deal.board.fold) else ""
    drawing = "" if deal.count else " First draw the same shapes, each on your own half."
    items = (
        *play_area(deal.board),
        *head(deal, f"Table {table}", f"Round {number}", False),
        *_name_box(names[0], "This half. You start.", (SIDE_MM, END_MM + 1)),
        *_name_box(names[1], "This half", (width - SIDE_MM - BOX_MM[0], height - END_MM - 1 - BOX_MM[1])),
        *(qr_code(match_modules(code), corner) for corner in middle_codes_mm(deal.paper_mm)),
        *paragraph(f"{deal.rules.hit_rule.capitalize()}.{zones}{drawing}", (SIDE_MM, foot + 2.4), RULE, BOX_MM[0]),
        Words(
            shortened(f"{title}. {deal.rules.title}", SMALL_PRINT, BOX_MM[0] - GUTTER_MM),
            (SIDE_MM, height - END_MM),
            SMALL_PRINT,
        ),
    )
    return Page(f"Round {number}, table {table}", deal.paper_mm, items)


def _name_box(name: str, label: str, corner_mm: Point) -> Iterator[Item]:
    left, top = corner_mm
    yield patch(WASH, rounded(left, top, *BOX_MM))
    yield Words(label, (left + 3, top + 4.2), LABEL)
    yield _fitted(name, (left + 3, top + 11.8), NAME, BOX_MM[0] - 6)


def certificate(paper_mm: Point, title: str, name: str, standing: str, details: str) -> Page:
    """One player's, on paper that lies on its side."""
    height, width = paper_mm
    lines = (
        ("Certificate", 0.24, Style(9, TEAL, bold=True)),
        (name, 0.45, Style(20, bold=True)),
        (standing, 0.57, Style(10)),
        (title, 0.66, Style(8, TEAL, bold=True)),
        (details, 0.74, Style(4.5, MUTED)),
    )
    items: list[Item] = [Lines((rounded(14, 14, width - 28, height - 28, 6),), TEAL, 1.2, closed=True)]
    items += [
        replace(_fitted(text, (width / 2, y * height), style, width - 50), anchor="middle") for text, y, style in lines
    ]
    fold = ((width / 2 - 30, 0.84 * height), (width / 2 + 30, 0.84 * height))
    items += [
        Lines((fold,), MUTED, 0.5, dashes_mm=(2.5, 1.75)),
        *(disc((width / 2, 0.84 * height + y), 1.8, TEAL) for y in (-7, 7)),
    ]
    return Page(name, (width, height), tuple(items))
