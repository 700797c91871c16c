"""Random fields and curves."""

from collections.abc import Sequence
from functools import cache
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from referee.common.arrays import Array, Image, Points

T = TypeVar("T")
BANK_PX = 1024


def pick(rng: Generator, choices: Sequence[T]) -> T:
    """One of the choices, with its own type."""
    return choices[int(rng.integers(len(choices)))]


@cache
def _bank() -> Image:
    return np.tile(np.random.default_rng(0).standard_normal((BANK_PX, BANK_PX), np.float32), (2, 2))


def white(rng: Generator, shape: tuple[int, ...]) -> Image:
    """Unit noise, cut from a bank because drawing it afresh is the slowest part of rendering."""
    top, left = rng.integers(BANK_PX, size=2)
    tile = _bank()[top : top + min(shape[0], BANK_PX), left : left + min(shape[1], BANK_PX)]
    return cv2.copyMakeBorder(tile, 0, shape[0] - tile.shape[0], 0, shape[1] - tile.shape[1], cv2.BORDER_WRAP)


def field(rng: Generator, shape: tuple[int, ...], cell_px: float) -> Image:
    """Smooth noise of about unit spread, whose features are about `cell_px` across."""
    if cell_px <= 1:
        return white(rng, shape) * np.float32(cell_px)
    coarse = white(rng, (int(shape[0] / cell_px) + 2, int(shape[1] / cell_px) + 2))
    return cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def wave(rng: Generator, at: Array, wavelength: float) -> Array:
    """A smooth random function of unit spread."""
    rates, phases = rng.uniform(0.5, 1.6, 4) * 2 * np.pi / wavelength, rng.uniform(0, 7, 4)
    return np.asarray(np.sin(at[:, None] * rates + phases).sum(1) / np.sqrt(2))


def heading(angle: Array | float) -> Points:
    """Unit vectors at these angles."""
    return np.stack([np.cos(angle), np.sin(angle)], -1)


def turned(points: Points, angle: float) -> Points:
    """Points turned about the origin."""
    return np.asarray(points @ heading(np.array([angle, angle + np.pi / 2])))
