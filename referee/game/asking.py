"""What each question is worth: how far its answer would narrow the likely games, by their Gini impurity."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

import numpy as np

from referee.common.arrays import Array
from referee.game import questions
from referee.game.board import PLAYERS, Board, Shape, Shot
from referee.game.likely import TINY, Beliefs, LikelyGames, with_shape_known, with_shot_known
from referee.game.questions import Code, Question
from referee.game.wording import Titles

LEAST_DOUBT = 0.005  # nothing surer is asked about
BY_COUNT = 0.5  # of its worth, since a number shows that a shape was misread and does not always mend that
CROWDED_MM = 3.5  # with another blot so near, "Yes, that is a shot" might be said of that one


@dataclass(frozen=True, eq=False)
class Topic:
    """Something that could be asked, and how much impurity its answer would take from the outcome and the score."""

    code: Code
    piece: Shape | Shot | None
    ask: Callable[[], Question]
    on_outcome: float
    on_score: float


Candidate: TypeAlias = tuple[Code, Shape | Shot | None, Callable[[], Question], list[Beliefs]]  # beliefs by answer


def topics(likely: LikelyGames, board: Board, shots: Sequence[Shot], titles: Titles) -> list[Topic]:
    """Every question that is open. `shots` are the first rows of the beliefs."""
    candidates = [*_on_rules(likely), *_on_shapes(likely), *_on_shots(likely, board, shots, titles)]
    found = []
    if candidates:
        masses = likely.given([beliefs for *_, answers in candidates for beliefs in answers])
        cuts = np.cumsum([len(answers) for *_, answers in candidates])[:-1]
        results, scores = np.split(masses.results.sum(1), cuts), np.split(masses.score.sum(1), cuts)
        found += [_topic(*each[:3], *masses) for each, *masses in zip(candidates, results, scores, strict=True)]
    return [*found, *_on_count(likely)]


def _topic(code: Code, piece: Shape | Shot | None, ask: Callable[[], Question], results: Array, score: Array) -> Topic:
    """Each row of the masses is one answer's."""

    def purity(masses: Array) -> float:
        return float(((masses**2).sum(1) / (masses.sum(1) + TINY)).sum() / (masses.sum() + TINY))

    scores = np.c_[score, results.sum(1) - score]
    return Topic(code, piece, ask, *(purity(each) - purity(each.sum(0, keepdims=True)) for each in (results, scores)))


def _is_open(chance: float) -> bool:
    return LEAST_DOUBT < chance < 1 - LEAST_DOUBT


def _on_rules(likely: LikelyGames) -> Iterator[Candidate]:
    if len(chances := likely.beliefs.rules) > 1:
        answers = [replace(likely.beliefs, rules=known) for known in np.diag(chances)]
        yield "which-rules", None, questions.which_rules, answers


def _on_count(likely: LikelyGames) -> Iterator[Topic]:
    drawn = [sum(shape.owner == player for shape in likely.state.shapes) for player in PLAYERS]
    if drawn[0] != drawn[1] and all(drawn) and likely.shapes_each is None and not likely.unequal:
        results = likely.by_counts(drawn)
        ask = partial(questions.how_many, *drawn[:: 1 if results[0].sum() >= results[1].sum() else -1])
        topic = _topic("how-many", None, ask, results, np.array([0, 0, likely.p_score]))
        yield replace(topic, on_outcome=topic.on_outcome * BY_COUNT, on_score=topic.on_score * BY_COUNT)


def _on_shapes(likely: LikelyGames) -> Iterator[Candidate]:
    listed = {shape.id: shape for shape in likely.state.shapes}
    for column, shape in enumerate(likely.shapes):
        if _is_open(shape.p_real):
            whole = listed.get(shape.part_of or "")
            answers = [with_shape_known(likely.beliefs, column, is_real=each) for each in (True, False)]
            yield "one-shape" if whole else "is-shape", shape, partial(questions.is_shape, shape, whole), answers


def _on_shots(likely: LikelyGames, board: Board, shots: Sequence[Shot], titles: Titles) -> Iterator[Candidate]:
    beliefs, listed = likely.beliefs, {shape.id: shape for shape in board.shapes}
    figures = [listed.get(shape.id) or listed.get(shape.part_of or "") for shape in likely.shapes]
    owners = np.array([shape.owner for shape in likely.shapes], "U1")
    blots = [(shot.id, blot.centre_mm) for shot in board.shots for blot in (shot.dot, shot.mark) if blot.seen]
    for row, shot in enumerate(shots):
        is_listed = shot in board.shots
        hits, fired, known = beliefs.hits[:, row], beliefs.fired[row], partial(with_shot_known, beliefs, row)
        side, ahead = PLAYERS.index(shot.by), owners != shot.by
        fires = np.eye(2)[[side, 1 - side]]
        nothing = known(1 - fired.sum(), 0 * hits, 0 * fired)
        is_alone = all(name == shot.id or math.dist(at, shot.dot.centre_mm) > CROWDED_MM for name, at in blots)
        may_be_turned = hits[:, ~ahead].sum(1).max() > 2 * LEAST_DOUBT and shot.mark.seen and is_listed
        if may_be_turned:
            ways = zip(fired[[side, 1 - side]], (ahead, ~ahead), fires, strict=True)
            answers = [known(chance, hits * targets / (chance + TINY), by) for chance, targets, by in ways]
            yield "who-fired", shot, partial(questions.who_fired, shot, titles), [*answers, nothing]
            continue
        if _is_open(chance := fired.sum()) and is_alone:
            yield "is-shot", shot, partial(questions.is_shot, shot), [known(chance, hits / chance, fires[0]), nothing]
        aimed = ahead & np.array([figure is not None for figure in figures], bool)
        p_hit = min(float((hits[0] * aimed).sum()), 1)
        if (shot.mark.seen or is_listed) and _is_open(p_hit) and (target := figures[(hits[0] * aimed).argmax()]):
            hit, miss = hits.copy(), hits.copy()  # it is asked by the likeliest rules, and tells little of the others
            hit[0], miss[0] = np.where(aimed, hits[0] / p_hit, hits[0]), hits[0] * ~aimed
            ask = partial(questions.is_in, shot, target, likely.state.agreement.rules, titles)
            yield "is-in", shot, ask, [known(p_hit, hit, fires[0]), known(1 - p_hit, miss, fired)]
