"""One mark and one shape: from a whole game, or from a close-up with nothing to give its scale."""

import math
from dataclasses import dataclass, replace

import numpy as np
import shapely

from referee.common.arrays import Array, Points
from referee.common.errors import NoGameError, UsageError
from referee.game.board import Doubt, Point
from referee.game.figures import inked_region
from referee.game.margin import margin_mm
from referee.game.rules import FOLD_TO_FIRE
from referee.photo import Photo
from referee.photo.reading import NO_HINTS, Hints, SpotReading
from referee.vision.ink.density import hue_gap
from referee.vision.ink.pens import TWO_PENS
from referee.vision.ink.segmentation import Segmentation, segment_sheet
from referee.vision.pipeline import read_sheet
from referee.vision.shapes.drawings import find_drawings, plain_figures
from referee.vision.shapes.enclosures import with_enclosures
from referee.vision.shapes.figures import Figure
from referee.vision.sheet.framing import LONGEST_MM, Framing, frame_photo, frame_picture
from referee.vision.shots.blots import Blots, find_blots
from referee.vision.shots.measure import retrace, seen_blot
from referee.vision.shots.patches import PatchReader
from referee.vision.shots.spread import spread_features, surroundings
from referee.vision.tracing import point
from referee.vision.workings import Workings

SPANS_MM = 24 * 1.38 ** np.arange(7)  # that a close-up's shorter side may cover: 24 to 166 mm
POINTING_MM = 2.0  # a finger on a screen is this far out
USUAL_MM, SCATTER = np.array([2.4, 0.65]), np.array([0.45, 0.6])  # a dot's width and a line's, and in logarithms
LEAST_BELIEF = 0.03
PLAIN_MARK, RIVAL_SHARE = 0.02, 0.2  # unasked, a mark needs this support, and this share of the plainest one's
IN_OWN_INK = 0.4  # the weight of a blot in the ink of its shape, which with two pens is that player's own dot
ASKED_MM = 6.0  # nobody disputes a mark that is further from any shape
BOLD = Doubt("spot-is-bold", "That blot is as bold as a dot. Only a mark can hit.", unsettles=False)
ESTIMATED = Doubt("scale-estimated", "Millimetres are estimated from the size of the ink, and are rough.", None, False)


@dataclass(frozen=True, eq=False)
class _Look:
    """The spot as it reads at one scale, and how well that scale suits the ink."""

    reading: SpotReading
    belief: float

    @property
    def px_per_mm(self) -> float:
        return self.reading.sheet_map.px_per_mm(self.reading.mark.centre_mm)

    @property
    def margin_px(self) -> float:
        return margin_mm(self.reading.mark, self.reading.shape, FOLD_TO_FIRE) * self.px_per_mm


@dataclass(frozen=True, eq=False)
class _Ink:
    """The blots of a close-up at one scale, each with its nearest figure and the belief in the two."""

    segmentation: Segmentation
    blots: Blots
    figures: list[Figure]
    beliefs: Array


def _ink(photo: Photo, framing: Framing) -> _Ink | None:
    segmentation, drawings = find_drawings(with_enclosures(segment_sheet(photo, framing)))
    blots, figures = find_blots(segmentation), plain_figures(drawings)
    if not len(blots) or not figures:
        return None
    gaps = shapely.distance(
        [figure.extent for figure in figures], np.asarray(shapely.points(blots.centres_mm))[:, None]
    )
    nearest = [figures[index] for index in (gaps + [10 * (1 - figure.belief) for figure in figures]).argmin(1)]
    unusual = np.log(np.c_[blots.widths_mm, [figure.line_mm for figure in nearest]] / USUAL_MM) / SCATTER
    beliefs = blots.beliefs * [figure.belief * figure.lined for figure in nearest] * np.exp(-(unusual**2).sum(1) / 2)
    return _Ink(segmentation, blots, nearest, beliefs)


def _look(photo: Photo, framing: Framing, spot_px: Point) -> _Look | None:
    if (ink := _ink(photo, framing)) is None:
        return None
    segmentation, blots = ink.segmentation, ink.blots
    apart = np.linalg.norm(blots.centres_mm - framing.sheet_map.to_mm(spot_px), axis=1)
    beliefs = ink.beliefs * np.exp(-0.5 * (apart / POINTING_MM) ** 2)
    if (belief := float(beliefs[row := beliefs.argmax()])) < LEAST_BELIEF:
        return None
    centre, width_mm, figure = blots.centres_mm[row], blots.widths_mm[row], ink.figures[row]
    reader = PatchReader(photo, framing.sheet_map, framing.in_view(), [figure.as_shape("A", "A1")])
    (prediction,) = reader.predict([reader.cut_shot(centre, np.full(2, -1e6), None, width_mm)], turns=4)
    if not (mark := seen_blot(prediction, spread_features(prediction, surroundings(segmentation, centre)))):
        return None
    doubts, (shape,) = (BOLD,) * bool(blots.dot_chances[row] > 0.9), retrace(reader.shapes, [prediction])
    return _Look(SpotReading(framing.sheet_map, framing.size_mm, shape, mark, doubts), belief)


