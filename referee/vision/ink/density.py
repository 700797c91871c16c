"""Ink as a share of the paper around it, whatever the light."""

import cv2
import numpy as np

from referee.common.arrays import Array, Image

PAPER = 232  # the level of bare paper once the light is evened; the rest is room for noise
WIDEST_INK_MM = 25  # anything dark and wider than this is taken for shadow
FAINT = 0.15  # ink weaker than this share is stretched, so that a faint mark is not lost beside a bold line

_LEVELS = 1 - np.arange(256, dtype=np.float32) / PAPER
# Dark ink is stretched too, so that a mark shows under a line.
_DEPTHS = -np.log(np.maximum(1 - _LEVELS, 0) * 0.96 + 0.04) - _LEVELS
_STRENGTHS = (np.sign(_LEVELS) * np.log1p(np.abs(_LEVELS) / FAINT) + 0.7 * _DEPTHS).astype(np.float32)


def estimate_paper(flat: Image, px_per_mm: float) -> Image:
    """The paper as it would look with no ink on it, at one pixel a millimetre, by a morphological closing."""
    size = (max(1, round(flat.shape[1] / px_per_mm)), max(1, round(flat.shape[0] / px_per_mm)))
    small = cv2.resize(cv2.blur(flat, (3, 3)), size)
    closed = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((WIDEST_INK_MM, WIDEST_INK_MM), np.uint8))
    return np.maximum(cv2.blur(closed, (3, 3)), 8)


def even_light(flat: Image, paper: Image) -> Image:
    """The flat picture with its paper at the level `PAPER` everywhere."""
    return cv2.divide(flat, cv2.resize(paper, flat.shape[1::-1]), scale=PAPER)


def even_patch(patch: Image) -> Image:
    """The same for a patch a few millimetres wide, whose light is even and whose brighter part is paper."""
    sample = patch[::3, ::3].reshape(-1, 3)
    order = np.argsort(sample @ np.ones(3, np.uint16), kind="stable")
    paper = np.maximum(sample[order[len(order) * 7 // 10 :]].mean(0), 8)
    return cv2.transform(patch, np.diag(PAPER / paper))


def strengths(even: Image) -> Image:
    """What the networks are shown: 0 on paper and about 3 on black, in each colour."""
    return cv2.LUT(even, _STRENGTHS)


def density(even: Array) -> Array:
    """Optical density in each colour, which adds up as ink does."""
    return np.asarray(-np.log(np.clip(even / PAPER, 0.04, 1)))


def hue(inks: Array) -> Array:
    """Densities scaled to length 1, so that a dot and its faint mark come out alike. No ink at all is grey."""
    padded = inks + 0.02
    return np.asarray(padded / np.linalg.norm(padded, axis=-1, keepdims=True))


def hue_gap(first: Array, second: Array) -> Array:
    """The distance between the hues of two inks, or of each pair."""
    return np.asarray(np.linalg.norm(hue(first) - hue(second), axis=-1))
