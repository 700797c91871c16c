"""All that the page draws and says about a game, so that it needs no rules of its own. Lengths are millimetres."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from referee.game.board import PLAYERS, Blot, Doubt, Player, Shape
from referee.game.figures import silhouette
from referee.game.judgement import UNEXPLAINED_INK
from referee.game.questions import RING_MM
from referee.game.ruling import Ruling, hit_is_in_doubt
from referee.game.wording import counted
from referee.game.zones import no_play_zones
from referee.photo.reading import SpotReading
from referee.report import words
from referee.report.analysis import Analysis
from referee.report.failure import Failure
from referee.service.arguments import MOST_SHAPES
from referee.service.games import NOT_SEEN_AGAIN, RuledGame, headline
from referee.storage.log import Step
from referee.web.evidence import CloseUp, evidence_of, is_void, shot_evidence
from referee.web.question import question_dict
from referee.web.wording import for_page

WHICH_MARK = "Tap the mark in question."
SKETCH_MM = 0.08  # an outline on the whole sheet may stray this far, which no screen shows


def page_dict(ruled: RuledGame) -> dict[str, Any]:
    """The `page` of a game's JSON."""
    observation = ruled.game.step.observation
    reading, fold = observation.reading, observation.reading.fold
    fold_px = observation.pointers.fold_px or (fold and _rounded(reading.sheet_map.to_px([fold.start_mm, fold.end_mm])))
    agreement = ruled.analysis.options.agreement if ruled.analysis else ruled.game.settings.agreement
    common = {
        "headline": headline(ruled),
        "rule": words.rule_applied(agreement),
        "rules": agreement.rules.title,
        "rules_are_inferred": ruled.game.settings.rules_from == "sheet",
        "sight": observation.id,
        "photo": observation.photo.name,
        "aside": next((for_page(doubt) for doubt in reading.doubts if doubt.code == "further-pages"), None),
        "has_earlier_game": observation.earlier is not None,
        "marks_px": _rounded(observation.marks_px),
        "corners_px": reading.corners_px and _rounded(reading.corners_px),
        "fold_px": fold_px,
    }
    if ruled.analysis:
        return common | _game(ruled, ruled.analysis)
    if ruled.spot:
        return common | _spot(ruled, ruled.spot)
    why = for_page(Failure.of(reading.no_game()))
    explanation = WHICH_MARK if observation.marks_px else why
    return common | {"kind": "no-game", "explanation": explanation, "why": why}


def _game(ruled: RuledGame, analysis: Analysis) -> dict[str, Any]:
    judgement, board = analysis.judgement, analysis.judgement.board
    return {
        "kind": "game",
        "explanation": words.explanation(analysis),
        "caveat": words.caveat(analysis),
        "question": question_dict(analysis),
        "shapes_each": board.shapes_each,
        "most_shapes": MOST_SHAPES,
        "ordered": analysis.ordered,
        "size": _rounded(analysis.reading.size_mm),
        "fold": _rounded([board.fold.start_mm, board.fold.end_mm]),
        "zones": [_rounded(zone) for zone in no_play_zones(board.area_mm, board.fold)],
        "players": [_player(analysis, player) for player in PLAYERS],
        "shapes": [_shape(analysis, shape) for shape in board.shapes],
        "shots": [_shot(analysis, ruling) for ruling in judgement.rulings],
        "contested": [ruling.shot.id for ruling in words.closest_calls_first(judgement.rulings)],
        "final": judgement.final,
        "pending": [
            {"id": each.id, "by": each.by, "dot": _rounded(each.dot.centre_mm), "is_known": each.is_known}
            for each in judgement.pending
        ],
        "warnings": [_warning(ruled.game.step, doubt) for doubt in analysis.warnings],
        "changes": [notice.message for notice in analysis.changes],
    }


def _spot(ruled: RuledGame, spot: SpotReading) -> dict[str, Any]:
    ruling = ruled.spot_rulings[0]
    return {
        "kind": "spot",
        "explanation": words.spot_story(spot.shape, ruling),
        "call": ruling.call,
        "contested": bool(ruling.contested),
        "margin": words.margin_words(ruling.margin_mm),
        "evidence": _evidence(evidence_of(spot.mark, spot.shape, ruling.rules)),
        "warnings": [*words.spot_dissent(ruled.spot_rulings), *(for_page(doubt) for doubt in spot.doubts)],
    }


