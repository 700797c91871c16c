"""Light that moves, and a camera that hunts after it."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.random import Generator

from calibration.render.noise import field, heading
from referee.common.arrays import Array, Image

CELL_PX = 4  # light is worked out in cells of this size
UNIT = 160  # the level that stands for a gain of 1


@dataclass(frozen=True, eq=False)
class Room:
    """The gain of each colour at each place of the frame, as time goes on."""

    tags: frozenset[str]
    size_px: tuple[int, int]
    luck: Array  # uniform numbers that set each effect's strength and pace
    edge_mm: Array  # for each cell, how far it is beyond a line through the middle
    leaves: Array

    @classmethod
    def of(cls, rng: Generator, tags: frozenset[str], size_px: tuple[int, int], px_per_mm: float) -> Self:
        columns, rows = (length // CELL_PX for length in size_px)
        cells = np.stack(np.meshgrid(np.arange(columns) - columns / 2, np.arange(rows) - rows / 2), -1)
        edge_mm = (cells @ heading(rng.normal(0, 0.4) + np.pi * rng.integers(2))) * CELL_PX / px_per_mm
        leaves = field(rng, (rows + 64, columns + 64), 22 * px_per_mm / CELL_PX)
        return cls(tags, size_px, rng.random(16), edge_mm.astype(np.float32), leaves)

    def lit(self, picture: Image, t: float) -> Image:
        """The picture under the light of this moment."""
        if not self.tags & {"flicker", "window", "hard-shadow", "hunting"}:
            return picture
        gain = np.ones((*self.edge_mm.shape, 3), np.float32)
        for tag, effect in (
            ("flicker", self._bands),
            ("window", self._window),
            ("hard-shadow", self._shadow),
            ("hunting", self._hunting),
        ):
            if tag in self.tags:
                gain *= effect(t)
        return cv2.multiply(picture, cv2.resize(cv2.convertScaleAbs(gain, alpha=UNIT), self.size_px), scale=1 / UNIT)

    def _bands(self, t: float) -> Array:
        """A lamp at 100 or 120 Hz, under a rolling shutter that is a little out of step with it."""
        mains, readout, beat, depth, warmth = self.luck[:5]
        rows = np.linspace(0, 0.012 + 0.03 * readout, len(self.edge_mm))
        lamp = np.abs(np.sin(np.pi * ((100 if mains < 0.5 else 120) * rows + (0.3 + 4.4 * beat) * t)))
        lamp = cv2.GaussianBlur(lamp, (1, 0), 0, sigmaY=3).ravel() - 0.64
        return np.asarray(1 + lamp[:, None, None] * (0.12 + 0.3 * depth) * np.array([1 - 0.3 * warmth, 1, 1]))

    def _window(self, t: float) -> Array:
        """The soft edge of a curtain that sways, and leaves behind it."""
        depth, pace, soft = self.luck[5:8]
        edge = 1 / (
            1 + np.exp(-np.clip((self.edge_mm - 70 * np.sin(t * (0.1 + 0.5 * pace))) / (3 + 9 * soft), -30, 30))
        )
        shift = np.array([[1, 0, -32 + 12 * np.sin(1.3 * t)], [0, 1, -32 + 6 * np.sin(0.9 * t + 1)]])
        leaves = 0.5 + 0.5 * np.tanh(2 * cv2.warpAffine(self.leaves, shift, self.edge_mm.shape[::-1]))
        shade = (0.15 + 0.2 * depth) * np.maximum(edge, 0.7 * leaves)
        return np.asarray(1 - shade[..., None] * np.array([0.8, 1, 1.05], np.float32))

    def _shadow(self, t: float) -> Array:
        """A deep one with a sharp edge, which stands still."""
        depth, place, soft = self.luck[8:11]
        edge = np.clip((self.edge_mm - 60 - 70 * place) / (1 + 5 * soft), 0, 1)
        return np.asarray(1 - (0.35 + 0.27 * depth) * edge[..., None] * np.array([0.85, 1, 1], np.float32))

    def _hunting(self, t: float) -> Array:
        """Exposure and white balance that swing to and fro, and now and then jump."""
        pace, size, tint = self.luck[11:14]
        jumps = np.sign(np.sin(t * (0.5 + pace) + 1)), np.sign(np.sin(t * 0.37 + 2))
        exposure = 0.88 + (0.04 + 0.07 * size) * (np.sin(t * (2 + 3 * pace)) + jumps[0])
        return np.asarray(exposure * (1 + (0.02 + 0.035 * tint) * (np.sin(t * 1.1) + jumps[1]) * np.array([1, 0, -1])))

    def defocus_mm(self, t: float) -> float:
        """A lens that looks for a better focus every few seconds."""
        since_s = (t + 3) % (5 + 6 * self.luck[14])
        return float(0.9 * abs(np.sin(since_s * 2 * np.pi / 0.7))) if "hunting" in self.tags and since_s < 0.7 else 0.0
