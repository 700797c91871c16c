"""Spots that may be dots or marks, from the survey's peaks."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from referee.arrays import Array, Points
from referee.sheetmap import project
from referee.vision.ink import density
from referee.vision.survey import Survey

FAINTEST = 0.06  # blots are collected generously, since pairing and the lens weed them out
FULL_PEAK = 0.8  # the height of a plain blot's peak when its centre falls between pixels
CLEAR_MM = 2.3  # from the centre of a blot that stands alone, the paper is bare
MOST_BLOTS = 600  # 300 shots; the strongest are kept


@dataclass(frozen=True, eq=False)
class Blots:
    """Candidates, one to a row."""

    centres_mm: Points
    beliefs: Array
    dot_chances: Array  # that it is a dot, given that it is a blot
    inks: Array  # (n, 3) densities
    attached: Array  # whether bold ink runs into it: a line, a letter or another dot

    def __len__(self) -> int:
        return len(self.beliefs)

    def take(self, rows: Array) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))


def find_blots(survey: Survey) -> Blots:
    """The peaks of the survey, strongest first."""
    peaks = survey.peaks
    tops = (peaks >= cv2.dilate(peaks, np.ones((3, 3), np.uint8))) & (peaks > FAINTEST * FULL_PEAK)
    rows, columns = np.nonzero(tops[1:-1, 1:-1])
    strongest = np.argsort(-peaks[rows + 1, columns + 1], kind="stable")[:MOST_BLOTS]
    rows, columns = rows[strongest] + 1, columns[strongest] + 1
    top = np.log(peaks[rows, columns])
    steps = []
    for across, down in ((1, 0), (0, 1)):  # a parabola through three logarithms finds the top of a bell
        before, after = (np.log(peaks[rows + way * down, columns + way * across] + 1e-6) for way in (-1, 1))
        steps.append((after - before) / np.maximum(2 * (2 * top - before - after), 1e-6))
    centres = project(survey.to_mm, np.c_[columns + steps[0], rows + steps[1]])
    around = centres[:, None] + 0.3 * np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
    inks = density(survey.sample(survey.even, around).mean(1))
    turns = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    rim = density(survey.sample(survey.even, centres[:, None] + CLEAR_MM * np.c_[np.cos(turns), np.sin(turns)]))
    attached = rim.sum(2).max(1) > 0.35 * inks.sum(1)
    return Blots(
        centres, np.minimum(np.exp(top) / FULL_PEAK, 0.99), survey.sample(survey.dots, centres), inks, attached
    )


def ink_along(survey: Survey, points_mm: Points) -> Array:
    """The density of a pen line, from the darker half of some points along it."""
    inks = density(survey.sample(survey.even, points_mm))
    return np.asarray(np.median(inks[inks.sum(1) >= np.median(inks.sum(1))], axis=0))
