"""A booklet's last page: a row for each board's result."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from referee.game.printed import END_MM
from referee.play.dealing import Deal
from referee.report.printing.board import LABEL, SMALL_PRINT, name_box
from referee.report.printing.page import (
    HAIRLINE,
    INK,
    PALE_TEAL,
    TEAL,
    Item,
    Lines,
    Page,
    Style,
    Words,
    patch,
    rectangle,
    rounded,
)
from referee.report.printing.rules_page import BODY, GUTTER_MM, HEADLINE, MARGIN_MM

# Each column's heading, and its share of the width.
COLUMNS = {"Board": 0.09, "Difficulty": 0.23, "Went first": 0.17, "Player 1’s hits": 0.15, "Player 2’s hits": 0.15}
TOP_MM, HEAD_MM, TOTALS_MM = 54.0, 8.0, 27.0
NUMBER = Style(3.3, bold=True)


def score_sheet(deals: Sequence[Deal]) -> Page:
    """The names, a table of results, and the totals."""
    width, height = deals[0].paper_mm
    room, foot = width - 2 * MARGIN_MM, height - END_MM - TOTALS_MM
    half, third = (room - GUTTER_MM) / 2, (room - 2 * GUTTER_MM) / 3
    last = "Draws" if deals[0].rules.plays_round_out else "Champion"
    items: list[Item] = [Words("Score sheet", (MARGIN_MM, 27), HEADLINE), *_table(deals, room, foot)]
    for index in range(2):
        items += name_box(f"Player {index + 1}", (MARGIN_MM + index * (half + GUTTER_MM), 34), half)
    for index, label in enumerate(("Games won by Player 1", "Games won by Player 2", last)):
        items += name_box(label, (MARGIN_MM + index * (third + GUTTER_MM), foot + 6), third)
    if deals[0].rating is not None:
        note = "Difficulty is the number of shots that a simulated player needs for each shape. People will differ."
        items.append(Words(note, (MARGIN_MM, height - END_MM - 0.7), SMALL_PRINT))
    return Page("Score sheet", deals[0].paper_mm, tuple(items))


def _table(deals: Sequence[Deal], room: float, foot: float) -> Iterator[Item]:
    lefts = [MARGIN_MM + room * share for share in accumulate(COLUMNS.values(), initial=0.0)]
    row = (foot - TOP_MM - HEAD_MM) / len(deals)
    tops = [TOP_MM + HEAD_MM + index * row for index in range(len(deals))]
    yield patch(PALE_TEAL, rectangle(MARGIN_MM, TOP_MM, room, HEAD_MM))
    for left, heading in zip(lefts, (*COLUMNS, "Winner"), strict=True):
        yield Words(heading, (left + 2.5, TOP_MM + 5), Style(LABEL.size_mm, INK, bold=True))
    rules = [((MARGIN_MM, y), (MARGIN_MM + room, y)) for y in (*tops[1:], foot)]
    yield Lines((*rules, *(((left, tops[0]), (left, foot)) for left in lefts[2:])), HAIRLINE, 0.25)
    hardest = max(deal.rating or 0 for deal in deals)
    for number, (deal, top) in enumerate(zip(deals, tops, strict=True), 1):
        baseline = top + row / 2 + 1.1
        yield Words(str(number), (lefts[0] + 8, baseline), NUMBER, "end")
        if deal.rating is not None:
            yield Words(f"{deal.rating:.2f}", (lefts[1] + 2.5, baseline), BODY)
            length = (lefts[2] - lefts[1] - 15) * deal.rating / hardest
            yield patch(TEAL, rounded(lefts[1] + 12, top + row / 2 - 0.9, length, 1.8, 0.9))
        else:
            yield Words(deal.level.capitalize(), (lefts[1] + 2.5, baseline), BODY)
