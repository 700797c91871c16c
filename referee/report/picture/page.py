"""Laying out a whole picture: the result on top, then the sheet with its cards beside and below it."""

from collections.abc import Sequence
from dataclasses import replace

from referee.common.arrays import Image
from referee.game.spot import SpotRuling
from referee.photo import Photo
from referee.photo.reading import SpotReading
from referee.play.coach import Review
from referee.report import words
from referee.report.analysis import Analysis
from referee.report.picture.canvas import Canvas, rounded_box
from referee.report.picture.cards import notes_card, player_card, question_card, shot_card
from referee.report.picture.coaching import coach_card
from referee.report.picture.enlarged import draw_enlarged
from referee.report.picture.legend import draw_legend
from referee.report.picture.lettering import shortened, width_of, wrapped
from referee.report.picture.sheet import draw_sheet
from referee.report.picture.style import (
    AMBER,
    COLUMN,
    GAP,
    HEADLINE,
    LEAD,
    MARGIN,
    PADDING,
    PAGE,
    PALE_AMBER,
    RULE,
    TINY,
    TITLE,
    Type,
)
from referee.report.picture.symbols import Tag

Placed = list[tuple[Canvas, int, int]]  # cards, each with its left and top within the page's body

SPOT_WIDTH = 1500


def draw_verdict(
    photo: Photo,
    analysis: Analysis,
    asked: Sequence[str] = (),
    reviews: Sequence[Review] = (),
    *,
    details: bool = False,
) -> Image:
    """The picture of a verdict: the question, and each shot enlarged that could change the result or was asked for.

    `details` adds ids, every shot and every contested one. Each of the coach's reviews that is given gets a card.
    """
    span = 3 if analysis.reading.size_mm[0] > analysis.reading.size_mm[1] else 2  # the columns that the sheet takes
    sheet_width, details = span * (COLUMN + GAP) - GAP, details or bool(asked)
    warnings = analysis.warnings if details else words.first_warnings(analysis)
    sheet = draw_sheet(photo, analysis, sheet_width, asked, details=details)
    legend = draw_legend(analysis, sheet_width, warnings)
    placed = [(sheet, (sheet_width - sheet.width) // 2, 0), (legend, 0, sheet.height + GAP // 2)]

    rulings, question = analysis.judgement.rulings, analysis.judgement.question
    shown = question.ids if question and question.code == "is-in" and not details else ()
    enlarged = [ruling for ruling in rulings if ruling.shot.id in asked]
    enlarged += [
        ruling
        for ruling in words.closest_calls_first(rulings)
        if ruling.shot.id not in (*asked, *shown) and (details or ruling.could_change_outcome)
    ]
    players = sorted(analysis.players.places, key=lambda player: analysis.players.places[player] in ("bottom", "right"))
    cards = [question_card(photo, analysis, question)] if question else []
    cards += [player_card(analysis, player, details=details) for player in players]
    cards += [shot_card(photo, analysis, ruling, details=details) for ruling in enlarged]
    for title, notes in (("Changed by the players", analysis.changes), ("Warnings", warnings)):
        cards += [notes_card(title, [note.message for note in notes])] if notes else []
    cards += [coach_card(analysis, review) for player in players for review in reviews if review.player == player]

    bottoms = [sheet.height + GAP // 2 + legend.height + GAP] * span + [0]
    for card in cards:
        column = bottoms.index(min(bottoms))
        placed.append((card, column * (COLUMN + GAP), bottoms[column]))
        bottoms[column] += card.height + GAP
    width = sheet_width + GAP + COLUMN
    rules = words.rule_applied(analysis.options.agreement)
    return _page(
        _header(words.headline(analysis), words.explanation(analysis), rules, words.caveat(analysis), width), placed
    )


def draw_spot(photo: Photo, spot: SpotReading, rulings: Sequence[SpotRuling]) -> Image:
    """The picture that answers "is this one in?"."""
    ruling = rulings[0]
    views = draw_enlarged(photo, spot.sheet_map, spot.mark, spot.shape, ruling.rules, SPOT_WIDTH - 2 * PADDING)
    card = Canvas(SPOT_WIDTH, views.height + PADDING + 16)
    card.place(views, (PADDING, PADDING))
    placed = [(card, 0, 0)]
    if notes := [*words.spot_dissent(rulings), *(doubt.message for doubt in spot.doubts)]:
        placed.append((notes_card("Notes", notes, SPOT_WIDTH), 0, card.height + GAP))
    story, rules = words.spot_story(spot.shape, ruling), words.spot_rule(spot.shape, ruling)
    return _page(_header(words.spot_headline(ruling), story, rules, None, SPOT_WIDTH), placed)


def _header(headline: str, lead: str, rules: str, caveat: str | None, width: int) -> Canvas:
    caveat_style = Type(RULE.size)
    caveat_lines = wrapped(caveat, caveat_style, width - 96) if caveat else []
    banner = caveat_style.line * len(caveat_lines) + 28
    text = sum(style.line * len(wrapped(line, style, width)) for line, style in ((lead, LEAD), (rules, RULE)))
    canvas = Canvas(width, HEADLINE.line + text + 10 + (banner + 20 if caveat else 0), PAGE)

    shrink = max(0.55, min(1.0, width / width_of(headline, HEADLINE)))  # for a long name
    style = replace(HEADLINE, size=int(HEADLINE.size * shrink))
    canvas.write(shortened(headline, style, width), (0, HEADLINE.line / 2 - 4), style)
    y = canvas.paragraph(lead, (0, HEADLINE.line + 4), LEAD, width)
    y = canvas.paragraph(rules, (0, y + 6), RULE, width) + 20
    if caveat:
        banner_width = 96 + max(width_of(line, caveat_style) for line in caveat_lines)
        canvas.fill(rounded_box(0, y, banner_width, banner, 16), PALE_AMBER)
        Tag("?", replace(TITLE, size=22), AMBER).draw(canvas, (34, y + 14 + caveat_style.line / 2))
        canvas.paragraph(caveat, (68, y + 14), caveat_style, width - 96)
    return canvas


def _page(header: Canvas, placed: Placed) -> Image:
    top = MARGIN - 8 + header.height + GAP
    bottom = top + max(y + card.height for card, _, y in placed)
    canvas = Canvas(header.width + 2 * MARGIN, bottom + MARGIN + 8, PAGE)
    canvas.place(header, (MARGIN, MARGIN - 8))
    for card, x, y in placed:
        canvas.place(card, (MARGIN + x, top + y), framed=True)
    canvas.write("Paper Referee", (canvas.width - MARGIN, bottom + 36), replace(TINY, bold=True), "right")
    return canvas.picture()
