"""The examples for the hypotheses about a whole game: which rules it follows, and what its reading missed outright."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from calibration.marking import SAME_DOT_MM
from calibration.train.evidence import Example, Trial, example
from referee.game.board import PLAYERS
from referee.game.corrections import Corrections
from referee.game.hearing import Hearing
from referee.game.omissions import Omissions
from referee.game.rules import FOLDSHOT, RULE_SETS, Agreement
from referee.game.ruling import Aims
from referee.game.which_rules import rules_evidence
from referee.vision.tracing import point

SPARED = 0.9  # where the known shots leave a shape so likely to stand, a hit on it is one that was missed
SAME_FIGURE = 0.3  # the least overlap of two hulls, over their union


def omission_examples(trial: Trial) -> Iterator[Example]:
    """Those of `foldshot`, `lost_hit`, `lost_shape` and `lost_shot`."""
    if trial.marked.verdict is None or "wrong fold" in trial.marked.faults:
        return
    truth = trial.marked.truth
    hearing = Hearing.of(trial.reading.board(), Agreement(RULE_SETS[truth["rules"]]), Corrections())
    board, (likely, _), omissions = hearing.board, hearing.likely(), Omissions(hearing.board, hearing.state)
    if not trial.reading.code:
        aims, agreement = Aims(board, board.shots), replace(hearing.state.agreement, rules_from="sheet")
        yield example(
            "foldshot", rules_evidence(board, hearing.kinds, aims, agreement), truth["rules"] == FOLDSHOT.name
        )

    true = [shapely.MultiPoint(trial.reading.sheet_map.to_mm(s["outline_px"])).convex_hull for s in truth["shapes"]]
    found = np.array([shapely.MultiPoint(shape.outline_mm).convex_hull for shape in likely.shapes])[:, None]
    overlaps = shapely.area(shapely.intersection(found, true)) / shapely.area(shapely.union(found, true))
    taken = {shot["nearest"] for shot in truth["shots"] if shot["ruling"] == "hit"}
    for shape, own, spared in zip(board.shapes, overlaps, (1 - likely.beliefs.hits[0]).prod(0), strict=False):
        # That a game is likelier over than one hit short is weighed apart, so it must not be learnt here too.
        is_last = hearing.state.outcome.state == "in-progress" and len(hearing.state.standing(shape.owner)) == 1
        if spared > SPARED and own.max() > SAME_FIGURE and not is_last:
            yield example("lost_hit", omissions.of_hit(shape), truth["shapes"][own.argmax()]["id"] in taken)
    known = {own.argmax() for own in overlaps if own.max() > SAME_FIGURE / 3}
    lost = {
        board.fold.half((hull.centroid.x, hull.centroid.y)) for index, hull in enumerate(true) if index not in known
    }
    yield from (example("lost_shape", omissions.of_side(player), player in lost) for player in PLAYERS)
    dots = [shot.dot.centre_mm for shot in board.shots + board.maybe_shots]
    true_dots = (point(trial.reading.sheet_map.to_mm(shot["dot_px"])) for shot in truth["shots"])
    lost = {board.fold.half(at) for at in true_dots if all(math.dist(at, dot) > SAME_DOT_MM for dot in dots)}
    yield from (example("lost_shot", omissions.of_side(player), player in lost) for player in PLAYERS)
