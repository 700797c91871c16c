"""Which game the players learned, where nobody said: the sheet is the evidence."""

import math
from collections.abc import Mapping
from dataclasses import replace

from referee.game.board import Board
from referee.game.evidence import expit, log_odds
from referee.game.kinds import FIGURE, Kind
from referee.game.rules import FOLD_TO_FIRE, FOLDSHOT, Agreement
from referee.game.ruling import Aims
from referee.game.setup import is_tilted, unlike_the_rest
from referee.game.state import GameState

UNLIKELY = 0.01  # a rule set with less chance than this is forgotten


def rules_evidence(board: Board, kinds: Mapping[str, Kind], aims: Aims, agreement: Agreement) -> dict[str, float]:
    """The features of the hypothesis `foldshot`. Unseen marks count for nothing, so they tell no landing."""
    loose, strict = (
        GameState(board.shapes, aims.effects(each)[: len(board.shots)], each)
        for each in (replace(agreement, rules=rules, unseen="miss") for rules in (FOLD_TO_FIRE, FOLDSHOT))
    )
    grazed = {one.target for one, other in zip(loose.effects, strict.effects, strict=True) if one != other}
    left_grazed = [shape for shape in board.shapes if shape.id in grazed - strict.taken]
    unlike = len(unlike_the_rest(board, kinds)) / max(len(board.shapes), 1)
    figures = sum(kind == FIGURE for kind in kinds.values()) / max(len(board.shapes), 1)
    return {
        "one_pen": board.pens == 1,
        "two_pens": board.pens == 2,
        "unlike_shapes": math.sqrt(unlike),
        "figures": figures,
        "one_pen_and_alike": (board.pens == 1) * (1 - figures) * max(0, 1 - 3 * unlike),
        "tilted": is_tilted(board),
        "grazed_and_hit_again": math.log1p(len(grazed & strict.taken)),
        "grazed_and_crossed": math.log1p(sum(shape.p_crossed for shape in left_grazed)),
        "ends_on_a_graze": loose.outcome.state == "won" and strict.outcome.reason == "both-standing",
        "played_on": loose.outcome.reason == "both-out",
    }


def likely_rules(board: Board, kinds: Mapping[str, Kind], aims: Aims, agreement: Agreement) -> dict[Agreement, float]:
    """The agreements that may hold and the chance of each, the likeliest first. The digital game is not for paper."""
    if agreement.rules_from != "sheet":
        return {agreement: 1.0}
    chance = float(expit(log_odds("foldshot", rules_evidence(board, kinds, aims, agreement))))
    ranked = sorted([(FOLD_TO_FIRE, 1 - chance), (FOLDSHOT, chance)], key=lambda pair: -pair[1])
    if ranked[1][1] < UNLIKELY:
        ranked = [(ranked[0][0], 1.0)]
    return {replace(agreement, rules=rules): chance for rules, chance in ranked}
