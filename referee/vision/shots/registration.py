"""Where on the sheet a nearer photo belongs.

A line drawing has few features that survive a change of scale, so the middle of the nearer photo is tried at every
place, turn and size, and the best fits are refined and compared. Each fit says which part of the photo is
table, and is judged on the rest (masked normalised cross-correlation; Padfield, 2012), so the table need not be
recognised. The refinement maximises the enhanced correlation coefficient, ECC (Evangelidis and Psarakis, 2008).
"""

from collections.abc import Iterator

import cv2
import numpy as np
import shapely

from referee.common.arrays import Array, Image, Points
from referee.photo import Photo
from referee.photo.sheetmap import project, resample, warp
from referee.vision.ink.density import estimate_paper, even_light, strengths
from referee.vision.ink.segmentation import Segmentation
from referee.vision.sheet.framing import box_corners
from referee.vision.tracing import fill, parts

SPANS_MM = 22 * 1.14 ** np.arange(18)  # that the nearer photo's shorter side may cover: 22 to 200 mm
TURNS = np.arange(0, 360, 10)
SIDE_PX, TEMPLATE_PX = 240, 32  # of that side, for refining and for searching
RIVALS = 14
EDGE_MM = 3  # of the sheet's rim is not compared: the edge is known no better, and has a shadow
SLACK_PX = 2  # of the template: how far the steps in turn and size, and the blur, can bring the table onto the sheet
LEAST_ON_SHEET = 0.4  # of the nearer photo; a fit that calls more of it table explains too little
INK_SHARE = 0.4  # a faint pen in a small photo keeps this much of the ink that a near one shows
NEAR_INK_SHARE = 0.1  # the other way round it may be less, as the noise of a dim first photo adds to its ink
STRIP_INK = 0.1  # a table that is darker than the paper by less misleads nothing
MOST_STRETCH = 3  # of the largest scale in a nearer photo over its least; a camera tilted by 30° gives about 2.5
# The size of the pictures, the motion, and the pixels by which the sheet's edge may still be out.
REFINEMENTS = ((0.2, cv2.MOTION_AFFINE, 12), (0.4, cv2.MOTION_HOMOGRAPHY, 4), (1.0, cv2.MOTION_HOMOGRAPHY, 0))
BLUR_MM = 0.7  # the two are compared no more sharply than a far photo shows the sheet
LEAST_LIKENESS = 0.85  # a correlation; the right place gives 0.87 to 1, and a like shape on another sheet up to 0.84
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


def _without_strips(ink: Image) -> Image:
    """Less what runs far along the border. A strip of table is bolder than any pen, and would mislead the search."""
    _, labels = cv2.connectedComponents((ink > STRIP_INK).view(np.uint8))
    along = np.bincount(np.r_[labels[0], labels[-1], labels[:, 0], labels[:, -1]], minlength=labels.max() + 1)
    strips = (along > SIDE_PX / 4)[np.asarray(labels, np.int32)] & (labels > 0)
    return np.asarray(ink * (cv2.dilate(strips.view(np.uint8), np.ones((5, 5), np.uint8)) == 0))


