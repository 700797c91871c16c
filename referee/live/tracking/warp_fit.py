"""The smooth bend that lays one picture of a sheet's ink on another, found by least squares from coarse to fine."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from referee.common.arrays import Array, Image, Points
from referee.game.board import Fold, Point
from referee.photo.sheetmap import grid_to_mm, project

# Powers of the distance along the fold, across it and from it, in units of 100 mm, and that term's prior spread in
# mm. The terms in the distance from the fold let each half tilt by itself.
TERMS = np.array([
    (0, 0, 0, 8), (1, 0, 0, 5), (0, 1, 0, 5), (0, 0, 1, 4), (1, 0, 1, 2), (1, 1, 0, 2), (2, 0, 0, 1), (0, 2, 0, 1.2),
    (0, 1, 1, 1.2), (2, 1, 0, 0.3), (2, 0, 1, 0.3), (1, 2, 0, 0.3), (3, 0, 0, 0.2),
])  # fmt: skip
BUMP_APART_MM, BUMP_MM = 55.0, 0.3  # local wrinkles
MOST_POINTS = 2500
MISFIT = 0.6  # of the ink's own contrast: the noise that each point is taken to have


def band(picture: Image, blur_px: float) -> Image:
    """A picture blurred, less its slow changes, which are ruling, shading and exposure."""
    blurred = cv2.GaussianBlur(picture, (0, 0), blur_px)
    return cv2.subtract(blurred, cv2.blur(blurred, (2 * round(4 * blur_px) + 1,) * 2))


def _slopes(picture: Image, px_per_mm: float) -> Image:
    """Each pixel's value, and its slope across and down for each millimetre."""
    across, down = (cv2.Sobel(picture, -1, *way, scale=px_per_mm / 8) for way in ((1, 0), (0, 1)))
    return cv2.merge([picture, across, down])


@dataclass(frozen=True, eq=False)
class Bends:
    """The ways in which a sheet with this fold can differ between two keyframes."""

    fold: Fold
    size_mm: Point

    @cached_property
    def _bumps_mm(self) -> Points:
        counts = np.clip(np.round(np.divide(self.size_mm, BUMP_APART_MM)).astype(int), 2, 7)
        xs, ys = ((np.arange(count) + 0.5) * length / count for count, length in zip(counts, self.size_mm, strict=True))
        return np.stack(np.meshgrid(xs, ys), -1).reshape(-1, 2)

    @cached_property
    def spreads_mm(self) -> Array:
        return np.append(TERMS[:, 3], np.full(len(self._bumps_mm), BUMP_MM))

    def terms(self, points_mm: Points) -> Array:
        """Each way's share of the shift at each point."""
        (nx, ny), middle = self.fold.normal, np.add(self.fold.start_mm, self.fold.end_mm) / 2
        along, across = ((points_mm - middle) @ np.array([[ny, nx], [-nx, ny]]) / 100).T
        powers = [along**a * across**b * np.abs(across) ** c for a, b, c in TERMS[:, :3].astype(int).tolist()]
        apart = (points_mm**2).sum(1)[:, None] - 2 * points_mm @ self._bumps_mm.T + (self._bumps_mm**2).sum(1)
        width = 0.6 * np.hypot(*(self._bumps_mm[1] - self._bumps_mm[0]))
        return np.asarray(np.c_[np.transpose(powers), np.exp(-apart / (2 * width**2))])

    def none(self) -> Array:
        """The weights of no bend at all."""
        return np.zeros((len(self.spreads_mm), 2))


@dataclass(frozen=True, eq=False)
class Template:
    """The edges of a sheet's ink at one scale."""

    blur_mm: float
    points_mm: Points
    slopes: Array  # (n, 3); see `_slopes`
    terms: Array
    spreads_mm: Array
    worth: float  # of each point, since neighbours within the blur tell the same


def template_of(ink: Image, px_per_mm: float, blur_mm: float, bends: Bends) -> Template:
    """From a flat picture of the whole sheet."""
    slopes = _slopes(band(ink, blur_mm * px_per_mm), px_per_mm)
    steepness = cv2.magnitude(*cv2.split(slopes)[1:])
    rows, columns = np.nonzero(steepness > max(0.2 * np.percentile(steepness[::3, ::3], 99.7), 1e-6))
    chosen = np.random.default_rng(0).permutation(len(rows))[:MOST_POINTS]
    worth = min(1.0, len(rows) / max(len(chosen), 1) / (2 * blur_mm * px_per_mm) ** 2)
    rows, columns = rows[chosen], columns[chosen]
    points_mm = project(grid_to_mm((0, 0), px_per_mm), np.c_[columns, rows])
    return Template(blur_mm, points_mm, slopes[rows, columns], bends.terms(points_mm), bends.spreads_mm, worth)


def fit_bend(template: Template, ink: Image, shown: Image, to_mm: Array, weights: Array, steps: int) -> Array:
    """Better weights for the bend that takes the template's points to their places in a picture of ink.

    Efficient second-order minimisation (Benhimane and Malis, 2004), reweighted at each step for a Cauchy loss.
    """
    if not len(template.points_mm):
        return weights
    px_per_mm, from_mm = 1 / to_mm[0, 0], np.linalg.inv(to_mm)
    blur_px = template.blur_mm * px_per_mm
    picture = _slopes(band(ink, blur_px), px_per_mm)
    trust = cv2.blur(shown.astype(np.float32), (2 * round(1.5 * blur_px) + 1,) * 2)
    prior, own = np.tile(template.spreads_mm**-2, 2), template.slopes
    noise = MISFIT * np.sqrt(np.mean(own[:, 0] ** 2))
    for _ in range(steps):
        where = project(from_mm, template.points_mm + template.terms @ weights).astype(np.float32)[None]
        seen, trusted = (cv2.remap(each, where, None, cv2.INTER_LINEAR)[0] for each in (picture, trust))
        trusted = trusted**4
        gain = np.sqrt((trusted @ (own[:, 1:] ** 2).sum(1) + 1e-12) / (trusted @ (seen[:, 1:] ** 2).sum(1) + 1e-12))
        seen = seen * np.clip(gain, 0.4, 2.5)
        errors, slopes = own[:, 0] - seen[:, 0], (own[:, 1:] + seen[:, 1:]) / 2
        roots = np.sqrt(template.worth * trusted / (noise**2 + errors**2))  # new ink fits nothing, and must not pull
        rows = np.c_[
            template.terms * (slopes[:, :1] * roots[:, None]), template.terms * (slopes[:, 1:] * roots[:, None])
        ]
        step = np.linalg.solve(rows.T @ rows + np.diag(prior), rows.T @ (errors * roots) - prior * weights.T.ravel())
        weights = weights + step.reshape(2, -1).T
        if np.abs(template.terms @ step.reshape(2, -1).T).max() < 0.06 * template.blur_mm:
            break
    return weights
