"""From decoded samples of any depth and layout to upright 8-bit colour of a bounded size."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from referee.common.arrays import Array, Image
from referee.common.errors import TooLargeError, UnreadableError

MAX_PIXELS = 250_000_000  # above every phone's camera
MAX_HELD_PIXELS = 27_000_000  # a 108 MP photo halved; more pixels show no more of a pen line
MOST_OBLONG = 50  # a phone's panorama is about ten times as long as it is high
_STRIP_PIXELS = 4_000_000  # converted at a time, so that no second copy of a huge picture is made


@dataclass(frozen=True, eq=False)
class Decoded:
    """A picture as its file stores it: 8-bit blue, green, red, perhaps reduced, not yet turned."""

    pixels: Image
    size: tuple[int, int]  # at full size
    orientation: int = 1  # as in EXIF
    profile: bytes | None = None  # ICC
    pages: int = 1  # of the file


def check_size(size: tuple[int, int]) -> None:
    """Refuse a picture that is too large or too narrow, before any memory is spent on it."""
    width, height = size
    if max(size) > MOST_OBLONG * min(size):
        raise UnreadableError(f"The picture is a strip of {width} × {height} pixels. Give a photo of the sheet.")
    if width * height > MAX_PIXELS:
        raise TooLargeError(
            f"The picture has {width} × {height} pixels, and the referee reads up to {MAX_PIXELS // 10**6} "
            "megapixels. Save it smaller: 12 megapixels are plenty."
        )


def reduction(size: tuple[int, int]) -> int:
    """The whole number by which a picture of this size is reduced."""
    return math.ceil(math.sqrt(size[0] * size[1] / MAX_HELD_PIXELS))


def to_bgr(samples: Array, *, rgb: bool) -> Image:
    """Grey or colour samples of any depth, with or without alpha, as reduced 8-bit colour on white."""
    white = white_level(samples)
    size = samples.shape[1], samples.shape[0]
    return join_strips(size, lambda top, bottom: convert(samples[top:bottom], white, rgb=rgb))


def join_strips(size: tuple[int, int], read_rows: Callable[[int, int], Image]) -> Image:
    """Build the reduced picture from strips of 8-bit colour, each asked for by its first row and its end."""
    across, down = (min(reduction(size), length) for length in size)
    columns, rows = size[0] // across, size[1] // down
    pixels = np.empty((rows, columns, 3), np.uint8)
    step = max(1, _STRIP_PIXELS // (size[0] * down))
    for top in range(0, rows, step):
        bottom = min(rows, top + step)
        strip = read_rows(top * down, bottom * down)[:, : columns * across]
        pixels[top:bottom] = cv2.resize(strip, (columns, bottom - top), interpolation=cv2.INTER_AREA)
    return pixels


def white_level(samples: Array) -> float:
    """The value that stands for white. Floats and wide integers do not say, so their range is looked at."""
    if samples.dtype == np.uint8:
        return 255
    step = max(1, math.isqrt(samples.size // _STRIP_PIXELS))
    some = samples[::step, ::step]
    top = float(np.max(some, where=np.isfinite(some), initial=0))
    if samples.dtype.kind in "fb":
        return next((white for white in (1, 255, 65535) if top <= 4 * white), top)  # highlights may pass white
    return next((white for white in (255, 1023, 4095, 16383, 65535) if top <= white), top)


def convert(samples: Array, white: float, *, rgb: bool) -> Image:
    """Samples as 8-bit blue, green, red, with whatever is transparent laid onto white."""
    if samples.dtype != np.uint8:
        if samples.dtype != np.uint16:
            samples = np.nan_to_num(samples.astype(np.float32), copy=False).clip(0, white)
        flat = np.ascontiguousarray(samples).reshape(len(samples), -1)
        samples = cv2.convertScaleAbs(flat, alpha=255 / white).reshape(samples.shape)
    samples = np.atleast_3d(np.ascontiguousarray(samples))
    channels = samples.shape[2]
    if channels <= 2:
        colour = cv2.cvtColor(samples[..., 0], cv2.COLOR_GRAY2BGR)
    elif channels == 3:
        colour = cv2.cvtColor(samples, cv2.COLOR_RGB2BGR) if rgb else samples
    else:
        colour = cv2.cvtColor(samples, cv2.COLOR_RGBA2BGR if rgb else cv2.COLOR_BGRA2BGR)
    if channels in (2, 4) and (alpha := cv2.extractChannel(samples, channels - 1)).min() < 255:
        ink = cv2.multiply(cv2.bitwise_not(colour), cv2.cvtColor(alpha, cv2.COLOR_GRAY2BGR), scale=1 / 255)
        return cv2.bitwise_not(ink)
    return colour


def turn_upright(pixels: Image, size: tuple[int, int], orientation: int) -> tuple[Image, tuple[int, int]]:
    """Apply an EXIF orientation to the pixels and to the full size. An unknown one changes nothing."""
    if orientation in (5, 6, 7, 8):
        pixels, size = cv2.transpose(pixels), (size[1], size[0])
    axis = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}.get(orientation)
    return (pixels if axis is None else cv2.flip(pixels, axis, dst=pixels)), size