def _shrink(picture: Image, factor: float) -> tuple[Image, Array]:
    """A picture resized, and the map from its pixels to the old ones."""
    small = cv2.resize(picture, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
    shift = (1 / factor - 1) / 2
    return small, np.array([[1 / factor, 0, shift], [0, 1 / factor, shift], [0, 0, 1]])


def _paper_mask(segmentation: Segmentation) -> Image:
    """1 on the sheet, and 0 on the table and along the edges."""
    inner = [shapely.get_coordinates(part.exterior) for part in parts(segmentation.shown.buffer(-EDGE_MM))]
    return fill(inner, segmentation.to_mm, segmentation.even.shape).astype(np.float32)


def _correlations(level: Image, mask: Image, templates: list[Image]) -> Iterator[Image]:
    """Each template's normalised cross-correlation with every window of a picture, over the mask's pixels alone."""
    rows, columns = np.subtract(level.shape, TEMPLATE_PX - 1)
    size = tuple(map(cv2.getOptimalDFTSize, level.shape))

    def spectrum(picture: Image) -> Image:
        padded = np.zeros(size, np.float32)
        padded[: len(picture), : picture.shape[1]] = picture
        return cv2.dft(padded, nonzeroRows=len(picture))

    def sums(picture: Image, template: Image) -> Image:
        product = cv2.mulSpectrums(picture, template, 0, conjB=True)
        return cv2.idft(product, flags=cv2.DFT_REAL_OUTPUT | cv2.DFT_SCALE)[:rows, :columns]

    ink, paper, window = spectrum(level * mask), spectrum(mask), spectrum(np.ones_like(templates[0]))
    count = np.maximum(sums(paper, window), 1)
    total = sums(ink, window)
    spread = sums(spectrum(level * level * mask), window) - total * total / count
    usable = count > LEAST_ON_SHEET * TEMPLATE_PX**2
    for template in templates:
        values = spectrum(template)
        own = sums(paper, values)
        own_spread = sums(paper, spectrum(template * template)) - own * own / count
        # Bare paper correlates with anything, so each must hold a fair share of the other's ink.
        enough = usable & (total > INK_SHARE * own) & (own > NEAR_INK_SHARE * total)
        yield enough * (sums(ink, values) - own * total / count) / np.sqrt(np.maximum(spread * own_spread, 1e-3))


def _guesses(near: Image, sheet: Image, mask: Image, px_per_mm: float) -> Iterator[tuple[float, Array]]:
    """Scores and maps from the nearer picture's pixels to the sheet's."""
    small, to_near = _shrink(_without_strips(near), TEMPLATE_PX / SIDE_PX)
    middle = (np.array(small.shape[::-1]) - 1) / 2
    turns = [np.vstack([cv2.getRotationMatrix2D(middle.tolist(), float(turn), 1), [0, 0, 1]]) for turn in TURNS]
    for turn in turns:
        turn[:2, 2] += (TEMPLATE_PX - 1) / 2 - middle
    templates = [cv2.GaussianBlur(cv2.warpAffine(small, turn[:2], (TEMPLATE_PX,) * 2), (0, 0), 1) for turn in turns]
    pad, slack = TEMPLATE_PX // 2, np.ones((2 * SLACK_PX + 1,) * 2, np.uint8)
    for span in SPANS_MM:
        factor = TEMPLATE_PX / (span * px_per_mm)
        level, to_sheet = _shrink(sheet, factor)
        level = cv2.GaussianBlur(np.pad(level, pad), (0, 0), 1)
        on_sheet = cv2.erode(np.pad(_shrink(mask, factor)[0], pad), slack)
        for turn, scores in zip(turns, _correlations(level, on_sheet, templates), strict=True):
            _, score, _, (x, y) = cv2.minMaxLoc(scores)
            yield (
                score,
                to_sheet @ np.array([[1, 0, x - pad], [0, 1, y - pad], [0, 0, 1]]) @ turn @ np.linalg.inv(to_near),
            )


def _refine(near: Image, sheet: Image, mask: Image, guess: Array, px_per_mm: float) -> tuple[float, Array]:
    """The guess bent to fit, and the likeness in colour of the two pictures where it puts the sheet."""
    step = float(np.sqrt(abs(np.linalg.det(guess))))  # pixels of the sheet to one of the nearer picture
    grey, sheet_grey = near.mean(2), cv2.GaussianBlur(sheet.mean(2), (0, 0), max(0.3, step / 2))

    def warped(picture: Image, to_sheet: Array) -> Image:
        return warp(picture, to_sheet, (grey.shape[1], grey.shape[0]))

    for factor, motion, slack_px in REFINEMENTS:
        on_sheet = cv2.erode(warped(mask, guess), np.ones((2 * slack_px + 1,) * 2, np.uint8))
        (first, back), (second, _) = (_shrink(each * on_sheet, factor) for each in (grey, warped(sheet_grey, guess)))
        start = np.eye(3, dtype=np.float32)[: 2 + (motion == cv2.MOTION_HOMOGRAPHY)]
        try:
            _, found = cv2.findTransformECC(first, second, start, motion, (3, 25, 1e-4), None, 7)  # type: ignore[call-overload]
        except cv2.error:  # it did not converge
            return 0.0, guess
        guess = guess @ back @ np.vstack([found, [0, 0, 1]])[:3] @ np.linalg.inv(back)
    on_sheet = warped(mask, guess)[..., None]
    if on_sheet.mean() < LEAST_ON_SHEET or not _is_plausible(guess, box_corners(0, 0, *grey.shape[::-1])):
        return 0.0, guess
    return _likeness(near * on_sheet, warped(sheet, guess) * on_sheet, max(1.5, BLUR_MM * px_per_mm / step)), guess


def _is_plausible(to_sheet: Array, corners: Points) -> bool:
    """Whether a camera held over the sheet could give this map: its scale is much the same everywhere and every way."""
    steps = project(to_sheet, corners[:, None] + np.eye(2)) - project(to_sheet, corners)[:, None]
    scales = np.linalg.svd(steps, compute_uv=False)
    return bool(scales.max() < MOST_STRETCH * scales.min())


def _likeness(first: Image, second: Image, blur_px: float) -> float:
    """The correlation of two pictures of ink, over the whole or weighted to the middle, whichever is less.

    A strip of table along the border is bolder than all the ink, and alone would match a much enlarged line.
    """
    first, second = (cv2.GaussianBlur(each, (0, 0), blur_px) for each in (first, second))
    middle = np.outer(np.hanning(first.shape[0]), np.hanning(first.shape[1]))[..., None]
    return min(
        float(np.vdot(one, other) / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-9))
        for one, other in ((first, second), (first * middle, second * middle))
    )


def place_photo(photo: Photo, segmentation: Segmentation) -> Array | None:
    """The homography from a nearer photo's pixels to the segmentation's millimetres, or None if no one place fits."""
    step = min(photo.size_px) / SIDE_PX
    size = np.minimum(np.round(np.array(photo.size_px) / step), 2 * SIDE_PX).astype(int)
    shift = (np.array(photo.size_px) - size * step + step - 1) / 2
    to_px = np.array([[step, 0, shift[0]], [0, step, shift[1]], [0, 0, 1]])
    small = resample(photo, to_px, (int(size[0]), int(size[1])))
    near, sheet, mask = _ink_on_paper(small), _ink(segmentation.even), _paper_mask(segmentation)
    corners, fits = box_corners(0, 0, *size), []
    tried: list[Array] = []
    for _, guess in sorted(
        _guesses(near.mean(2), sheet.mean(2), mask, segmentation.px_per_mm), key=lambda pair: -pair[0]
    ):
        lands = project(guess, corners)
        if all(np.abs(lands - other).max() > 0.2 * np.ptp(lands, axis=0).max() for other in tried):
            tried.append(lands)
            fits.append(_refine(near, sheet, mask, guess, segmentation.px_per_mm))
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
