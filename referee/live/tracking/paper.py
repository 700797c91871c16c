"""Telling paper from hands and from the table, and the flat picture of the ink on it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np
from numpy.typing import ArrayLike

from referee.common.arrays import Array, Image, Points
from referee.live.tracking.light import NEUTRAL, TONES, Balance
from referee.live.tracking.pose import Pose
from referee.live.tracking.stillness import Sample
from referee.photo import Photo
from referee.photo.sheetmap import grid_to_mm, project
from referee.vision.ink.density import PAPER, density
from referee.vision.ink.segmentation import LARGEST_MM

BOLD = 0.12  # a small pencil dot is twice as dark; ghosts and scribbles on the back are paler
PX_PER_MM = 3
WIDEST_INK_MM = 9  # wider than any dot, and narrower than the shadow of a pen or a finger
SMOOTH_MM = 0.4
CLEARANCE_MM = 3  # ink nearer than this to a hand or to the table may be their shadow
# In the logarithm of red over blue. Skin and wood are warmer than paper; shadows, lit by the sky, are cooler.
WARMER, COOLER, TINTED = 0.16, 0.45, 0.16
DIMMEST = 0.62  # of the dimmest part of the sheet; a hand's shadow is lighter than this
FAINTEST = 0.035  # darker than this is ink, and not noise, at a pixel to a millimetre
STILL_INKED = 0.3  # of its darkness, or a dot or a stroke is no longer there
ASTRAY_MM = 9.0  # a pose that has slipped by one line of the ruling is so far out
GRAIN_PX, GRAIN_DARK, LEAST_GRAIN = 21, 0.08, 0.03
_LOGS = np.log(np.arange(256, dtype=np.float32) + 4)


def darkness(pixels: Image, paper: Image) -> Image:
    """How much darker each pixel is than the paper, from 0 to 255 in each colour."""
    return cv2.divide(cv2.subtract(paper, pixels), paper, scale=255)


def density_of(dark: Array) -> Array:
    """Darkness as optical density, which adds up as ink does."""
    return density((1 - dark / np.float32(255)) * PAPER)


def ink_of(dark: Image) -> Image:
    """The darkness of a small picture as one number from 0 to 1, without its noise."""
    return np.asarray(np.maximum(dark.astype(np.float32) @ np.full(3, 1 / 765, np.float32) - FAINTEST, 0))


def grain(ink: Image) -> Image:
    """How thickly dark lines lie round each pixel, however dark they are."""
    return cv2.blur(np.minimum(ink, GRAIN_DARK), (GRAIN_PX, GRAIN_PX))


def _tones(pixels: Image) -> Image:
    """Warmth, tint and brightness, as logarithms."""
    return cv2.transform(cv2.LUT(pixels, _LOGS), TONES)


@dataclass(frozen=True)
class PaperColour:
    """The range of colours that a sheet has under its light."""

    warmth: tuple[float, float]
    tint: float
    dimmest: float  # as a share of the frame's level
    grainiest: float
    balance: Balance = NEUTRAL  # of the frame that it was taken from

    @classmethod
    def of(cls, photo: Photo, pose: Pose, sample: Sample) -> Self:
        """From a sheet that is mostly in view."""
        inner = pose.flatten(photo, (10, 10), (pose.size_mm[0] - 20, pose.size_mm[1] - 20), 1)
        closed = cv2.morphologyEx(inner, cv2.MORPH_CLOSE, np.ones((WIDEST_INK_MM,) * 2, np.uint8))
        grainiest = max(LEAST_GRAIN, 1.3 * float(np.percentile(grain(ink_of(darkness(inner, closed)))[::4, ::4], 97)))
        closed = closed[::3, ::3].reshape(-1, 3)
        tones = _tones(closed[closed.max(1) >= 0.15 * closed.max()][None])[0]
        cool, usual = np.percentile(tones[:, 0], [5, 60]).tolist()
        lit = tones[tones[:, 0] < usual + WARMER]
        dimmest = float(np.exp(np.percentile(lit[:, 2], 4))) / sample.level
        warmth = min(cool - WARMER, usual - COOLER), usual + WARMER
        return cls(warmth, float(np.median(lit[:, 1])), dimmest, grainiest, sample.balance)

    def mask(self, pixels: Image, sample: Sample) -> Image:
        """1 where pixels may be of this paper, under the exposure and white balance of a frame."""
        least = np.array([self.warmth[0], self.tint - TINTED, np.log(DIMMEST * self.dimmest * sample.level)])
        most, shift = np.array([self.warmth[1], self.tint + TINTED, 9]), [*np.subtract(sample.balance, self.balance), 0]
        return cv2.inRange(_tones(pixels), least + shift, most + shift) // 255


@dataclass(frozen=True, eq=False)
class InkMap:
    """The ink on a sheet, laid flat. Every such picture of one sheet has the same pixels."""

    dark: Image  # 0 on bare paper, 255 on black, in each colour
    shown: Image  # 1 where the paper is in plain view
    px_per_mm: float

    @classmethod
    def of(cls, photo: Photo, pose: Pose, colour: PaperColour, sample: Sample) -> Self:
        """The sheet as a frame shows it."""
        px_per_mm = flat_scale(pose)
        pixels = pose.flatten(photo, (0, 0), pose.size_mm, px_per_mm)
        size = pixels.shape[1::-1]
        small = cv2.resize(cv2.blur(pixels, (3, 3)), (max(1, size[0] // 3), max(1, size[1] // 3)))
        closed = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((WIDEST_INK_MM,) * 2, np.uint8))
        shown = cv2.erode(colour.mask(closed, sample), np.ones((2 * CLEARANCE_MM + 1,) * 2))
        shown[[0, -1]] = shown[:, [0, -1]] = 0
        shown = cv2.resize(shown, size, interpolation=cv2.INTER_NEAREST_EXACT)
        dark = darkness(pixels, cv2.resize(closed, size))
        return cls(cv2.copyTo(dark, shown), shown, px_per_mm)

    @cached_property
    def to_mm(self) -> Array:
        return grid_to_mm((0, 0), self.px_per_mm)

    @cached_property
    def bold(self) -> Image:
        """The darkness in the colour that the ink takes most of, smoothed, from 0 to 1."""
        blue, green, red = cv2.split(cv2.GaussianBlur(self.dark, (5, 5), SMOOTH_MM * self.px_per_mm))
        return np.asarray(cv2.max(cv2.max(blue, green), red) * np.float32(1 / 255))

    def to_px(self, points_mm: Points) -> Points:
        """Where points of the sheet are in the picture."""
        return project(np.linalg.inv(self.to_mm), points_mm)

    def sample(self, picture: Image, points_mm: Points) -> Array:
        """The values of one of the pictures at some points, and 0 off the sheet."""
        where = self.to_px(points_mm).astype(np.float32).reshape(1, -1, 2)
        if not where.size:
            return np.zeros((0, *picture.shape[2:]))
        return np.asarray(cv2.remap(picture, where, None, cv2.INTER_LINEAR)[0])

    def shows(self, point_mm: Points) -> bool:
        """Whether a point is in plain view."""
        return bool(self.sample(self.shown, point_mm[None])[0])

    def ink_at(self, points_mm: Points) -> Array:
        """The density in each colour round each point."""
        around = points_mm[:, None] + 0.3 * np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
        return density_of(self.sample(self.dark, around).reshape(-1, 4, 3).mean(1))

    def discs(self, circles: Iterable[tuple[ArrayLike, float]]) -> Image:
        """A mask that is 1 within these circles, each a centre and a radius in millimetres."""
        mask = np.zeros_like(self.shown)
        for centre_mm, radius_mm in circles:
            x, y = (round(each * self.px_per_mm - 0.5) for each in np.ravel(centre_mm).tolist())
            cv2.circle(mask, (x, y), round(radius_mm * self.px_per_mm), 1, cv2.FILLED)
        return mask

    def with_ink_of(self, other: "InkMap", where: Image) -> "InkMap":
        """This picture, with a later one's ink in the places of a mask that the later one shows."""
        taken = cv2.bitwise_and(where, other.shown)
        return InkMap(cv2.copyTo(other.dark, taken, self.dark.copy()), self.shown | taken, self.px_per_mm)

    def hiding(self, where: Image) -> "InkMap":
        """This picture with the places of a mask out of view."""
        return InkMap(self.dark, self.shown & (1 - where), self.px_per_mm) if where.any() else self

    def without(self, where: Image) -> "InkMap":
        """This picture with bare paper in the places of a mask."""
        return InkMap(cv2.copyTo(self.dark, 1 - where), self.shown, self.px_per_mm)


def flat_scale(pose: Pose) -> float:
    """The pixels to a millimetre of a sheet's flat pictures."""
    return PX_PER_MM * min(1.0, LARGEST_MM / max(pose.size_mm))
