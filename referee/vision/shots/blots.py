"""Blots that may be dots or marks: the peaks of the segmentation."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
import shapely

from referee.common.arrays import Array, Image, Points
from referee.game.board import Blot
from referee.photo.reading import Reading
from referee.photo.sheetmap import project
from referee.vision.ink.density import density
from referee.vision.ink.segmentation import WIDEST_BLOT_MM, Segmentation
from referee.vision.tracing import point

FAINTEST = 0.03  # blots are collected generously, since their partners weed them out
MOST_BLOTS = 600  # 300 shots; the strongest are kept
SAME_PEAK = 0.35  # of a blot's width: a lower peak so near is a shoulder of the same blot
LEAST_PATTERN = 24  # fewer blots are no printed pattern
ROW_MM = 0.5  # a printed row is so regular, and no hand is
STRAY_RADIUS_MM = 1.0
AROUND = np.exp(2j * np.pi * np.arange(8) / 8).view(float).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Blots:
    """Candidates, one to a row."""

    centres_mm: Points
    beliefs: Array
    dot_chances: Array  # that it is a dot, given that it is a blot
    inks: Array  # (n, 3) densities
    widths_mm: Array
    printed: Array  # the chance that it is print

    @classmethod
    def known(cls, pairs_mm: Points) -> Self:
        """Dots and their marks, (n, 2, 2), that are beyond doubt."""
        ones, roles = np.ones(2 * len(pairs_mm)), np.tile([0.99, 0.01], len(pairs_mm))
        return cls(pairs_mm.reshape(-1, 2), 0.99 * ones, roles, np.outer(ones, (1, 1, 1)), 2 * ones, 0 * ones)

    def __len__(self) -> int:
        return len(self.beliefs)

    def take(self, rows: Array) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))


def _tops_px(peaks: Image) -> Points:
    """The top of each peak to a fraction of a pixel, highest first."""
    peaks = cv2.GaussianBlur(peaks, (5, 5), 0.8)  # a sure peak is flat on top
    tops = (peaks >= cv2.dilate(peaks, np.ones((3, 3), np.uint8))) & (peaks > FAINTEST)
    tops[[0, -1]] = tops[:, [0, -1]] = False
    found = np.flatnonzero(tops)
    rows, columns = np.divmod(found[np.argsort(-peaks.flat[found], kind="stable")[:MOST_BLOTS]], peaks.shape[1])
    top, steps = np.log(peaks[rows, columns]), []
    for across, down in ((1, 0), (0, 1)):  # a parabola through three logarithms finds the top of a bell
        before, after = (np.log(peaks[rows + way * down, columns + way * across] + 1e-6) for way in (-1, 1))
        steps.append((after - before) / np.maximum(2 * (2 * top - before - after), 1e-6))
    return np.asarray(np.c_[columns + steps[0], rows + steps[1]])


def in_rows(centres_mm: Points, others_mm: Points) -> Array:
    """Whether each centre is one of four points, evenly spaced in a line, as in a printed grid or a binding."""
    if len(others_mm) < LEAST_PATTERN or not len(centres_mm):
        return np.zeros(len(centres_mm), bool)
    apart = np.abs(centres_mm.view(complex) - others_mm.view(complex).T)
    nearest = np.argpartition(np.where(apart > 5 * ROW_MM, apart, np.inf), 4)[:, :4]
    steps = others_mm[nearest] - centres_mm[:, None]
    expected = centres_mm[:, None, None] + np.array([-2, -1, 2, 3])[:, None] * steps[:, :, None]
    met, _ = shapely.STRtree(np.asarray(shapely.points(others_mm))).query(
        shapely.points(expected.reshape(-1, 2)), "dwithin", ROW_MM
    )
    found = np.isin(np.arange(expected.size // 2), met).reshape(expected.shape[:-1])
    return np.asarray((found[..., 1:] & found[..., :-1]).any((1, 2)))


def inks_at(segmentation: Segmentation, centres_mm: Points, widths_mm: Array) -> tuple[Array, Array]:
    """The density of the darkest quarter of each blot, since a ring or an X is mostly paper, and how solid it is."""
    spokes = np.concatenate([share * AROUND for share in (0.15, 0.4, 0.7)])
    samples = density(
        segmentation.sample(segmentation.even, centres_mm[:, None] + widths_mm[:, None, None] / 2 * spokes)
    )
    darkest = np.argsort(-samples.sum(2), axis=1, kind="stable")[:, : len(spokes) // 4, None]
    inks = np.take_along_axis(samples, darkest, 1).mean(1)
    return inks, (samples.mean(1).sum(1) + 0.05) / (inks.sum(1) + 0.05)


def find_blots(segmentation: Segmentation) -> Blots:
    """Every blot, the plainest first."""
    centres = project(segmentation.to_mm, _tops_px(segmentation.dots + segmentation.marks))
    widths = WIDEST_BLOT_MM * segmentation.sample(segmentation.widths, centres)
    dots, marks = (segmentation.sample(each, centres).astype(float) for each in (segmentation.dots, segmentation.marks))
    same = np.linalg.norm(centres[:, None] - centres, axis=2) < SAME_PEAK * np.minimum.outer(widths, widths)
    inks, _ = inks_at(segmentation, centres, widths)
    printed = np.maximum(segmentation.sample(segmentation.printed, centres), in_rows(centres, centres))
    blots = Blots(centres, np.clip(dots + marks, FAINTEST, 0.99), dots / (dots + marks + 1e-9), inks, widths, printed)
    return blots.take(~np.tril(same, -1).any(1))


def stray_blots(blots: Blots, segmentation: Segmentation, reading: Reading) -> tuple[Blot, ...]:
    """The plain blots that belong to no shot of a reading."""
    centres = reading.sheet_map.to_mm(segmentation.sheet_map.to_px(blots.centres_mm[blots.beliefs > 0.6]))
    used = np.reshape([blot.centre_mm for shot in reading.shots for blot in (shot.dot, shot.mark)], (-1, 2))
    free = np.linalg.norm(centres[:, None] - used, axis=2).min(1, initial=np.inf) > 2 * STRAY_RADIUS_MM
    return tuple(Blot.disc(point(centre), STRAY_RADIUS_MM) for centre in centres[free])
