"""One mark and one shape: from a whole game, or from a close-up with nothing to give its scale."""

import math
from dataclasses import dataclass, replace

import numpy as np
import shapely

from referee.common.arrays import Points
from referee.common.errors import NoGameError, UsageError
from referee.game.board import Doubt, Point
from referee.game.figures import inked_region
from referee.game.margin import margin_mm
from referee.game.rules import FOLD_TO_FIRE
from referee.photo import Photo
from referee.photo.reading import NO_HINTS, Hints, SpotReading
from referee.vision.ink.segmentation import segment_sheet
from referee.vision.pipeline import read_sheet
from referee.vision.shapes.drawings import find_drawings, plain_figures
from referee.vision.shapes.enclosures import with_enclosures
from referee.vision.sheet.framing import LONGEST_MM, Framing, frame_photo, frame_picture
from referee.vision.shots.blots import find_blots
from referee.vision.shots.measure import retrace, seen_blot
from referee.vision.shots.patches import PatchReader
from referee.vision.shots.spread import spread_features, surroundings
from referee.vision.workings import Workings

SPANS_MM = 24 * 1.38 ** np.arange(7)  # that a close-up's shorter side may cover: 24 to 166 mm
POINTING_MM = 2.0  # a finger on a screen is this far out
USUAL_MM, SCATTER = np.array([2.4, 0.65]), np.array([0.45, 0.6])  # a dot's width and a line's, and in logarithms
LEAST_BELIEF = 0.03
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


def _look(photo: Photo, framing: Framing, spot_px: Point) -> _Look | None:
    segmentation = with_enclosures(segment_sheet(photo, framing))
    blots, figures = find_blots(segmentation), plain_figures(find_drawings(segmentation))
    if not len(blots) or not figures:
        return None
    apart = np.linalg.norm(blots.centres_mm - framing.sheet_map.to_mm(spot_px), axis=1)
    beliefs = blots.beliefs * np.exp(-0.5 * (apart / POINTING_MM) ** 2)
    row = beliefs.argmax()
    centre, width_mm = blots.centres_mm[row], blots.widths_mm[row]
    figure = min(figures, key=lambda each: each.extent.distance(shapely.Point(centre)) + 10 * (1 - each.belief))
    unusual = np.log(np.array([width_mm, figure.line_mm]) / USUAL_MM) / SCATTER
    if (belief := float(beliefs[row] * figure.belief * figure.lined * np.exp(-unusual @ unusual / 2))) < LEAST_BELIEF:
        return None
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


def _at_every_scale(photo: Photo, picture_px: Points, spot_px: Point) -> SpotReading | None:
    """The look with the median margin. Where the scales disagree, its spread takes that in."""
    size_px = np.ptp(picture_px, axis=0)
    framings = (frame_picture(picture_px, max(size_px.min() / span, size_px.max() / LONGEST_MM)) for span in SPANS_MM)
    if not (looks := [look for framing in framings if (look := _look(photo, framing, spot_px))]):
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