def _in_the_game(photo: Photo, framing: Framing, spot_px: Point, hints: Hints) -> SpotReading | None:
    """A mark is read best with its dot and the rest of the sheet."""
    reading = read_sheet(photo, framing, hints, Workings())
    place = shapely.Point(reading.sheet_map.to_mm(spot_px))
    shots = [shot for shot in reading.shots if shot.mark.seen]
    shot = min(shots, key=lambda shot: math.dist(shot.mark.centre_mm, place.coords[0]), default=None)
    if not shot or not (mark := shapely.Polygon(shot.mark.edge_mm)).dwithin(place, POINTING_MM):
        return None
    shape = min(reading.shapes, key=lambda shape: inked_region(shape).distance(mark.centroid))
    return SpotReading(reading.sheet_map, reading.size_mm, shape, shot.mark)


def _scales(picture_px: Points) -> list[Framing]:
    size_px = np.ptp(picture_px, axis=0)
    return [frame_picture(picture_px, max(size_px.min() / span, size_px.max() / LONGEST_MM)) for span in SPANS_MM]


def find_marks(photo: Photo) -> tuple[Point, ...]:
    """The marks of a close-up that people may be asking about: those at an outline or within it, the plainest first."""
    found: list[tuple[float, float, Point]] = []
    if (framed := frame_photo(photo, NO_HINTS)).whole and framed.corners_px is not None:  # it is no close-up
        return ()
    for framing in _scales(framed.picture_px):
        if ink := _ink(photo, framing):
            centres, reach_px = ink.blots.centres_mm, POINTING_MM / 2 * framing.sheet_map.px_per_mm((0, 0))
            gaps = shapely.distance([figure.extent for figure in ink.figures], shapely.points(centres))
            is_own = hue_gap(ink.blots.inks, np.array([figure.ink for figure in ink.figures])) < TWO_PENS
            beliefs = ink.beliefs * (gaps < ASKED_MM) * np.where(is_own, IN_OWN_INK, 1)
            found += zip(beliefs, [reach_px] * len(centres), map(point, framing.sheet_map.to_px(centres)), strict=True)
    support: dict[Point, float] = {}  # a mark shows at several scales, and a knot in a line at few
    for belief, reach_px, place in sorted(found, reverse=True):
        same = next((other for other in support if math.dist(place, other) < reach_px), place)
        support[same] = support.get(same, 0) + belief**2
    least = max([PLAIN_MARK, *(RIVAL_SHARE * each for each in support.values())])
    return tuple(place for place in sorted(support, key=support.__getitem__, reverse=True) if support[place] > least)


def _at_every_scale(photo: Photo, picture_px: Points, spot_px: Point) -> SpotReading | None:
    """The look with the median margin. Where the scales disagree, its spread takes that in."""
    if not (looks := [look for framing in _scales(picture_px) if (look := _look(photo, framing, spot_px))]):
        return None
    margins, weights = np.array([(look.margin_px, look.belief**2) for look in looks]).T
    median = np.quantile(margins, 0.5, weights=weights, method="inverted_cdf")
    agreement = np.exp(-np.abs(margins - median) / [0.3 * look.px_per_mm for look in looks])
    best = looks[int((weights * agreement).argmax())]
    scatter_mm = math.sqrt(np.average((margins - best.margin_px) ** 2, weights=weights)) / best.px_per_mm
    mark = replace(best.reading.mark, spread_mm=math.hypot(best.reading.mark.spread_mm, scatter_mm))
    return replace(best.reading, mark=mark, doubts=(*best.reading.doubts, ESTIMATED))


def read_spot(photo: Photo, spot_px: Point, hints: Hints = NO_HINTS) -> SpotReading:
    """The mark at a point of the photo, and the shape nearest to it. Raises `NoGameError` if either is missing."""
    if not all(0 <= place < size for place, size in zip(spot_px, photo.size_px, strict=True)):
        raise UsageError(f"That spot is outside the photo, which is {photo.size_px[0]} by {photo.size_px[1]} pixels.")
    framing = frame_photo(photo, hints)
    if framing.corners_px is not None and (reading := _in_the_game(photo, framing, spot_px, hints)):
        return reading
    known_scale = framing.whole and (hints.corners_px is not None or not framing.assumed)
    if known_scale and (look := _look(photo, framing, spot_px)):
        return look.reading
    if reading := _at_every_scale(photo, framing.picture_px, spot_px):
        return reading
    raise NoGameError(
        "No mark was found at that spot with a whole shape near it. Use a sharp photo that shows all of the shape."
    ).with_remedy("point")
