"""A mark set against its outline, for a replay: what to enlarge, and between which points the margin runs."""

from dataclasses import dataclass

import shapely
from shapely.geometry.base import BaseGeometry

from referee.game.board import Blot, Point, Shape
from referee.game.geometry import polygons
from referee.game.margin import counts_as_inside, margin_line
from referee.game.rules import RuleSet, rules_at
from referee.game.ruling import Ruling
from referee.report.analysis import Analysis
from referee.report.picture.enlarged import window_round
from referee.report.picture.paper import Window

PATCH_PX = 900  # a phone's width in its own pixels


@dataclass(frozen=True, eq=False)
class CloseUp:
    """One blot, and the shape that it is measured to if there is one."""

    blot: Blot
    inside: BaseGeometry | None  # all that counts as inside under the rules
    gauge_mm: tuple[Point, Point] | None  # the deciding point of the mark, and the nearest point of the boundary
    window: Window


def evidence_of(blot: Blot, shape: Shape | None, rules: RuleSet) -> CloseUp:
    """The evidence for a blot."""
    mark = polygons([blot.edge_mm or (blot.centre_mm,)])[0]
    if shape is None:
        return CloseUp(blot, None, None, window_round(mark, None, PATCH_PX))
    inside = counts_as_inside(shape, rules)
    line = margin_line(blot, inside, rules_at(shape, rules))
    (x0, y0), (x1, y1) = shapely.get_coordinates(line).tolist()
    return CloseUp(blot, inside, ((x0, y0), (x1, y1)), window_round(mark | line, inside, PATCH_PX))


def shot_evidence(analysis: Analysis, ruling: Ruling) -> CloseUp:
    """The evidence for a ruling: its mark, or its dot if that is in a no-play zone."""
    rules = analysis.options.agreement.rules
    if is_void(ruling):
        return evidence_of(ruling.shot.dot, None, rules)
    nearest = next((shape for shape in analysis.judgement.board.shapes if shape.id == ruling.nearest), None)
    return evidence_of(ruling.shot.mark, nearest, rules)


def is_void(ruling: Ruling) -> bool:
    """Whether the referee itself found the dot illegal, whatever people called it."""
    return (ruling.overruled or ruling.call) == "void"
