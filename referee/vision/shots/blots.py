"""Blots that may be dots or marks: the peaks of the segmentation, and any other small piece of ink."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
import shapely

from referee.common.arrays import Array, Points
from referee.photo.sheetmap import project
from referee.vision.ink.density import density
from referee.vision.ink.leftovers import SPECK_MM, Leftovers
from referee.vision.ink.segmentation import WIDEST_BLOT_MM, Segmentation

FAINTEST = 0.05  # blots are collected generously, since pairing and the patch network weed them out
FULL_PEAK = 0.8  # the height of a plain blot's peak when its centre falls between pixels
CLEAR_MM = 1.2  # beyond the edge of a blot that stands alone, the paper is bare
MOST_BLOTS = 600  # 300 shots; the strongest are kept
MOST_LEFTOVERS = 120
WIDTHS_MM = (0.7, 9.0)  # of a dot by the rules, with a little for blur
LEFTOVER_BELIEF = 0.35  # in ink that nothing explains: enough to be paired, and too little to lead the pairing
DIAGONAL = 1.15  # ink reaches a little further than the longer side of its box
SPANNED = 0.7  # of a leftover's width: peaks that span less do not account for it
BOLD = 0.4  # the share of the light that a dot takes
LEAST_PATTERN = 60  # blots and specks; fewer are no printed pattern
ROW_MM = 0.5  # a printed row is so regular, and no hand is
SAME_PEAK = 0.35  # of a blot's width: a lower peak so near is a shoulder of the same blot
_AROUND = np.exp(2j * np.pi * np.arange(32) / 32).view(float).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Blots:
    """Candidates, one to a row."""

    centres_mm: Points
    beliefs: Array
    dot_chances: Array  # that it is a dot, given that it is a blot
    inks: Array  # (n, 3) densities
    widths_mm: Array
    attached: Array  # whether bold ink runs into it: a line, a letter or another dot
    explained: Array  # the chance that it is annotation, print or a ghost
    printed: Array  # the chance that it is print
    spans_mm: Array  # the width of a piece of ink that is centred on it, or else 0
    in_a_row: Array  # whether it is one of four, evenly spaced in a line, as in a printed grid or a binding

    @classmethod
    def known(cls, pairs_mm: Points) -> Self:
        """Dots and their marks, (n, 2, 2), that are beyond doubt."""
        ones, roles = np.ones(2 * len(pairs_mm)), np.tile([0.99, 0.01], len(pairs_mm))
        inks, none = np.outer(ones, (1, 1, 1)), [0 * ones] * 5
        return cls(pairs_mm.reshape(-1, 2), 0.99 * ones, roles, inks, 2 * ones, *none)

    def __len__(self) -> int:
        return len(self.beliefs)

    def take(self, rows: Array) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))


def _peaks(segmentation: Segmentation) -> tuple[Points, Array]:
    """The centre of each peak and the belief in it, strongest first."""
    peaks = segmentation.peaks
    tops = (peaks >= cv2.dilate(peaks, np.ones((3, 3), np.uint8))) & (peaks > FAINTEST * FULL_PEAK)
    rows, columns = np.nonzero(tops[1:-1, 1:-1])
    strongest = np.argsort(-peaks[rows + 1, columns + 1], kind="stable")[:MOST_BLOTS]
    rows, columns = rows[strongest] + 1, columns[strongest] + 1
    top = np.log(peaks[rows, columns])
    steps = []
    for across, down in ((1, 0), (0, 1)):  # a parabola through three logarithms finds the top of a bell
        before, after = (np.log(peaks[rows + way * down, columns + way * across] + 1e-6) for way in (-1, 1))
        steps.append((after - before) / np.maximum(2 * (2 * top - before - after), 1e-6))
    centres = project(segmentation.to_mm, np.c_[columns + steps[0], rows + steps[1]])
    widths = WIDEST_BLOT_MM * segmentation.sample(segmentation.widths, centres)
    shoulders = np.tril(
        np.linalg.norm(centres[:, None] - centres, axis=2) < SAME_PEAK * np.maximum.outer(widths, widths), -1
    ).any(1)
    return centres[~shoulders], np.minimum(np.exp(top[~shoulders]) / FULL_PEAK, 0.99)


def in_rows(centres_mm: Points, others_mm: Points) -> Array:
    """Whether each centre is one of four points, evenly spaced in a line."""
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


def find_blots(segmentation: Segmentation, leftovers: Leftovers) -> Blots:
    """Every blot. Small ink with no peak is one too, so that a dot of an unknown kind is still found by its mirror."""
    centres, beliefs = _peaks(segmentation)
    widths = WIDEST_BLOT_MM * segmentation.sample(segmentation.widths, centres)
    dot_chances = segmentation.sample(segmentation.dots, centres)
    rows = np.flatnonzero((leftovers.widths_mm > WIDTHS_MM[0]) & (leftovers.widths_mm < WIDTHS_MM[1]))
    pattern = np.r_[centres, leftovers.specks_mm]
    rows = rows[np.argsort(-leftovers.widths_mm[rows], kind="stable")][:MOST_BLOTS]
    rows = rows[~in_rows(leftovers.centres_mm[rows], pattern) | (leftovers.widths_mm[rows] > SPECK_MM)]
    rows = rows[np.argsort(leftovers.explained[rows], kind="stable")][: len(beliefs) + MOST_LEFTOVERS]
    own = np.abs(leftovers.centres_mm[rows, None] - centres).max(2) < leftovers.widths_mm[rows, None] / 2 + 0.4
    spanned = (own * (beliefs > LEFTOVER_BELIEF) * widths).sum(1)
    free = spanned < SPANNED * leftovers.widths_mm[rows]
    bold = leftovers.darkness[rows[free], None] > BOLD / 2
    kept = (beliefs > LEFTOVER_BELIEF) | ~(own[free] & bold).any(0)  # a weak peak yields to the ink that it is on
    rows, beliefs, dot_chances = rows[free][:MOST_LEFTOVERS], beliefs[kept], dot_chances[kept]
    centres = np.r_[centres[kept], leftovers.centres_mm[rows]]
    widths = np.r_[widths[kept], DIAGONAL * leftovers.widths_mm[rows]]
    # What the network calls an annotation is believed as well as the rest: only its mirror can tell.
    plain = (boldness := np.minimum(leftovers.darkness[rows] / BOLD, 1)) * (
        1 - leftovers.ghost[rows] * (boldness < 0.9)
    )
    beliefs = np.r_[beliefs, np.maximum(LEFTOVER_BELIEF * plain, FAINTEST)]
    dot_chances = np.r_[dot_chances, np.clip(1.2 * leftovers.darkness[rows], 0.1, 0.9)]

    radii = widths[:, None, None] / 2
    within = centres[:, None] + radii * np.concatenate([share * _AROUND[::4] for share in (0.15, 0.4, 0.7)])
    samples = density(segmentation.sample(segmentation.even, within))
    darkest = np.argsort(-samples.sum(2), axis=1, kind="stable")[:, :6, None]  # a ring or an X is mostly paper
    inks = np.take_along_axis(samples, darkest, 1).mean(1)
    rim = density(segmentation.sample(segmentation.even, centres[:, None] + (radii + CLEAR_MM) * _AROUND))
    others = (segmentation.annotation, segmentation.printed, segmentation.ghost)
    annotated, printed, ghost = (segmentation.sample(each, centres) for each in others)
    explained = np.max([annotated, printed, ghost], axis=0)
    attached = rim.sum(2).max(1) > 0.35 * inks.sum(1)
    spans = leftovers.spans_mm(project(np.linalg.inv(segmentation.to_mm), centres), centres, beliefs > 0.4)
    spans = DIAGONAL * spans * (spans < WIDTHS_MM[1])
    rowed = in_rows(centres, pattern)
    return Blots(centres, beliefs, dot_chances, inks, widths, attached, explained, printed, spans, rowed)
