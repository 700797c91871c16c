"""Where on the sheet a nearer photo belongs.

A line drawing has few features that survive a change of scale, so the middle of the nearer photo is tried at every
place, turn and size, and the best fits are refined and compared.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from referee.arrays import Array, Image
from referee.photo import Photo
from referee.sheetmap import project, resample
from referee.vision.framing import box_corners
from referee.vision.ink.density import estimate_paper, even_light, strengths
from referee.vision.ink.segmentation import Segmentation

SPANS_MM = 22 * 1.14 ** np.arange(18)  # that the nearer photo's shorter side may cover: 22 to 200 mm
TURNS = np.arange(0, 360, 10)
SIDE_PX, TEMPLATE_PX = 240, 32  # of that side, for refining and for searching
RIVALS = 14
LEAST_LIKENESS = 0.72  # a correlation; the right place gives more, even with a faint pen in a small photo
LEAD = 1.6  # a rival place must be this many times more unlike


def _ink(even: Image) -> Image:
    return np.maximum(strengths(even) - np.float32(0.12), 0)


def _ink_on_paper(picture: Image) -> Image:
    """The ink in a nearer picture. Table and fingers, being unlike the paper in its middle, are left blank."""
    paper, (rows, columns) = estimate_paper(picture, 2), picture.shape[:2]
    light = np.log(paper.astype(np.float32))
    middle = light[len(light) // 3 : -len(light) // 3, light.shape[1] // 3 : -light.shape[1] // 3]
    change = light - np.median(middle, axis=(0, 1))
    unlike = (np.abs(change).max(2) > 0.5) | (np.ptp(change, axis=2) > 0.15)
    kept = cv2.resize(cv2.erode((~unlike).view(np.uint8), np.ones((9, 9), np.uint8)), (columns, rows))
    return np.asarray(_ink(even_light(picture, paper)) * kept[..., None])


def _shrink(picture: Image, factor: float) -> tuple[Image, Array]:
    """A picture resized, and the map from its pixels to the old ones."""
    small = cv2.resize(picture, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
    shift = (1 / factor - 1) / 2
    return small, np.array([[1 / factor, 0, shift], [0, 1 / factor, shift], [0, 0, 1]])


def _guesses(near: Image, sheet: Image, px_per_mm: float) -> Iterator[tuple[float, Array]]:
    """Scores and maps from the nearer picture's pixels to the sheet's."""
    small, to_near = _shrink(near, TEMPLATE_PX / SIDE_PX)
    middle = (np.array(small.shape[::-1]) - 1) / 2
    turns = [np.vstack([cv2.getRotationMatrix2D(middle.tolist(), float(turn), 1), [0, 0, 1]]) for turn in TURNS]
    for turn in turns:
        turn[:2, 2] += (TEMPLATE_PX - 1) / 2 - middle
    templates = [cv2.GaussianBlur(cv2.warpAffine(small, turn[:2], (TEMPLATE_PX,) * 2), (0, 0), 1) for turn in turns]
    for span in SPANS_MM:
        level, to_sheet = _shrink(sheet, TEMPLATE_PX / (span * px_per_mm))
        pad = TEMPLATE_PX // 2
        level = cv2.GaussianBlur(np.pad(level, pad), (0, 0), 1)
        # Bare paper correlates with anything, so a window must hold a fair share of the template's ink.
        enough = (
            cv2.blur(level, (TEMPLATE_PX,) * 2, anchor=(0, 0))[: 1 - TEMPLATE_PX, : 1 - TEMPLATE_PX]
            > 0.4 * templates[0].mean()
        )
        for turn, template in zip(turns, templates, strict=True):
            _, score, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(level, template, cv2.TM_CCOEFF_NORMED) * enough)
            yield (
                score,
                to_sheet @ np.array([[1, 0, x - pad], [0, 1, y - pad], [0, 0, 1]]) @ turn @ np.linalg.inv(to_near),
            )


def _refine(near: Image, sheet: Image, guess: Array) -> tuple[float, Array]:
    """The guess bent to fit, and the likeness of the two pictures there, in colour."""
    step = float(np.sqrt(abs(np.linalg.det(guess))))  # pixels of the sheet to one of the nearer picture
    size, grey, sheet_grey = (
        near.shape[1::-1],
        near.mean(2),
        cv2.GaussianBlur(sheet.mean(2), (0, 0), max(0.3, step / 2)),
    )
    for factor, motion in ((0.2, cv2.MOTION_AFFINE), (0.4, cv2.MOTION_HOMOGRAPHY), (1.0, cv2.MOTION_HOMOGRAPHY)):
        seen = cv2.warpPerspective(sheet_grey, guess, size, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR)
        (first, back), (second, _) = _shrink(grey, factor), _shrink(seen, factor)
        start = np.eye(3, dtype=np.float32)[: 2 + (motion == cv2.MOTION_HOMOGRAPHY)]
        try:
            _, found = cv2.findTransformECC(first, second, start, motion, (3, 25, 1e-4), None, 7)  # type: ignore[call-overload]
        except cv2.error:  # it did not converge
            return 0.0, guess
        guess = guess @ back @ np.vstack([found, [0, 0, 1]])[:3] @ np.linalg.inv(back)
    seen = cv2.warpPerspective(sheet, guess, size, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR)
    first, second = (cv2.GaussianBlur(each, (0, 0), max(1.5, 1.8 / step)).ravel() for each in (near, seen))
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) + 1e-9)), guess


def place_photo(photo: Photo, segmentation: Segmentation) -> Array | None:
    """The homography from a nearer photo's pixels to the segmentation's millimetres, or None if no one place fits."""
    step = min(photo.size_px) / SIDE_PX
    size = np.minimum(np.round(np.array(photo.size_px) / step), 2 * SIDE_PX).astype(int)
    shift = (np.array(photo.size_px) - size * step + step - 1) / 2
    to_px = np.array([[step, 0, shift[0]], [0, step, shift[1]], [0, 0, 1]])
    small = resample(photo, to_px, (int(size[0]), int(size[1])))
    near, sheet = _ink_on_paper(small), _ink(segmentation.even)
    corners, fits = box_corners(0, 0, *size), []
    tried: list[Array] = []
    for _, guess in sorted(_guesses(near.mean(2), sheet.mean(2), segmentation.px_per_mm), key=lambda pair: -pair[0]):
        lands = project(guess, corners)
        if all(np.abs(lands - other).max() > 0.2 * np.ptp(lands, axis=0).max() for other in tried):
            tried.append(lands)
            fits.append(_refine(near, sheet, guess))
        if len(fits) == RIVALS:
            break
    likeness, best = max(fits, key=lambda fit: fit[0])
    inner = (corners + corners.mean(0)) / 2
    elsewhere = [
        like
        for like, fit in fits
        if np.abs(project(fit, inner) - project(best, inner)).max() > 4 * segmentation.px_per_mm
    ]
    if likeness < LEAST_LIKENESS or 1 - max(elsewhere, default=0) < LEAD * (1 - likeness):
        return None
    return np.asarray(segmentation.to_mm @ best @ np.linalg.inv(to_px))
