"""Closed outlines, from the survey's maps."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely

from referee.arrays import Array, Image, Points
from referee.game.board import PLAYERS, Fold, Player, Shape
from referee.vision.blots import ink_along
from referee.vision.enclosures import find_enclosures
from referee.vision.mirror import Mirror
from referee.vision.survey import Survey, from_afar
from referee.vision.tracing import fill, parts, point, ring, shifted, trace

SMALLEST_MM2 = 10  # bare paper in the smallest shape that people draw, 5 mm across
MOST_OUTLINES = 120  # no game has so many; the largest are kept
SURE, POSSIBLE = 0.75, 0.3  # beliefs between these are settled by the rule that both halves hold the same set
GHOST_INK = 0.45  # at most, of the line that printed it
USUAL_LINE_MM = 0.75
LIMB, LIMB_GAP_MM = 0.3, 0.7  # two shapes have two lines and some paper between their insides
AT_EDGE_MM = 1.8
UNEXPLAINED_MM2 = 60
LARGE_MM2 = 600  # a smaller shape is seen better from near
RIM_PX = 6  # round an outline, enough to hold the half of its line that is not inside


@dataclass(frozen=True, eq=False)
class Outline:
    """A closed line that may be a shape."""

    inside: shapely.Polygon
    line_mm: float
    belief: float
    crossed_out: bool
    ink: Array

    def moved(self, move: Callable[[Points], Points]) -> "Outline":
        """The same outline in other millimetres."""
        return replace(self, inside=parts(shapely.transform(self.inside, move))[0])

    def half(self, fold: Fold) -> Player:
        return fold.half(point(shapely.get_coordinates(self.inside.centroid)[0]))

    def as_shape(self, owner: Player, number: int) -> Shape:
        middle = self.inside.buffer(self.line_mm / 2, quad_segs=2).simplify(0.05)
        return Shape(
            f"{owner}{number}", owner, ring(parts(middle)[0]), (ring(self.inside),), self.line_mm, self.crossed_out
        )


def _pool_enclosures(survey: Survey) -> Image:
    """The map of insides, settled for each space that an outline shuts in.

    The network sees only a few centimetres, so it is unsure in the middle of a large shape; a closed line is not.
    """
    count, labels, stats, _ = cv2.connectedComponentsWithStats((survey.line < 0.4).view(np.uint8), connectivity=4)
    inside = survey.inside.copy()
    for label in 1 + np.argsort(-stats[1:, cv2.CC_STAT_AREA])[:MOST_OUTLINES] if count > 1 else ():
        left, top, width, height, _ = stats[label]
        if left and top and left + width < inside.shape[1] and top + height < inside.shape[0]:
            window = np.s_[top : top + height, left : left + width]
            space = labels[window] == label
            if inside[window][space].mean() > 0.25:
                inside[window][space] = 1
    return inside


def _near_and_far(survey: Survey) -> list[Outline]:
    """The outlines that the network sees. Where only part of one is found, it may be too large to see from near."""
    outlines = _trace_outlines(survey)
    sure = [outline.inside for outline in outlines if outline.belief > SURE]
    explained = fill([shapely.get_coordinates(inside) for inside in sure], survey.to_mm, survey.inside.shape)
    rest = (survey.inside > 0.3) & (cv2.dilate(explained, np.ones((5, 5), np.uint8)) == 0)
    if rest.sum() < UNEXPLAINED_MM2 * survey.px_per_mm**2:
        return outlines
    for large in _trace_outlines(from_afar(survey)):
        within = [outline for outline in outlines if outline.inside.intersects(large.inside)]
        settled = sum((outline.inside & large.inside).area for outline in within if outline.belief > SURE)
        believed = all(
            large.belief > outline.belief or outline.inside.area < large.inside.area / 2 for outline in within
        )
        if large.inside.area > LARGE_MM2 and large.belief > SURE and settled < 0.7 * large.inside.area and believed:
            outlines = [large, *(outline for outline in outlines if outline not in within)]
    return outlines


def find_outlines(survey: Survey) -> list[Outline]:
    """Every closed line on the sheet."""
    outlines = _near_and_far(survey)
    for space, belief in find_enclosures(survey):
        within = [outline for outline in outlines if outline.inside.intersects(space)]
        sure = [outline for outline in within if outline.belief > SURE]
        # A box that is drawn round other shapes is none itself.
        if (
            all(outline.inside.dwithin(space.exterior, 1.5) for outline in sure)
            and sum(o.inside.area for o in sure) < 0.8 * space.area
        ):
            line_mm = float(np.median([outline.line_mm for outline in outlines] or [USUAL_LINE_MM]))
            ink = ink_along(survey, shapely.get_coordinates(space.buffer(line_mm / 2).segmentize(2)))
            outlines = [Outline(space, line_mm, belief, False, ink), *(o for o in outlines if o not in within)]
    return outlines


def _trace_outlines(survey: Survey) -> list[Outline]:
    inside = _pool_enclosures(survey)
    outlines: list[Outline] = []
    inner = survey.shown.buffer(-AT_EDGE_MM)
    _, labels, stats, _ = cv2.connectedComponentsWithStats((inside > 0.5).view(np.uint8), connectivity=4)
    for label in 1 + np.argsort(-stats[1:, cv2.CC_STAT_AREA], kind="stable")[:MOST_OUTLINES]:
        left, top, width, height, area = stats[label]
        if area < SMALLEST_MM2 * survey.px_per_mm**2:
            break
        window = np.s_[max(top - RIM_PX, 0) : top + height + RIM_PX, max(left - RIM_PX, 0) : left + width + RIM_PX]
        own = (labels[window] == label).view(np.uint8)
        soft = inside[window] * cv2.dilate(own, np.ones((3, 3), np.uint8))
        regions = trace(soft, shifted(survey.to_mm, window[1].start, window[0].start))
        if not regions or any(other.belief > SURE and other.inside.contains(regions[0]) for other in outlines):
            continue
        region = regions[0]
        band = np.maximum(survey.middle[window] - inside[window], 0) * cv2.dilate(own, np.ones((9, 9), np.uint8))
        line_mm = float(np.clip(2 * band.sum() / survey.px_per_mm**2 / region.length, 0.2, 4))
        around = shapely.get_coordinates(region.buffer(line_mm / 2, quad_segs=2).segmentize(0.7))
        lined = np.minimum(survey.sample(survey.line, around) / 0.8, 1).mean()
        belief = lined * min(1, np.percentile(survey.inside[window][own > 0], 60) / 0.8)
        # A finger or a shaded corner is closed by the paper's edge; a shape that the picture cuts is mostly its own.
        at_edge = 1 - shapely.contains_xy(inner, around).mean()
        belief *= (1 - min(1, at_edge / 0.4)) * (1 - (at_edge > 0) * survey.sample(survey.covered, around).mean())
        core = shapely.get_coordinates(region.representative_point())
        crossed = survey.sample(survey.crossed, (around + 2 * core) / 3).mean() > 0.8
        if belief > POSSIBLE:
            outlines.append(Outline(region, line_mm, float(belief), bool(crossed), ink_along(survey, around)))
    return _join_limbs(outlines)


def _join_limbs(outlines: list[Outline]) -> list[Outline]:
    """Give a shape back the small parts that one of its own lines cuts off, such as a star's arm."""
    joined: list[Outline] = []
    for outline in outlines:
        for index, body in enumerate(joined):
            reach = body.line_mm + LIMB_GAP_MM
            if (
                body.belief > SURE
                and outline.inside.area < LIMB * body.inside.area
                and body.inside.dwithin(outline.inside, reach)
            ):
                link = (
                    body.inside.buffer(reach)
                    & outline.inside.buffer(reach)
                    & (body.inside | outline.inside).convex_hull
                )
                whole = parts(shapely.union_all([body.inside, outline.inside, link]))[0]
                joined[index] = replace(body, inside=shapely.Polygon(whole.exterior))
                break
        else:
            joined.append(outline)
    return joined


