"""What a pen's line is like from close by: broken by the paper's tooth, or a strip of somebody's real line."""

import cv2
import numpy as np
from numpy.random import Generator
from scipy.spatial import KDTree

from calibration.render.hand import lengths
from calibration.render.materials import STRIP_LINE_PX
from calibration.render.noise import field
from referee.common.arrays import Image, Points


def toothed(rng: Generator, amount: Image, tooth: float, px_per_mm: float) -> Image:
    """Ink whose edge is ragged and swells with the pressure, and still lies where it did on average."""
    soft = cv2.GaussianBlur(amount, (0, 0), 0.11 * px_per_mm)
    peaks = field(rng, amount.shape, rng.uniform(0.14, 0.3) * px_per_mm) * tooth
    pressure = field(rng, amount.shape, 5 * px_per_mm) * 0.1
    return np.asarray(np.clip((amount + soft) / 2 * (1 + pressure) + peaks * np.sqrt(soft) * (1.2 - soft), 0, 1.4))


def along_paths(rng: Generator, strip: Image, paths_px: list[Points], width_px: float, shape: tuple[int, ...]) -> Image:
    """A straight real line, bent to follow each path and scaled to a width."""
    amount, scale = np.zeros(shape, np.float32), STRIP_LINE_PX / width_px
    if scale > 1.5:  # the strip is sampled too sparsely to be used as it is
        strip = cv2.GaussianBlur(strip, (0, 0), 0.35 * scale)
    for path in paths_px:
        along = lengths(path)
        steps = np.linspace(0, along[-1], int(along[-1]) + 2)
        middle = np.c_[np.interp(steps, along, path[:, 0]), np.interp(steps, along, path[:, 1])]
        band = cv2.polylines(np.zeros(shape, np.uint8), [middle.astype(np.int32)], False, 1, int(2 * width_px) + 4)
        if (pixels := cv2.findNonZero(band)) is None:
            continue
        pixels = pixels.reshape(-1, 2)
        nearest = KDTree(middle).query(pixels)[1]
        ways = np.gradient(middle, axis=0)[nearest].view(complex)[:, 0]
        offsets = (pixels - middle[nearest]).view(complex)[:, 0] * np.exp(-1j * np.angle(ways))
        across = np.copysign(np.hypot(offsets.imag, np.maximum(np.abs(offsets.real) - 0.5, 0)), offsets.imag)
        columns = (steps[nearest] * scale + rng.uniform(0, strip.shape[1])) % (strip.shape[1] - 1)
        where = np.stack([columns, across * scale + (len(strip) - 1) / 2], 1).astype(np.float32)[:32000]
        amount[tuple(pixels[: len(where), ::-1].T)] += cv2.remap(strip, where[None], None, 1)[0]
    return np.minimum(amount, 1.4)
