"""One mark and one shape, from a close-up with nothing to give its scale."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import shapely

from referee.common.arrays import Points
from referee.common.errors import NoGameError, UsageError
from referee.game.board import Doubt, Point
from referee.photo import Photo
from referee.photo.reading import NO_HINTS, Hints, SpotReading
from referee.vision.ink.leftovers import find_leftovers
from referee.vision.ink.segmentation import segment_sheet
from referee.vision.shapes.figures import Figure, find_drawings, plain_figures
from referee.vision.shapes.pieces import USUAL_LINE_MM
from referee.vision.sheet.framing import LONGEST_MM, Framing, frame_photo, frame_picture
from referee.vision.shots.blots import find_blots
from referee.vision.shots.candidates import seen_blot
from referee.vision.shots.measure import retrace
from referee.vision.shots.patches import PatchReader

SPANS_MM = (25, 40, 65, 105, 170)  # that a close-up's shorter side may cover
POINTING_MM = 2.5  # a finger on a screen is this far out
USUAL_MARK_MM = 2.1  # the scale is estimated from this and the line's width; marks vary half as much as lines do
UNSURE_SCALE = 1.3  # times the usual spread
BOLD = Doubt("spot-is-bold", "That blot is as bold as a dot. Only a mark can hit.", unsettles=False)


@dataclass(frozen=True, eq=False)
class _Find:
    framing: Framing
    mark_mm: Points
    width_mm: float
    dot_chance: float
    figure: Figure
    belief: float


def _find(photo: Photo, framing: Framing, spot_px: Point) -> _Find | None:
    segmentation = segment_sheet(photo, framing)
    leftovers = find_leftovers(segmentation)
    blots, figures = find_blots(segmentation, leftovers), plain_figures(find_drawings(segmentation, leftovers))
    if not len(blots) or not figures:
        return None
    apart = np.linalg.norm(blots.centres_mm - framing.sheet_map.to_mm(spot_px), axis=1)
    beliefs = blots.beliefs * np.exp(-0.5 * (apart / POINTING_MM) ** 2)
    mark = blots.centres_mm[beliefs.argmax()]
    figure = min(figures, key=lambda figure: figure.extent.distance(shapely.Point(mark)) + 10 * (1 - figure.belief))
    usual = np.exp(-0.5 * np.log(figure.line_mm / USUAL_LINE_MM) ** 2)
    belief = float(beliefs.max() * figure.belief * usual)
    width_mm, dot_chance = (float(each[beliefs.argmax()]) for each in (blots.widths_mm, blots.dot_chances))
    return _Find(framing, mark, width_mm, dot_chance, figure, belief) if belief > 0.1 else None


def _guessed_framings(picture_px: Points) -> Iterator[Framing]:
    size_px = np.ptp(picture_px, axis=0)
    return (frame_picture(picture_px, max(size_px.min() / span, size_px.max() / LONGEST_MM)) for span in SPANS_MM)


def _measure(photo: Photo, find: _Find) -> SpotReading | None:
    framing, shape = find.framing, find.figure.as_shape("A", "A1")
    reader = PatchReader(photo, framing.sheet_map, framing.in_view(), [shape])
    (prediction,) = reader.predict(
        [(reader.cut(find.mark_mm, None, find.width_mm), reader.cut(np.full(2, -1e6), None))], turns=4
    )
    if (mark := seen_blot(prediction)) is None:
        return None
    doubts = (BOLD,) if find.dot_chance > 0.9 else ()
    return SpotReading(framing.sheet_map, framing.size_mm, retrace([shape], [prediction])[0], mark, doubts)


def read_spot(photo: Photo, spot_px: Point, hints: Hints = NO_HINTS) -> SpotReading:
    """The mark at a point of the photo, and the shape nearest to it. Raises `NoGameError` if either is missing."""
    if not all(0 <= place < size for place, size in zip(spot_px, photo.size_px, strict=True)):
        raise UsageError(f"That spot is outside the photo, which is {photo.size_px[0]} by {photo.size_px[1]} pixels.")
    framing = frame_photo(photo, hints)
    known_scale = framing.whole and (hints.corners_px is not None or not framing.assumed)
    if known_scale and (find := _find(photo, framing, spot_px)) and (reading := _measure(photo, find)):
        return reading
    finds = [find for guess in _guessed_framings(framing.picture_px) if (find := _find(photo, guess, spot_px))]
    if not finds or not (reading := _measure(photo, best := max(finds, key=lambda find: find.belief))):
        raise NoGameError(
            "No mark was found at that spot with a whole shape near it. Use a sharp photo that shows all of the shape."
        ).with_remedy("point")
    width_mm = 2 * np.sqrt(shapely.Polygon(reading.mark.edge_mm).area / np.pi)
    too_large = (width_mm / USUAL_MARK_MM) ** 0.7 * (reading.shape.line_mm / USUAL_LINE_MM) ** 0.3
    rescaled = frame_picture(
        framing.picture_px, best.framing.sheet_map.px_per_mm((0, 0)) * float(np.clip(too_large, 0.5, 2))
    )
    reading = ((find := _find(photo, rescaled, spot_px)) and _measure(photo, find)) or reading
    note = Doubt(
        "scale-estimated",
        "Millimetres are estimated from the size of the ink, and are rough.",
        unsettles=False,
    )
    return replace(
        reading,
        mark=replace(reading.mark, spread_mm=reading.mark.spread_mm * UNSURE_SCALE),
        doubts=(*reading.doubts, note),
    )
