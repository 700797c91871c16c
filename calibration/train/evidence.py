"""The examples that the weights are fitted to: all that the referee weighed on a rendered game, with the truth."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.marking import SAME_DOT_MM, MarkedGame, mark_game
from referee.game.evidence import Features, Hypothesis
from referee.photo import load_photo
from referee.photo.reading import NO_HINTS, Reading
from referee.photo.sheetmap import SheetMap
from referee.report.data import verdict_of
from referee.service.arguments import make_options
from referee.service.ruling import rule
from referee.vision.pipeline import Evidence, read
from referee.vision.shapes.pieces import Piece
from referee.vision.shots.candidates import ShotCandidate

ON_SHAPE_MM = 1.0  # a piece of a shape lies this near to its true outline, or within it
AS_READ = 0.95  # where the reading leaves so little doubt, a wrong outcome means that something was missed
MOST_OF_IT = 0.6


@dataclass(frozen=True)
class Example:
    """One hypothesis about one thing, the evidence on it, and whether it holds."""

    hypothesis: Hypothesis
    features: dict[str, float]
    holds: bool


@dataclass(frozen=True)
class Trial:
    """One game as the referee read it."""

    examples: list[Example]
    marked: MarkedGame
    spreads_mm: dict[str, tuple[bool, float]]  # by shot id: whether its mark was seen, and its spread


def _example(hypothesis: Hypothesis, features: Features, holds: object) -> Example:
    return Example(hypothesis, {name: float(value) for name, value in features.items()}, bool(holds))


def _true_shapes(truth: dict[str, Any], sheet_map: SheetMap) -> list[BaseGeometry]:
    outlines = (shapely.make_valid(shapely.Polygon(sheet_map.to_mm(shape["outline_px"]))) for shape in truth["shapes"])
    return [outline.buffer(ON_SHAPE_MM) for outline in outlines]


def _shape_of(part: BaseGeometry, shapes: list[BaseGeometry]) -> int | None:
    """The index of the true shape that most of this lies on."""
    band = part.buffer(0.2)
    shares = shapely.area(shapely.intersection(band, shapes)) / band.area
    return int(shares.argmax()) if shares.max(initial=0) > MOST_OF_IT else None


def _shape_examples(truth: dict[str, Any], reading: Reading, evidence: Evidence) -> Iterator[Example]:
    assert evidence.segmentation
    shapes = _true_shapes(truth, evidence.segmentation.sheet_map)
    groups: dict[Piece, set[Piece]] = {}
    for link in sorted(evidence.links, key=lambda link: float(link.features["gap"])):
        first, second = (_shape_of(piece.geometry, shapes) for piece in link.pieces)
        one, other = (groups.setdefault(piece, {piece}) for piece in link.pieces)
        false = [piece for piece, shape in zip(link.pieces, (first, second), strict=True) if shape is None]
        # Two parts that others have already joined need no link, and a stray line does no harm on a shape.
        if one is not other and len(false) < 2 and all(piece.is_space for piece in false):
            yield _example("part", link.features, first == second)
            if first == second:
                groups |= dict.fromkeys(one | other, one | other)
    if reading.fold:
        shapes, met = _true_shapes(truth, reading.sheet_map), set()
        for row, figure in enumerate(evidence.figures):  # the largest come first
            shape = _shape_of(figure.extent, shapes)
            features = {name: np.asarray(values)[row] for name, values in evidence.figure_features.items()}
            yield _example("shape", features, shape is not None and shape not in met)
            met.add(shape)


def _shot_examples(truth: dict[str, Any], reading: Reading, candidates: list[ShotCandidate]) -> Iterator[Example]:
    dots = reading.sheet_map.to_mm(np.reshape([shot["dot_px"] for shot in truth["shots"]], (-1, 2)))
    places = np.reshape([[place.prediction.centre_mm for place in each.places] for each in candidates], (-1, 2, 2))
    apart = np.linalg.norm(places[:, :, None] - dots, axis=3)
    own = np.reshape([gaps[each.side] for gaps, each in zip(apart, candidates, strict=True)], (len(places), len(dots)))
    found: dict[int, int] = {}
    for row, shot in sorted(np.argwhere(own < SAME_DOT_MM).tolist(), key=lambda at: own[*at] + at[0] / 50):
        if row not in found and shot not in found.values():
            found[row] = shot
    for row, candidate in enumerate(candidates):
        yield _example("shot", candidate.features["shot"], row in found)
        if row in found:
            yield _example("mark", candidate.features["mark"], truth["shots"][found[row]]["mark_seen"])
        by_a, by_b = apart[row].min(1, initial=np.inf) < SAME_DOT_MM / 2
        if by_a != by_b and not candidate.turned:  # each example comes mirrored too, so that neither half is favoured
            yield _example("shooter", candidate.features["shooter"], by_a)
            yield _example("shooter", {name: -value for name, value in candidate.features["shooter"].items()}, by_b)


def try_game(jpeg: bytes, truth: dict[str, Any]) -> Trial:
    """Read and rule one rendered game."""
    reading = read(load_photo(jpeg), evidence=(evidence := Evidence()))
    examples = list(_shape_examples(truth, reading, evidence))
    if reading.why_no_game:
        return Trial(examples, mark_game(truth, None), {})
    case = rule(reading, make_options(truth["rules"], {}, "mirror", False), NO_HINTS, None)
    marked = mark_game(truth, verdict_of(case))
    if "wrong fold" not in marked.faults:
        examples += _shot_examples(truth, reading, evidence.candidates)
    if case.judgement.p_as_read > AS_READ:
        examples.append(_example("outcome", case.judgement.evidence, marked.outcome_right))
    return Trial(examples, marked, {shot.id: (shot.mark.seen, shot.mark.spread_mm) for shot in reading.shots})
