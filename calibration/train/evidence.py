"""The examples that the weights are fitted to: all that the referee weighed on a rendered game, with the truth."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.marking import SAME_DOT_MM, MarkedGame, mark_game
from calibration.trials import ruled
from referee.game.evidence import Features, Hypothesis
from referee.photo import load_photo
from referee.photo.reading import Reading
from referee.photo.sheetmap import SheetMap
from referee.report.data import verdict_of
from referee.vision import read
from referee.vision.shapes.selection import outline_features
from referee.vision.shots.candidates import ShotCandidate
from referee.vision.workings import Workings

ON_SHAPE_MM = 1.0  # a piece of a shape lies this near to its true outline, or within it
BESIDE_MM, GROSS_MM = 6.0, 1.0  # of a mark so near to a shape, a margin that is so far out shows a misdrawn outline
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
    reading: Reading
    marked: MarkedGame
    # By shot id: the evidence on a traced mark, or the spread of an unseen one.
    spreads: dict[str, Features | float | None]


def example(hypothesis: Hypothesis, features: Features, holds: object) -> Example:
    """An example with plain numbers, which takes little room between processes."""
    return Example(hypothesis, {name: float(value) for name, value in features.items()}, bool(holds))


def _true_shapes(truth: dict[str, Any], sheet_map: SheetMap) -> list[BaseGeometry]:
    outlines = (shapely.make_valid(shapely.Polygon(sheet_map.to_mm(shape["outline_px"]))) for shape in truth["shapes"])
    return [outline.buffer(ON_SHAPE_MM) for outline in outlines]


def _shape_of(part: BaseGeometry, shapes: list[BaseGeometry]) -> int | None:
    """The index of the true shape that most of this lies on."""
    band = part.buffer(0.2)
    shares = shapely.area(shapely.intersection(band, shapes)) / band.area
    return int(shares.argmax()) if shares.max(initial=0) > MOST_OF_IT else None


def _shape_examples(truth: dict[str, Any], reading: Reading, workings: Workings) -> Iterator[Example]:
    if reading.fold:
        shapes, met = _true_shapes(truth, reading.sheet_map), set()
        for row, figure in enumerate(workings.figures):  # the largest come first
            shape = _shape_of(figure.extent, shapes)
            features = {name: np.asarray(values)[row] for name, values in workings.figure_features.items()}
            yield example("shape", features, shape is not None and shape not in met)
            met.add(shape)


def _shot_examples(truth: dict[str, Any], reading: Reading, candidates: list[ShotCandidate]) -> Iterator[Example]:
    dots = reading.sheet_map.to_mm(np.reshape([shot["dot_px"] for shot in truth["shots"]], (-1, 2)))
    places = np.reshape([[place.centre_mm for place in each.places] for each in candidates], (-1, 2, 2))
    apart = np.linalg.norm(places[:, :, None] - dots, axis=3)
    own = np.reshape([gaps[each.side] for gaps, each in zip(apart, candidates, strict=True)], (len(places), len(dots)))
    found: dict[int, int] = {}
    for row, shot in sorted(np.argwhere(own < SAME_DOT_MM).tolist(), key=lambda at: own[*at] + at[0] / 50):
        if row not in found and shot not in found.values():
            found[row] = shot
    for row, candidate in enumerate(candidates):
        yield example("shot", candidate.features["shot"], row in found)
        if row in found:
            yield example("mark", candidate.features["mark"], truth["shots"][found[row]]["mark_seen"])
        by_a, by_b = apart[row].min(1, initial=np.inf) < SAME_DOT_MM / 2
        if by_a != by_b and not candidate.turned:  # each example comes mirrored too, so that neither half is favoured
            yield example("shooter", candidate.features["shooter"], by_a)
            yield example("shooter", {name: -value for name, value in candidate.features["shooter"].items()}, by_b)


def _outline_examples(marked: MarkedGame, reading: Reading, workings: Workings) -> Iterator[Example]:
    hulls, features = np.array([figure.hull for figure in workings.figures]), outline_features(workings.figure_features)
    outlines = {shape.id: shapely.MultiPoint(shape.outline_mm).convex_hull for shape in reading.shapes}
    true_shapes = _true_shapes(marked.truth, reading.sheet_map)
    for shot in marked.shots:
        if not (shot.answer and shot.answer.nearest and shot.answer.mark_seen and shot.error_mm is not None):
            continue
        outline = outlines[shot.answer.nearest]
        if abs(shot.answer.margin_mm or 0) < BESIDE_MM and shapely.intersects(outline, true_shapes).any():
            row = shapely.area(shapely.intersection(hulls, outline)).argmax()
            own = {name: np.asarray(values)[row] for name, values in features.items()}
            yield example("misdrawn", own, abs(shot.error_mm) > GROSS_MM)


def try_game(jpeg: bytes, truth: dict[str, Any]) -> Trial:
    """Read and rule one rendered game."""
    reading = read(load_photo(jpeg), workings=(workings := Workings()))
    examples = list(_shape_examples(truth, reading, workings))
    if reading.why_no_game:
        return Trial(examples, reading, mark_game(truth, None), {})
    marked = mark_game(truth, verdict_of(ruled(reading, truth)))
    if "wrong fold" not in marked.faults:
        examples += _shot_examples(truth, reading, workings.candidates)
        examples += _outline_examples(marked, reading, workings)
    unseen = {shot.id: shot.mark.spread_mm for shot in reading.shots if not shot.mark.seen}
    return Trial(examples, reading, marked, workings.spreads | unseen)
