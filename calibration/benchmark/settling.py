"""How an argument ends: the referee gets a photo and no option, and each of its questions gets the true answer."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import shapely

from calibration.benchmark.tables import share
from calibration.marking import SAME_MARK_MM, mark_game
from referee.common.errors import RefereeError
from referee.game.board import PLAYERS
from referee.game.corrections import Corrections, Drop
from referee.game.options import GameOptions
from referee.game.questions import Answer, Question
from referee.game.rules import FOLD_TO_FIRE, Agreement
from referee.photo.reading import Hints, Reading
from referee.report.analysis import Analysis
from referee.report.answers import mark_px
from referee.report.data import verdict_of
from referee.service.arguments import make_options
from referee.service.ruling import rule

NO_OPTION = make_options(None, unseen="ask").agreement
MOST_ANSWERS = 2
CLOSE_MM = 0.35  # a photo alone cannot settle a narrower margin
GRAZE_MM = 2.5  # a Foldshot miss by less may be a hit in the other game
SAME_FIGURE = 0.25  # the least overlap of a ring and a shape's hull, over their union


@dataclass(frozen=True)
class Argument:
    """Whether the outcome was right, and whether it was called certain: at first, and after each answer."""

    right: tuple[bool, ...]
    certain: tuple[bool, ...]
    chances: tuple[float, ...]
    asked: tuple[str, ...]  # the code of each question, with the last even if it was not answered
    is_clear: bool

    @property
    def is_settled(self) -> bool:
        return self.right[-1] and self.certain[-1]

    @property
    def is_sure_and_wrong(self) -> bool:
        return any(certain and not right for right, certain in zip(self.right, self.certain, strict=True))


def settling_figures(arguments: list[Argument]) -> dict[str, str]:
    """How these arguments ended, by each figure's name."""
    return {
        "Settled within two answers": share(each.is_settled for each in arguments),
        "Clear games settled at once": share(each.is_settled and not each.asked for each in arguments if each.is_clear),
        "Right after two answers": share(each.right[-1] for each in arguments),
        "Wrong and certain": str(sum(each.is_sure_and_wrong for each in arguments)),
        "Spoilt by a true answer": str(sum(any(each.right) and not each.right[-1] for each in arguments)),
    }


def is_clear(truth: dict[str, Any]) -> bool:
    """Whether no one close call or unseen mark decides a game, nor which rules it was played by."""
    shots = truth["shots"]

    def sides_standing(hits: list[bool]) -> set[str]:
        taken = {shot["nearest"] for shot, hit in zip(shots, hits, strict=True) if hit}
        return {shape["owner"] for shape in truth["shapes"] if shape["id"] not in taken}

    hits = [shot["ruling"] == "hit" for shot in shots]
    fired = [(index, shot) for index, shot in enumerate(shots) if shot["ruling"] != "void"]
    close = [index for index, shot in fired if abs(shot["margin_mm"]) < CLOSE_MM or not shot["mark_seen"]]
    rivals = [[hit != (index == flipped) for index, hit in enumerate(hits)] for flipped in close]
    if truth["rules"] != FOLD_TO_FIRE.name:
        rivals.append([shot["ruling"] != "void" and shot["margin_mm"] > -GRAZE_MM for shot in shots])
    return all(sides_standing(rival) == sides_standing(hits) for rival in rivals)


def true_answer(truth: dict[str, Any], analysis: Analysis, question: Question) -> Answer | None:
    """What honest players would say, or None if no answer on offer is true."""
    to_mm, answers = analysis.reading.sheet_map.to_mm, question.answers
    ring = shapely.Polygon(question.where_mm or ())
    hulls = [shapely.MultiPoint(to_mm(shape["outline_px"])).convex_hull for shape in truth["shapes"]]

    def shot_at(end: str) -> dict[str, Any]:
        gaps = [(math.dist(to_mm(shot[end]), ring.centroid.coords[0]), shot) for shot in truth["shots"] if shot[end]]
        gap, shot = min(gaps, key=lambda pair: pair[0], default=(math.inf, {}))
        return dict(shot) if gap < SAME_MARK_MM else {}

    match question.code:
        case "is-in":
            return answers[0 if shot_at("mark_px").get("ruling") == "hit" else 1]
        case "is-shot" | "was-folded":
            return answers[not shot_at("dot_px")]
        case "who-fired":
            return answers[0 if shot_at("dot_px") else 1 if shot_at("mark_px") else 2]
        case "is-shape":
            return answers[all((hull & ring).area < SAME_FIGURE * (hull | ring).area for hull in hulls)]
        case "one-shape":
            return answers[len([hull for hull in hulls if (hull & ring).area > hull.area / 2]) != 1]
        case "how-many":
            return Answer("", count=len(hulls) // 2)
        case "which-rules":
            return answers[bool(truth["rules"] != FOLD_TO_FIRE.name)]
    beaten = [hull for hull, s in zip(hulls, truth["shapes"], strict=True) if s["owner"] != truth["outcome"]["winner"]]
    loser = analysis.judgement.board.fold.half((beaten[0].centroid.x, beaten[0].centroid.y))
    return answers[1 - PLAYERS.index(loser)] if truth["outcome"]["winner"] else None


def argue(
    reading: Reading, read_again: Callable[[Hints], Reading], truth: dict[str, Any], agreement: Agreement = NO_OPTION
) -> Argument:
    """Rule, and answer questions until there is none or the players' patience ends."""
    said, hints = Corrections(), Hints()
    steps, asked = [], []
    while True:
        try:
            analysis = rule(reading, GameOptions(agreement, {}, said), hints)
        except RefereeError:
            steps.append((False, False, 0.0))
            break
        verdict, question = verdict_of(analysis), analysis.judgement.question
        steps.append((mark_game(truth, verdict).outcome_right, verdict.outcome.certain, verdict.outcome.p_right))
        asked += [question.code] if question else []
        if len(steps) > MOST_ANSWERS or not question or not (answer := true_answer(truth, analysis, question)):
            break
        if answer.command:
            said = answer.command.after(said)
            continue
        if answer.swap:
            said = Drop(answer.swap).after(said)
            hints = replace(hints, dots_px=(*hints.dots_px, mark_px(analysis, answer.swap)))
        reading = read_again(hints := replace(hints, shapes_each=answer.count or hints.shapes_each))
    right, certain, chances = zip(*steps, strict=True)
    return Argument(right, certain, chances, tuple(asked), is_clear(truth))
