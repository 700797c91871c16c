"""The cards beside the sheet: each player's score, each enlarged shot, and notes."""

from collections.abc import Sequence
from dataclasses import replace

import shapely

from referee.game.board import Player, Shape
from referee.game.figures import silhouette
from referee.game.questions import Question
from referee.game.ruling import Ruling
from referee.game.wording import counted
from referee.photo import Photo
from referee.report import words
from referee.report.analysis import Analysis
from referee.report.picture.canvas import Canvas
from referee.report.picture.enlarged import draw_enlarged, question_window
from referee.report.picture.lettering import shortened, width_of, wrapped
from referee.report.picture.paper import flat_paper
from referee.report.picture.style import (
    BODY,
    COLUMN,
    FAINT,
    INK,
    MUTED,
    NAME,
    PADDING,
    PALE_AMBER,
    SMALL,
    TAG,
    TEAL,
    TINY,
    TITLE,
    WHITE,
)
from referee.report.picture.symbols import Tag, draw_possible

INNER = COLUMN - 2 * PADDING
ICON, ICONS_A_ROW = 46, 7
SHAPE_ROW, CHIP_ROW = 88, 38
MOST_CHIPS = 30  # of one player's shots; with more, the plain misses are only counted


def player_card(analysis: Analysis, player: Player, *, details: bool = True) -> Canvas:
    """A player's name and their shapes standing and taken. `details` adds ids and each shot."""
    judgement, pen = analysis.judgement, analysis.reading.pens.get(player)
    shapes, taken = judgement.shapes(player), judgement.state.taken
    fired = [ruling for ruling in judgement.rulings if ruling.shot.by == player]
    shown = [r for r in fired if len(fired) <= MOST_CHIPS or r.call != "miss" or r.contested or r.overruled]
    tags = [Tag.of(ruling, boxed=True) for ruling in shown]
    chips = _in_rows(tags + ([Tag(f"and {len(fired) - len(shown)} more", SMALL)] if len(shown) < len(fired) else []))
    chips, row_height = (chips, SHAPE_ROW) if details else ([], ICON + 20)
    shapes_top = 150
    shots_top = shapes_top + row_height * -(-len(shapes) // ICONS_A_ROW) + 4
    canvas = Canvas(COLUMN, shots_top + 44 + CHIP_ROW * len(chips) + PADDING - 8)

    badge = Tag("WINNER" if judgement.final else "WINNER ?", replace(TAG, colour=WHITE), TEAL)
    won = judgement.outcome.winner == player
    if won:
        badge.draw(canvas, (COLUMN - PADDING - badge.size[0] / 2, 50))
    canvas.fill(shapely.Point(PADDING + 12, 50).buffer(12), pen.rgb if pen else FAINT)
    name = shortened(analysis.players.titles[player], NAME, INNER - 38 - won * (badge.size[0] + 12))
    canvas.write(name, (PADDING + 38, 50), NAME)
    about = [f"Player {player}", f"{analysis.players.places[player]} half"]
    if pen and pen.name != analysis.players.names[player]:
        about.append(pen.name)
    canvas.write(" · ".join(about), (PADDING + 38, 88), SMALL)

    left = f"{len(judgement.state.standing(player))} of {counted(len(shapes), 'shape')} left"
    canvas.write(left, (PADDING, shapes_top - 16), replace(BODY, bold=True))
    for index, shape in enumerate(shapes):
        row, column = divmod(index, ICONS_A_ROW)
        x = PADDING + ICON / 2 + 2 + column * (INNER - ICON - 4) / (ICONS_A_ROW - 1)
        _draw_icon(canvas, shape, (x, y := shapes_top + row * row_height + 33), taken=shape.id in taken)
        if details:
            style = TINY if shape.id in taken else replace(TINY, bold=True, colour=TEAL)
            canvas.write(shape.id, (x, y + ICON / 2 + 16), style, "centre")

    hits = sum(ruling.call == "hit" for ruling in fired)
    tally = f"{counted(hits, 'hit')} from {counted(len(fired), 'shot')}" if fired else "No shots yet"
    canvas.write(tally, (PADDING, shots_top + 20), replace(BODY, bold=True))
    for row, line in enumerate(chips):
        for tag, x in line:
            tag.draw(canvas, (PADDING + x, shots_top + 44 + CHIP_ROW * (row + 0.5)))
    return canvas


def question_card(photo: Photo, analysis: Analysis, question: Question) -> Canvas:
    """The question, with its place enlarged, and the referee's own ruling if it is about a close call."""
    ruling = next((r for r in analysis.judgement.rulings if r.shot.id in question.ids), None)
    view = None
    if ruling and question.code == "is-in":
        view = draw_enlarged(*analysis.close_up(photo, ruling), analysis.options.agreement.rules, INNER)
    elif question.where_mm:
        window = question_window(question.where_mm, INNER)
        view = flat_paper(photo, analysis.reading.sheet_map, window, enlarged=True)
        draw_possible(view, window.region([question.where_mm]))
    story = words.ruled_so(analysis) or " · ".join(answer.label for answer in question.answers)
    view_top = PADDING + TITLE.line * len(wrapped(question.text, TITLE, INNER)) + 14
    story_top = view_top + (view.height + 12 if view else 0)
    canvas = Canvas(COLUMN, story_top + BODY.line * len(wrapped(story, BODY, INNER)) + PADDING - 4, PALE_AMBER)
    canvas.paragraph(question.text, (PADDING, PADDING), TITLE, INNER)
    if view:
        canvas.place(view, (PADDING, view_top))
    canvas.paragraph(story, (PADDING, story_top), BODY, INNER)
    return canvas


def shot_card(photo: Photo, analysis: Analysis, ruling: Ruling, *, details: bool = True) -> Canvas:
    """One shot enlarged, from a closer photo if one shows it, with its story."""
    story = words.shot_story(analysis, ruling) if details else f"{words.plain_story(analysis, ruling)}."
    views = draw_enlarged(*analysis.close_up(photo, ruling), analysis.options.agreement.rules, INNER)

    story_top = 80 + views.height + 8
    canvas = Canvas(COLUMN, story_top + BODY.line * len(wrapped(story, BODY, INNER)) + PADDING - 4)
    if details:
        tag = Tag.of(ruling, boxed=True)
        tag.draw(canvas, (PADDING + tag.size[0] / 2, 44))
        canvas.write(words.shot_title(analysis, ruling), (PADDING + tag.size[0] + 14, 44), TITLE)
    else:
        canvas.write("This could change the result", (PADDING, 44), TITLE)
    canvas.place(views, (PADDING, 80))
    canvas.paragraph(story, (PADDING, story_top), BODY, INNER)
    return canvas


def notes_card(title: str, notes: Sequence[str], width: int = COLUMN) -> Canvas:
    """A numbered list."""
    indent = round(width_of(f"{len(notes)}.", BODY)) + 14
    room = width - 2 * PADDING - indent
    canvas = Canvas(width, 88 + sum(BODY.line * len(wrapped(note, BODY, room)) + 10 for note in notes))
    canvas.write(title, (PADDING, 44), TITLE)
    y = 74
    for number, note in enumerate(notes, 1):
        canvas.write(f"{number}.", (PADDING, y + BODY.line / 2), replace(BODY, colour=MUTED))
        y = canvas.paragraph(note, (PADDING + indent, y), BODY, room) + 10
    return canvas


def _in_rows(tags: Sequence[Tag]) -> list[list[tuple[Tag, float]]]:
    """Each tag with the x of its centre."""
    rows: list[list[tuple[Tag, float]]] = []
    x = float(INNER)
    for tag in tags:
        if x + tag.size[0] > INNER:
            rows.append([])
            x = 0
        rows[-1].append((tag, x + tag.size[0] / 2))
        x += tag.size[0] + 8
    return rows


def _draw_icon(canvas: Canvas, shape: Shape, centre: tuple[float, float], *, taken: bool) -> None:
    region = silhouette(shape)
    low, high = shapely.bounds(region).reshape(2, 2)
    scale = ICON / max(*(high - low), 1e-6)
    icon = shapely.transform(region, lambda points: (points - (low + high) / 2) * scale + centre)
    if taken:
        canvas.fill(icon, INK, 0.3, hatch=8)
        canvas.stroke(icon, FAINT, 2)
    else:
        canvas.fill(icon, TEAL)
