"""Verdicts and readings as plain text, the result first."""

import textwrap
from collections.abc import Iterable, Sequence

from referee.game.board import PLAYERS, Player
from referee.game.kinds import kind_of_shape
from referee.game.printed import PAPER_TITLES
from referee.game.questions import Question
from referee.game.rules import RULE_SETS
from referee.game.ruling import Ruling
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
    analysis: Analysis,
    asked: Sequence[str] = (),
    width: int = WIDTH,
    wording: Wording = NO_REMEDIES,
    *,
    details: bool = False,
) -> str:
    """The result and the question, and the story of each shot that was asked for. `details` adds all the rest."""
    rulings, titles = analysis.judgement.rulings, analysis.players.titles

    def stories(group: Iterable[Ruling]) -> list[str]:
        return [
            f"{r.shot.id} by {titles[r.shot.by]}: {words.shot_title(analysis, r)}. {words.shot_story(analysis, r)}"
            for r in group
        ]

    sections = _question(analysis, analysis.judgement.question, "A question for the players", wording)
    if details:
        sections = sections or _question(analysis, analysis.judgement.score_question, "To settle the score", wording)
        sections |= {
            "Shapes left": [f"{titles[player]}: {_shapes_left(analysis, player)}" for player in PLAYERS],
            "Shots": [f"{titles[player]}: {_shots_fired(analysis, player)}" for player in PLAYERS if rulings],
            "Contested shots": stories(words.closest_calls_first(rulings)),
        }
    warnings = analysis.warnings if details else words.first_warnings(analysis)
    sections |= {
        "Shots asked about": stories(r for r in rulings if r.shot.id in asked and not (details and r.contested)),
        "Changed by the players": [change.message for change in analysis.changes],
        "Warnings": [advised(warning, wording) for warning in warnings],
    }
    return _page(_opening(analysis), sections, width)


def verdict_brief(analysis: Analysis) -> str:
    """The lines that the verdict begins with, and then its question and its warnings, with no flag named."""
    question = analysis.judgement.question
    asked = [f"Question: {question.text}"] if question else []
    warnings = (f"Warning: {each.message}" for each in words.first_warnings(analysis))
    return _page([*_opening(analysis), *asked, *warnings], {}, WIDTH)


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
        words.rule_applied(analysis.options.agreement),
        words.caveat(analysis),
    ]


def _question(analysis: Analysis, question: Question | None, title: str, wording: Wording) -> dict[str, list[str]]:
    if question is None:
        return {}
    lines = [question.text]
    if question.where_mm:
        x, y = analysis.reading.sheet_map.to_px(question.where_mm).mean(axis=0)
        lines[0] += f" It is at {x:.0f},{y:.0f} in the photo."
    if ruled := words.ruled_so(analysis):
        lines.append(f"{ruled} {wording.get('closer', '')}".strip())
    return {title: [*lines, *(f"{answer.label}: add {option_for(analysis, answer)}" for answer in question.answers)]}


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
