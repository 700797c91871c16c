"""When the photo is the problem: what is wrong with it, where, and what to do."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.game.board import Doubt, Shape, Shot
from referee.vision.hidden import cut_by_edge, out_of_picture, under_glare, under_things
from referee.vision.ink.segmentation import Segmentation
from referee.vision.sheet.framing import Framing
from referee.vision.tracing import ring

LEAST_PX_PER_MM = 2.3  # with less, a small dot is two pixels wide and its faint mark is lost
MOST_BLUR_MM = 0.7  # a Gaussian's spread; with more, a mark beside a line runs into it
EXTRA_BLUR_MM = 0.8
MOST_UNSEEN = 0.75  # of the marks; with more, the fold or the scale is likelier wrong than the pens dry
SHAPE_ROOM_MM = 12  # a hidden place this wide could hold a whole shape
SURE_SHAPE = 0.95  # a less likely shape may be the rim of a hand
EDGE_ROOM_MM = 4  # shapes keep this far from the edge

TOO_FAR = (
    "The sheet is too small in the photo ({:.1f} pixels to a millimetre), so faint marks may be lost. "
    "Move closer until it fills the picture, and use the photo at its full size."
)
BLURRED = "The photo is blurred all over the sheet. Hold still, tap the sheet to focus, and take it again."
MARKS_MISSING = (
    "Hardly any dot has a mark where the fold would put it. Check that the fold was found in the right place, "
    "or take the photo again in better light."
)
GLARE = "Glare hides the paper {}. Turn off the flash, or move so that the light is not reflected."
COVERED = "A finger or some object covers the play {}. Take it away and photograph the sheet again."
EDGES_UNSEEN = (
    "The sheet's edges are out of the picture, so millimetres are estimated from the ink and some of the play may be "
    "missing. Step back until all four corners show."
)
OUT_OF_FRAME = "Some paper {} is out of the picture. Step back until all four corners show."
CUT_OFF = "A shape is cut off {}, so some of the play may be missing. Use a picture, and corners, of the whole sheet."


def resolution(framing: Framing, region: BaseGeometry) -> float:
    """The fewest pixels to a millimetre at any corner of a region."""
    corners = shapely.get_coordinates(region.convex_hull.simplify(10))
    return min((framing.sheet_map.px_per_mm(corner) for corner in corners), default=np.inf)


def blur_mm(segmentation: Segmentation) -> float:
    """How blurred the ink is, from how much its steepest edges flatten when it is blurred a little more."""
    extra_px, grey = EXTRA_BLUR_MM * segmentation.px_per_mm, cv2.cvtColor(segmentation.even, cv2.COLOR_BGR2GRAY)
    slopes = []
    for picture in (grey, cv2.GaussianBlur(grey, (0, 0), extra_px)):
        slope = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
        inked = slope[segmentation.line > 0.3]
        # Where no outline is made out, any ink will do, but not the sheet's rim, which was cut sharp.
        rows, columns = np.array(slope.shape) // 10
        middle = slope[rows : -rows - 1 : 2, columns : -columns - 1 : 2]
        slopes.append(float(np.percentile(inked, 80) if inked.size > 100 else np.percentile(middle, 99.7)))
    # The slope of a thin line falls with the square of its width.
    return float(extra_px / np.sqrt(max(slopes[0] / max(slopes[1], 1) - 1, 0.05)) / segmentation.px_per_mm)


def _where(region: BaseGeometry, framing: Framing) -> str:
    x, y = np.clip(shapely.get_coordinates(region.centroid)[0] / framing.size_mm * 3, 0, 2).astype(int)
    words = " ".join(word for word in (("top", "", "bottom")[y], ("left", "", "right")[x]) if word)
    return f"at the {words} of the sheet" if words else "in the middle of the sheet"


def _could_hide(region: BaseGeometry, playable: BaseGeometry, play: BaseGeometry) -> bool:
    return bool(shapely.dwithin(region, play, 1.0) or (region & playable).buffer(-SHAPE_ROOM_MM / 2).area > 0)


def photo_faults(
    segmentation: Segmentation, framing: Framing, playable: BaseGeometry, shapes: Sequence[Shape], shots: Sequence[Shot]
) -> Iterator[Doubt]:
    """Faults of a photo of a game."""
    blots = [blot for shot in shots for blot in (shot.dot, shot.mark)]
    drawn = shapely.MultiPolygon([shapely.Polygon(shape.outline_mm) for shape in shapes]).buffer(0)
    play = shapely.GeometryCollection([drawn, shapely.MultiPoint([blot.centre_mm for blot in blots])])
    if (px_per_mm := resolution(framing, play)) < LEAST_PX_PER_MM:
        yield Doubt("too-far", TOO_FAR.format(px_per_mm))
    elif blur_mm(segmentation) > MOST_BLUR_MM:
        yield Doubt("blurred", BLURRED)
    unseen = sum(not shot.mark.seen for shot in shots)
    if unseen >= max(4, MOST_UNSEEN * len(shots)):
        yield Doubt("marks-missing", MARKS_MISSING)
    inner = playable.buffer(-EDGE_ROOM_MM)
    seen = shapely.MultiPoint([blot.centre_mm for blot in blots if blot.seen])
    lines = shapely.MultiLineString([shape.outline_mm for shape in shapes if shape.p_real > SURE_SHAPE])
    for code, message, regions in (
        ("glare", GLARE, under_glare(segmentation, framing)),
        ("covered", COVERED, under_things(segmentation, framing, drawn, lines, seen)),
    ):
        for region in regions:
            if _could_hide(region, inner, play):
                yield Doubt(code, message.format(_where(region, framing)), ring(region))
    if framing.corners_px is None:
        yield Doubt("edges-unseen", EDGES_UNSEEN, remedies=("corners",))
        return
    for region in out_of_picture(framing):
        if region.intersects(inner):
            message = OUT_OF_FRAME.format(_where(region, framing))
            yield Doubt("out-of-frame", message, ring(region), _could_hide(region, inner, play))
    for region in cut_by_edge(segmentation, framing) if framing.assumed and not framing.own_board else ():
        yield Doubt("out-of-frame", CUT_OFF.format(_where(region, framing)), ring(region))