def _warning(step: Step, doubt: Doubt) -> dict[str, Any]:
    """With the places that it is about, and the lost pieces that people can drop."""
    observation = step.observation
    places = {"": doubt.where_mm} if doubt.where_mm else {}
    lost = doubt.ids if doubt.code == NOT_SEEN_AGAIN else ()
    places |= {shape.id: shape.outline_mm for shape in observation.absent.shapes if shape.id in lost}
    places |= {s.id: Blot.disc(s.dot.centre_mm, RING_MM).edge_mm for s in observation.absent.shots if s.id in lost}
    return {
        "message": for_page(doubt),
        "unsettles": bool(doubt.unsettles) and doubt.code != UNEXPLAINED_INK,  # such ink is asked about instead
        "is_detail": doubt.code == UNEXPLAINED_INK,
        "places": [{"label": label, "ring": _rounded(ring)} for label, ring in places.items()],
        "lost": list(lost),
    }


def _player(analysis: Analysis, player: Player) -> dict[str, Any]:
    judgement, pens = analysis.judgement, analysis.reading.pens
    calls = [ruling.call for ruling in judgement.rulings if ruling.shot.by == player]
    return {
        "id": player,
        "title": analysis.players.titles[player],
        "place": analysis.players.places[player],
        "pen": pens[player].name if player in pens else None,
        "colour": "#{:02x}{:02x}{:02x}".format(*map(int, pens[player].rgb)) if player in pens else None,
        "won": judgement.outcome.winner == player,
        "left": f"{len(judgement.state.standing(player))} of {counted(len(judgement.shapes(player)), 'shape')} left",
        "tally": f"{counted(calls.count('hit'), 'hit')} from {counted(len(calls), 'shot')}"
        if calls
        else "No shots yet",
    }


def _shape(analysis: Analysis, shape: Shape) -> dict[str, Any]:
    return {
        "id": shape.id,
        "owner": shape.owner,
        "kind": analysis.judgement.kinds[shape.id].name,
        "taken": shape.id in analysis.judgement.state.taken,
        "rings": _rings(silhouette(shape).simplify(SKETCH_MM)),
    }


def _shot(analysis: Analysis, ruling: Ruling) -> dict[str, Any]:
    shot, void = ruling.shot, is_void(ruling)
    return {
        "id": shot.id,
        "by": shot.by,
        "call": ruling.call,
        "contested": ruling.contested,
        "decisive": ruling.could_change_outcome,
        "stake": words.stake(analysis, ruling).capitalize(),
        "overruled": ruling.overruled is not None,
        "dot": _rounded(shot.dot.centre_mm),
        "mark": None if void else _rounded(shot.mark.centre_mm),
        "title": words.shot_title(analysis, ruling),
        "story": words.shot_story(analysis, ruling),
        "plainly": words.plain_story(analysis, ruling),
        "margin": None if void or ruling.margin_mm is None else words.margin_words(ruling.margin_mm),
        "doubt": _doubt(ruling),
        "p_hit": round(float(ruling.p_hit), 3) if hit_is_in_doubt(ruling.p_hit) else None,
        "closer": any(shot.id in view.shot_ids for view in analysis.reading.closer),
        "evidence": _evidence(shot_evidence(analysis, ruling)),
    }


def _doubt(ruling: Ruling) -> str | None:
    """A contested shot's story tells its doubt. This is for the others."""
    return None if ruling.contested or ruling.overruled else "The photo leaves no real doubt."


def _evidence(evidence: CloseUp) -> dict[str, Any]:
    window = evidence.window
    (x, y), span = window.origin_mm, window.size[0] / window.px_per_mm
    around = shapely.box(x - span, y - span, x + 2 * span, y + 2 * span)
    return {
        "box": _rounded([x, y, span, span]),
        "edge": _rounded(evidence.blot.edge_mm),
        "seen": bool(evidence.blot.seen),
        "inside": _rings(evidence.inside & around) if evidence.inside else [],
        "gauge": evidence.gauge_mm and _rounded(evidence.gauge_mm),
    }


def _rings(region: BaseGeometry) -> list[Any]:
    return [_rounded(shapely.get_coordinates(ring)) for ring in shapely.get_rings(shapely.get_parts(region))]


def _rounded(numbers: ArrayLike) -> Any:
    return np.round(np.asarray(numbers, float), 3).tolist()
