"""Verdicts and readings as plain text, the result first."""

import textwrap
from collections.abc import Iterable, Sequence

from referee.game.board import PLAYERS, Player
from referee.game.kinds import kind_of_shape
from referee.game.printed import PAPER_TITLES
from referee.game.rules import RULE_SETS
from referee.game.spot import SpotRuling
from referee.game.wording import counted, listed
from referee.photo.reading import Reading, SpotReading
from referee.report import words
from referee.report.advice import Wording, advised
from referee.report.analysis import Analysis
from referee.report.answers import option_for
from referee.report.failure import Failure

WIDTH = 100
NO_REMEDIES: Wording = {}


def verdict_text(
    analysis: Analysis, asked: Sequence[str] = (), width: int = WIDTH, wording: Wording = NO_REMEDIES
) -> str:
    """The verdict, with the story of each contested shot and of those asked for."""
    rulings, titles = analysis.judgement.rulings, analysis.players.titles
    contested = words.closest_calls_first(rulings)
    others = [ruling for ruling in rulings if ruling.shot.id in asked and not ruling.contested]
    contested_lines, other_lines = (
        [
            f"{r.shot.id} by {titles[r.shot.by]}: {words.shot_title(analysis, r)}. {words.shot_story(analysis, r)}"
            for r in group
        ]
        for group in (contested, others)
    )
    return _page(
        _opening(analysis),
        {
            **_question(analysis),
            "Shapes left": [f"{titles[player]}: {_shapes_left(analysis, player)}" for player in PLAYERS],
            "Shots": [f"{titles[player]}: {_shots_fired(analysis, player)}" for player in PLAYERS if rulings],
            "Contested shots": contested_lines,
            "Shots asked about": other_lines,
            "Changed by the players": [change.message for change in analysis.changes],
            "Warnings": [advised(warning, wording) for warning in analysis.warnings],
        },
        width,
    )


def verdict_brief(analysis: Analysis) -> str:
    """The lines that the verdict begins with, and then its question and its warnings, with no flag named."""
    question = analysis.judgement.question
    asked = [f"Question: {question.text}"] if question else []
    return _page([*_opening(analysis), *asked, *(f"Warning: {each.message}" for each in analysis.warnings)], {}, WIDTH)


def spot_text(
    spot: SpotReading, rulings: Sequence[SpotRuling], width: int = WIDTH, wording: Wording = NO_REMEDIES
) -> str:
    """The answer to "is this one in?"."""
    ruling = rulings[0]
    opening = [words.spot_headline(ruling), words.spot_story(spot.shape, ruling), words.spot_rule(spot.shape, ruling)]
    return _page(
        [*opening, *words.spot_dissent(rulings)], {"Warnings": [advised(d, wording) for d in spot.doubts]}, width
    )


def reading_text(reading: Reading, width: int = WIDTH, wording: Wording = NO_REMEDIES) -> str:
    """What was seen, with no rulings."""

    def at(point_mm: tuple[float, float]) -> str:
        return "{:.0f},{:.0f}".format(*reading.sheet_map.to_px(point_mm))

    size, fold, code = "{:.0f} x {:.0f} mm".format(*reading.size_mm), reading.fold, reading.code
    corners = " ".join(f"{x:.0f},{y:.0f}" for x, y in reading.corners_px or ())
    shapes = []
    for shape in reading.shapes:
        xs, ys = zip(*shape.outline_mm, strict=True)
        middle = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
        across = f"{max(xs) - min(xs):.0f} x {max(ys) - min(ys):.0f} mm{', crossed out' if shape.crossed_out else ''}"
        shapes.append(f"{shape.id}: {kind_of_shape(shape).name} at {at(middle)}, {across}")
    shots = [
        f"{s.id}: dot at {at(s.dot.centre_mm)}, {f'mark at {at(s.mark.centre_mm)}' if s.mark.seen else 'no mark seen'}"
        for s in reading.shots
    ]
    found = [
        counted(len(shapes), "shape"),
        counted(len(shots), "shot"),
        counted(len(reading.stray_blots), "stray blot"),
    ]
    opening = [
        f"Seen: {listed(found)}. Points are x,y in the photo's pixels.",
        f"Sheet: {size}, with corners at {corners}" if corners else f"Sheet: edges not found; about {size} in view",
        f"Fold: from {at(fold.start_mm)} to {at(fold.end_mm)}" if fold else "Fold: not found",
        f"Pens: {listed([f'{p} {pen.name}' for p, pen in sorted(reading.pens.items())])}" if reading.pens else None,
        f"Board's code: {RULE_SETS[code.rules].title}, on {PAPER_TITLES[code.paper]} paper" if code else None,
        reading.why_no_game and advised(Failure.of(reading.no_game()), wording),
    ]
    return _page(
        opening, {"Shapes": shapes, "Shots": shots, "Warnings": [advised(d, wording) for d in reading.doubts]}, width
    )


def _opening(analysis: Analysis) -> list[str | None]:
    return [
        words.headline(analysis),
        words.explanation(analysis),
        words.caveat(analysis),
        words.rule_applied(analysis.options.agreement),
    ]


def _question(analysis: Analysis) -> dict[str, list[str]]:
    if (question := analysis.judgement.question) is None:
        return {}
    asked = question.text
    if question.where_mm:
        x, y = analysis.reading.sheet_map.to_px(question.where_mm).mean(axis=0)
        asked += f" ({listed(question.ids)}, at {x:.0f},{y:.0f} in the photo)"
    answers = [f"{answer.label}: add {option_for(analysis, answer)}" for answer in question.answers]
    return {"A question for the players": [asked, *answers]}


def _shapes_left(analysis: Analysis, player: Player) -> str:
    judgement = analysis.judgement
    standing = [f"{judgement.kinds[shape.id].name} {shape.id}" for shape in judgement.state.standing(player)]
    count = f"{len(standing)} of {len(judgement.shapes(player))}"
    return f"{count} ({', '.join(standing)})" if standing else count


def _shots_fired(analysis: Analysis, player: Player) -> str:
    own = [ruling for ruling in analysis.judgement.rulings if ruling.shot.by == player]
    hits = [f"{ruling.shot.id} on {ruling.target}" for ruling in own if ruling.target]
    void = sum(ruling.call == "void" for ruling in own)
    parts = [counted(len(own), "shot"), counted(len(hits), "hit") + (f" ({', '.join(hits)})" if hits else "")]
    return ", ".join([*parts, f"{void} void"] if void else parts)


def _page(opening: Iterable[str | None], sections: dict[str, list[str]], width: int) -> str:
    def wrap(line: str, first: str, rest: str) -> str:
        return textwrap.fill(line, width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)

    blocks = [[wrap(line, "", "  ") for line in opening if line]]
    blocks += [[title, *(wrap(line, "  ", "    ") for line in lines)] for title, lines in sections.items() if lines]
    return "\n\n".join("\n".join(block) for block in blocks)
