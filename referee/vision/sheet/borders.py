"""The photo within a screenshot.

An app's bars are of exactly one colour, which no stretch of a photo is, and they end on a row or column of pixels.
"""

import math

import cv2
import numpy as np

from referee.common.arrays import Array, Image
from referee.photo import Photo

Box = tuple[int, int, int, int]  # left, top, right and bottom

_MAX_PIXELS = 4_200_000  # looked at; most screenshots are within it, and so are cut to the pixel
_SAMPLES = 96  # along each row or column
_SAME_LEVELS = 1  # what recompression does to a flat colour
_FLAT_SHARE = 0.85  # of a line of a bar; the rest may be an icon or a caption
_OTHER_LEVELS = 5  # the least difference between a bar and the photo beside it
_RINGING_PX = 20  # compression ripples a bar this far from the photo
_SUDDEN = 0.7  # of the difference between bar and photo is made within three lines
_MAX_CUTS = 8  # tried on each side; a burnt-out or black stretch of the photo makes false ones
_LEAST_SHARE = 0.15  # of the screenshot's width and height is photo
_MAX_BAR_COLOUR_SHARE = 0.3  # a "bar" whose colour fills more of the "photo" is the white of a scanned sheet
_MAX_LONE_BAR_SHARE = 0.15  # apps centre a photo, so a deeper bar with none opposite is a burnt-out half of the sheet


def trim_borders(photo: Photo) -> Box:
    """The box of the photo within a screenshot's bars and buttons, or else of the whole picture."""
    rows, columns = photo.pixels.shape[:2]
    if min(rows, columns) < _SAMPLES:
        return 0, 0, *photo.size_px
    level = max(0, math.ceil(math.log(rows * columns / _MAX_PIXELS, 4)))
    pixels = photo.halved(level)
    rows, columns = pixels.shape[:2]
    left, top, right, bottom = 0, 0, columns, rows
    for _ in range(2):  # a bar of one direction can hide the cuts of the other
        before = left, top, right, bottom
        top, bottom = _photo_span(_sample(pixels[:, left:right], (_SAMPLES, rows)))
        left, right = _photo_span(cv2.transpose(_sample(pixels[top:bottom], (columns, _SAMPLES))))
        if (left, top, right, bottom) == before:
            break
    step, (width, height) = 2**level / photo.scale, photo.size_px
    return (
        round(left * step),
        round(top * step),
        width if right == columns else round(right * step),
        height if bottom == rows else round(bottom * step),
    )


def _sample(pixels: Image, size: tuple[int, int]) -> Image:
    return cv2.resize(pixels, size, interpolation=cv2.INTER_NEAREST)


def _photo_span(lines: Image) -> tuple[int, int]:
    """Of some samples from each row, or from each column: the photo's first line and the line after its last."""
    count = len(lines)
    green = cv2.extractChannel(lines, 1).astype(np.int16)
    usual = np.sort(green[:, _SAMPLES // 10 :: _SAMPLES // 5], axis=1)[:, 2, None]  # the median of five
    flat = np.count_nonzero(np.abs(green - usual) <= _SAME_LEVELS, axis=1) >= _FLAT_SHARE * _SAMPLES
    bounds = np.concatenate([[-1], np.flatnonzero(flat), [count]])
    longest = int(np.diff(bounds).argmax())
    start, end = bounds[longest] + 1, bounds[longest + 1]
    if not flat.any() or end - start < _LEAST_SHARE * count:
        return 0, count
    middle = (start + end) // 2
    before, after = _bar_depth(lines, flat, middle), _bar_depth(lines[::-1], flat[::-1], count - middle)
    if min(before, after) == 0 and max(before, after) > _MAX_LONE_BAR_SHARE * count:
        return 0, count
    return before, count - after


def _bar_depth(lines: Image, flat: Array, middle: int) -> int:
    """Going outwards from the photo's middle, the number of lines that lie beyond the first clean cut."""
    ends = np.flatnonzero(flat[:middle] & ~flat[1 : middle + 1])
    for last in ends[::-1][:_MAX_CUTS]:
        near = lines[last : last + _RINGING_PX].astype(np.int16)
        colour = np.median(near[0], axis=0)
        ranked = np.sort(np.abs(near - colour).max(axis=2), axis=1)
        gaps = np.pad(ranked[:, _SAMPLES // 2], (2, 6), mode="edge")
        first = int((gaps[2:-6] > max(_OTHER_LEVELS, gaps[:-6].max() / 4)).argmax())  # the photo's first line
        # Two lines earlier nearly all must still be bar, which is not so at a sheet's edge that is slightly askew.
        before, after, beyond = ranked[max(0, first - 2), int(_FLAT_SHARE * _SAMPLES)], gaps[first + 3], gaps[first + 8]
        if first > 0 and after - before > max(_OTHER_LEVELS, _SUDDEN * beyond):
            like_bar = np.abs(lines[last + first : 2 * middle - last : 8] - colour).max(axis=2) <= _SAME_LEVELS
            if like_bar.sum() < _MAX_BAR_COLOUR_SHARE * like_bar.size:
                return int(last + first)
    return 0