def without_ghosts(outlines: list[Outline], mirror: Mirror) -> list[Outline]:
    """Leave out the pale prints that wet outlines make on the other half."""

    def is_ghost(outline: Outline) -> bool:
        bolder = [other.inside for other in outlines if outline.ink.sum() < GHOST_INK * other.ink.sum()]
        if not bolder:
            return False
        image = shapely.transform(outline.inside, lambda points: mirror.land(points)[0]).buffer(0)
        shared, joined = shapely.area(shapely.intersection(image, bolder)), shapely.area(shapely.union(image, bolder))
        return bool((shared > 0.75 * joined).any())

    return [outline for outline in outlines if not is_ghost(outline)]


def choose_shapes(outlines: list[Outline], fold: Fold | None) -> dict[Player, list[Outline]]:
    """Each player's outlines, from top to bottom. With no fold they are all A's."""
    halves = {
        player: sorted((o for o in outlines if (o.half(fold) if fold else "A") == player), key=lambda o: -o.belief)
        for player in PLAYERS
    }
    counts = {player: sum(o.belief > (SURE + POSSIBLE) / 2 for o in half) for player, half in halves.items()}
    least = max(sum(o.belief >= SURE for o in half) for half in halves.values())
    if fold and 0 < least <= min(len(half) for half in halves.values()):
        counts = dict.fromkeys(PLAYERS, max(min(counts.values()), least))
    return {
        player: sorted(half[: counts[player]], key=lambda o: o.inside.centroid.coords[0][::-1])
        for player, half in halves.items()
    }
