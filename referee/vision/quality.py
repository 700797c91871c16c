"""When the photo is the problem: what is wrong with it, where, and what to do."""

from collections.abc import Iterator

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.arrays import Image
from referee.game.board import Doubt
from referee.vision.framing import Framing
from referee.vision.survey import Survey
from referee.vision.tracing import fill, parts, ring, trace

LEAST_PX_PER_MM = 2.3  # with less, a small dot is two pixels wide and its faint mark is lost
MOST_BLUR_MM = 0.7  # a Gaussian's spread; with more, a mark beside a line runs into it
CLIPPED = 251  # the level at which a camera no longer tells faint ink from paper
UNLIKE_TINT = 0.3  # in log colour: pale skin differs from paper by more
DEEPEST_SHADOW = 0.3  # of the usual light
SHAPE_ROOM_MM = 12  # a hidden place this wide could hold a whole shape
EDGE_ROOM_MM = 4  # shapes keep this far from the edge
STEP_BACK = "Step back until all four corners show"


def resolution(framing: Framing, region: BaseGeometry) -> float:
    """The fewest pixels to a millimetre at any corner of a region."""
    corners = shapely.get_coordinates(region.convex_hull.simplify(10))
    return min((framing.sheet_map.px_per_mm(corner) for corner in corners), default=np.inf)


def blur_mm(survey: Survey) -> float:
    """How blurred the ink is, from how much its steepest edges flatten when it is blurred a little more."""
    extra_px, grey = 2.0, cv2.cvtColor(survey.even, cv2.COLOR_BGR2GRAY)
    slopes = []
    for picture in (grey, cv2.GaussianBlur(grey, (0, 0), extra_px)):
        slope = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
        inked = slope[survey.line > 0.3]
        slopes.append(
            float(np.percentile(inked, 80)) if inked.size > 100 else float(np.percentile(slope[::2, ::2], 99.7))
        )
    # The slope of a thin line falls with the square of its width.
    return float(extra_px / np.sqrt(max(slopes[0] / max(slopes[1], 1) - 1, 0.05)) / survey.px_per_mm)


def _where(region: BaseGeometry, framing: Framing) -> str:
    x, y = np.clip(shapely.get_coordinates(region.centroid)[0] / framing.size_mm * 3, 0, 2).astype(int)
    words = " ".join(word for word in (("top", "", "bottom")[y], ("left", "", "right")[x]) if word)
    return f"at the {words} of the sheet" if words else "in the middle of the sheet"


def _regions(survey: Survey, framing: Framing, half_size_mask: Image) -> list[shapely.Polygon]:
    if not half_size_mask.any():
        return []
    small = cv2.resize(half_size_mask.astype(np.float32), None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    to_mm = survey.half_to_mm @ np.array([[4, 0, 1.5], [0, 4, 1.5], [0, 0, 1]])
    paper = fill([shapely.get_coordinates(survey.shown)], to_mm, small.shape)
    found = [region for region in trace(small * cv2.erode(paper, np.ones((3, 3))), to_mm)[:8] if region.area > 60]
    moved = (
        shapely.transform(region, lambda mm: framing.sheet_map.to_mm(survey.sheet_map.to_px(mm))) for region in found
    )
    return [part for region in moved for part in parts(region)[:1]]


def _glare(survey: Survey) -> Image:
    """Burnt-out paper whose ink is gone or pale. Paper that is merely overexposed keeps its ink dark."""
    grey = cv2.resize(
        cv2.cvtColor(survey.flat, cv2.COLOR_BGR2GRAY), survey.fold.shape[::-1], interpolation=cv2.INTER_AREA
    )
    burnt = grey >= CLIPPED
    if not 0.002 < burnt.mean() < 0.5:  # a scan is white all over
        return np.zeros_like(burnt)
    around = cv2.dilate(burnt.view(np.uint8), np.ones((7, 7), np.uint8)) > 0
    dark = grey < (255 + np.percentile(grey[~around], 0.5)) / 2
    return burnt if (dark & around).sum() < 0.002 * around.sum() else np.zeros_like(burnt)


def _not_paper(survey: Survey) -> Image:
    """Things too wide to be told from paper once the light is evened, such as a hand or a cup. They show by colour."""
    paper = np.log(survey.paper.astype(np.float32))
    change = paper - np.median(paper[::4, ::4], axis=(0, 1))
    unlike = (np.ptp(change, axis=2) > UNLIKE_TINT) | (change.max(2) < np.log(DEEPEST_SHADOW))
    return cv2.resize(unlike.view(np.uint8), survey.fold.shape[::-1]) > 0


def _could_hide(region: BaseGeometry, playable: BaseGeometry, play: BaseGeometry, room_mm: float) -> bool:
    return bool(shapely.dwithin(region, play, 1.0) or (region & playable).buffer(-room_mm / 2).area > 0)


def photo_faults(survey: Survey, framing: Framing, playable: BaseGeometry, play: BaseGeometry) -> Iterator[Doubt]:
    """Faults of a photo of a game. `play` is every shape, dot and mark."""
    if (px_per_mm := resolution(framing, play)) < LEAST_PX_PER_MM:
        yield Doubt(
            "too-far",
            f"The sheet is too small in the photo ({px_per_mm:.1f} pixels to a millimetre), so faint marks may be "
            "lost. Move closer until it fills the picture, and use the photo at its full size.",
        )
    elif blur_mm(survey) > MOST_BLUR_MM:
        yield Doubt(
            "blurred", "The photo is blurred all over the sheet. Hold still, tap the sheet to focus, and take it again."
        )
    inner = playable.buffer(-EDGE_ROOM_MM)
    for region in _regions(survey, framing, _glare(survey)):
        if _could_hide(region, inner, play, SHAPE_ROOM_MM):
            advice = "Turn off the flash, or move so that the light is not reflected."
            yield Doubt("glare", f"Glare hides the paper {_where(region, framing)}. {advice}", ring(region))
    # A tinted shadow is unlike paper too, but the play shows in it.
    wide = [region for region in _regions(survey, framing, _not_paper(survey)) if region.buffer(-3).disjoint(play)]
    for region in parts(shapely.union_all(wide + _regions(survey, framing, survey.covered > 0.5))):
        if _could_hide(region, inner, play, SHAPE_ROOM_MM):
            advice = "Take it away and photograph the sheet again."
            yield Doubt(
                "covered", f"A finger or some object covers the play {_where(region, framing)}. {advice}", ring(region)
            )
    if framing.corners_px is None:
        yield Doubt(
            "edges-unseen",
            "The sheet's edges are out of the picture, so millimetres are estimated from the ink and some of the play "
            f"may be missing. {STEP_BACK}, or give them with --corners.",
        )
        return
    picture = shapely.Polygon(framing.picture_px)
    cut_off = parts(shapely.Polygon(framing.edge_px).buffer(0) - picture)
    for piece in cut_off:
        for region in parts(shapely.transform(piece, framing.sheet_map.to_mm))[:1]:
            if region.intersects(inner):
                message = f"Some paper {_where(region, framing)} is out of the picture. {STEP_BACK}."
                yield Doubt("out-of-frame", message, ring(region), _could_hide(region, inner, play, SHAPE_ROOM_MM))
