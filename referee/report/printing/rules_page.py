"""A booklet's first page: how to play, with drawings."""

from collections.abc import Iterator, Sequence

from referee.game.printed import END_MM
from referee.game.rules import RuleSet
from referee.play.dealing import Deal
from referee.report.printing import drawings
from referee.report.printing.board import SMALL_PRINT, quoted
from referee.report.printing.page import (
    HAIRLINE,
    MUTED,
    PALE_TEAL,
    TEAL,
    Item,
    Lines,
    Page,
    Style,
    Words,
    patch,
    rounded,
)
from referee.report.printing.type import paragraph

MARGIN_MM, GUTTER_MM = 16.0, 5.0
HEADLINE, LEAD = Style(13.0, bold=True), Style(4.4, MUTED)
HEADING, STEP, BODY = Style(4.6, bold=True), Style(3.6, TEAL, bold=True), Style(3.1)
NEEDED_MM = 279.0  # the height that the page is laid out for; taller paper gets wider gaps
TIPS = (
    "Start with shapes in a group or near an edge, and leave a lone one in the middle for last. Stay on one target: "
    "each miss shows you how to move your next dot. Watch the other player’s shots too, since they guide you as well."
)
REFEREE = (
    "Open the sheet flat and photograph all of it from above. Paper Referee rules on every shot and names the winner. "
    "The square code on each board tells it the rules and the paper, so keep that clear of ink and fingers."
)


def rules_page(deals: Sequence[Deal], seed: str, recipe: str) -> Page:
    """The rules of these boards' game. `recipe` is the command that makes the booklet again."""
    first = deals[0]
    (width, height), rules = first.paper_mm, first.rules
    gap, room = (height - NEEDED_MM) / 4, width - 2 * MARGIN_MM
    pens = "a pen" if rules.uniform_shapes else "two colours of pen"
    foot = (
        f"{rules.credit}. This booklet is by Paper Referee, which is independent. Print on one side, at actual size.",
        f"Seed {quoted(seed)}, generator {first.generator}. To make this booklet again:",
        recipe,
    )
    items = (
        Words(rules.title, (MARGIN_MM, 27), HEADLINE),
        Words(f"A duel on paper, in {len(deals)} boards. You need two players and {pens}.", (MARGIN_MM, 36), LEAD),
        *_steps(first, 44 + gap, room),
        *_hits(rules, 122 + 2 * gap, room),
        *_ending(deals, 173 + 3 * gap, room),
        *_advice(217 + 4 * gap, room),
        *(
            Words(line, (MARGIN_MM, height - END_MM - 0.7 - row * SMALL_PRINT.line_mm), SMALL_PRINT)
            for row, line in enumerate(reversed(foot))
        ),
    )
    return Page(f"{rules.title} booklet {quoted(seed)}", first.paper_mm, items)


def _section(title: str, top: float, room: float) -> Iterator[Item]:
    yield Lines((((MARGIN_MM, top), (MARGIN_MM + room, top)),), HAIRLINE, 0.25)
    yield Words(title, (MARGIN_MM, top + 8), HEADING)


def _steps(deal: Deal, top: float, room: float) -> Iterator[Item]:
    shapes = "The shapes on it are yours." if deal.count else "Agree on a few shapes, and each draw them."
    press = "trace over your dot from the back" if deal.rules.deciding_point == "deepest" else "press on your dot"
    texts = (
        ("Set up", f"Crease the sheet along the dashed line and open it. Take a half each. {shapes}"),
        (
            "Aim",
            "On your turn, ink a bold dot on your own half. Keep the sheet flat: no measuring, and no folding yet.",
        ),
        ("Fire", f"Fold the sheet while the ink is wet, and {press}, so that it prints on the other half."),
        ("Look", "Open the sheet. A mark in one of the other player’s shapes takes it. Hit or miss, the turn passes."),
    )
    column = (room - 3 * GUTTER_MM) / 4
    for index, ((title, text), drawing) in enumerate(zip(texts, drawings.steps(deal.rules), strict=True)):
        left = MARGIN_MM + index * (column + GUTTER_MM)
        yield patch(PALE_TEAL, rounded(left, top, column, 45, 3))
        yield from drawings.moved(drawing, (left + (column - drawings.SHEET_MM[0]) / 2, top + 3.5))
        yield Words(f"{index + 1}. {title}", (left, top + 51), STEP)
        yield from paragraph(text, (left, top + 56), BODY, column)


def _hits(rules: RuleSet, top: float, room: float) -> Iterator[Item]:
    yield from _section("Hit or miss?", top, room)
    text = (
        f"{rules.hit_rule.capitalize()}. One hit takes a shape, and a second takes nothing more. "
        "If you cannot agree, ask somebody who is not playing."
    )
    yield from paragraph(text, (MARGIN_MM, top + 14.5), BODY, 48)
    step = (room - 54) / 4
    for index, drawing in enumerate(drawings.examples(rules)):
        yield from drawings.moved(drawing, (MARGIN_MM + 54 + (index + 0.5) * step, top + 20))


def _ending(deals: Sequence[Deal], top: float, room: float) -> Iterator[Item]:
    rules, half = deals[0].rules, (room - 2 * GUTTER_MM) / 2
    yield from _section("Who wins?", top, room)
    end = (
        "Play the round out, so that both have had as many turns. If both sides are then out, it is a draw."
        if rules.plays_round_out
        else "The game ends at once, with no last reply."
    )
    text = f"Whoever hits all the other’s shapes wins. {end} Take turns to go first, and keep score on the last page."
    yield from paragraph(text, (MARGIN_MM, top + 14.5), BODY, half)
    title, text = "Where may a dot go?", "Anywhere on your own half within the frame, on your own shapes too."
    if not rules.level_fold:
        text += " The shaded corners are no-play zones: a dot there is void, and costs the turn."
    left = MARGIN_MM + room - half
    yield Words(title, (left, top + 8), HEADING)
    yield from paragraph(text, (left, top + 14.5), BODY, half - 33)
    (frame_left, frame_top), _, (frame_right, frame_foot), _ = (board := deals[len(deals) // 2].board).area_mm or ()
    height = 29 * (frame_foot - frame_top) / (frame_right - frame_left)
    yield from drawings.thumbnail(board, (MARGIN_MM + room - 29, top + 4.5), height)


def _advice(top: float, room: float) -> Iterator[Item]:
    half = (room - GUTTER_MM) / 2
    for index, (title, text) in enumerate((("To aim better", TIPS), ("Let the referee decide", REFEREE))):
        left = MARGIN_MM + index * (half + GUTTER_MM)
        yield patch(PALE_TEAL, rounded(left, top, half, 35, 3))
        yield Words(title, (left + 4.5, top + 7.5), STEP)
        yield from paragraph(text, (left + 4.5, top + 13), BODY, half - 9)
