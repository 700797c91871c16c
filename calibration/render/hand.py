"""How a hand draws: wobbling lines, outlines that do not quite close, writing."""

from functools import cache
from typing import Any

import numpy as np
import shapely
from HersheyFonts import HersheyFonts
from numpy.random import Generator
from shapely.geometry.base import BaseGeometry

from calibration.render.noise import heading, turned, wave
from referee.common.arrays import Array, Points

STEP_MM = 0.3
WORDS = (
    "Ana", "Ben", "Olga", "Dad", "Mom", "Zoe", "Leo", "Noor", "Oskar", "Bob", "Quinn", "Jodie", "Me", "Iris", "Kiki",
    "Filip", "Jiji wins.", "You", "Class 8b", "Round 3", "GOOD GAME", "Score: 10", "Player 1", "top", "bottom", "Red",
    "Blue", "hit!", "miss", "6-0", "9.10.26",
)  # fmt: skip
HANDS = ("futural", "scripts", "cursive", "futuram", "scriptc")


def lengths(path: Points) -> Array:
    """The distance along a path to each of its points."""
    return np.concatenate([[0], np.cumsum(np.hypot(*np.diff(path, axis=0).T))])


def wobble(rng: Generator, path: Points, shake: float = 1.0) -> Points:
    """A path as a hand would follow it."""
    dense = shapely.get_coordinates(shapely.segmentize(shapely.LineString(path), STEP_MM))
    along = lengths(dense)
    for wavelength_mm, size_mm in ((45, 0.4), (12, 0.1), (2.8, 0.11 * rng.random() ** 3)):
        dense = dense + shake * size_mm * np.c_[wave(rng, along, wavelength_mm), wave(rng, along, wavelength_mm)]
    return dense


def smoothed(path: Points) -> Points:
    """A path with its corners rounded and its ends kept, by Chaikin's corner cutting."""
    for _ in range(2):
        cuts = np.stack([0.75 * path[:-1] + 0.25 * path[1:], 0.25 * path[:-1] + 0.75 * path[1:]], 1)
        path = np.r_[path[:1], cuts.reshape(-1, 2), path[-1:]]
    return path


def draw_ring(rng: Generator, ring: Points, shake: float, *, gaps: bool) -> tuple[list[Points], Points]:
    """The strokes of one closed outline, and the path that they make once each gap is closed by a straight line."""
    ring = np.roll(ring[:: rng.choice([-1, 1])], rng.integers(len(ring)), axis=0)
    path = wobble(rng, np.r_[ring, ring[:1]], shake)
    if rng.random() < 0.3:  # a stroke that jerks sideways here and there
        jerks = rng.normal(0, 0.45, path.shape) * (rng.random((len(path), 1)) < rng.uniform(0.005, 0.04))
        path = path + np.cumsum(jerks, 0) * shake
    path -= np.outer(np.linspace(0, 1, len(path)), path[-1] - path[0])
    reach = int(rng.choice([0, 0, 1, 1, 2, 4, 7]))  # a quick hand rounds its corners
    padded = np.pad(path, ((reach, reach), (0, 0)), "edge")
    path = np.stack([np.convolve(axis, np.full(2 * reach + 1, 1 / (2 * reach + 1)), "valid") for axis in padded.T], 1)
    count = len(path)
    tail = min(int(rng.uniform(0, 14)), count // 8)
    if rng.random() < 0.5 and tail > 1:  # runs on beside its own start
        drift = np.linspace(0, 1, tail)[:, None] * rng.normal(0, 0.45 * shake, 2)
        path = np.r_[path, path[:tail] + drift]
    elif tail > 1:  # overshoots, or ends in a hook
        ahead = turned(path[-1] - path[-4], rng.normal(0, 0.5))
        path = np.r_[
            path, path[-1] + np.outer(np.arange(1, tail // 2 + 1), ahead / (np.hypot(*ahead) + 1e-9) * STEP_MM)
        ]
    if rng.random() < 0.35:  # the pen dithers as it lands or lifts, and leaves a knot
        knot = np.cumsum(heading(rng.uniform(0, 7) + np.cumsum(rng.normal(0.5, 0.6, rng.integers(3, 12)))) * 0.28, 0)
        path = np.r_[path, path[-1] + knot]
    drawn = np.ones(len(path), bool)
    for _ in range(rng.integers(1, 3) if gaps else rng.random() < 0.1):
        size = int(min(rng.uniform(1, 4.5 if gaps else 2) / STEP_MM, count / 14))
        start = rng.integers(3, count - size - 3)
        drawn[start : start + size] = False
    runs = np.split(np.arange(len(path)), np.flatnonzero(np.diff(drawn)) + 1)
    closed = np.r_[path[:count][drawn[:count]], path[:1]]
    return [path[run] for run in runs if drawn[run[0]] and len(run) > 1], closed


def zigzag(rng: Generator, region: BaseGeometry, gap_mm: float, *, joined: bool) -> list[Points]:
    """Shading over a region: one scribble to and fro, or separate hatching."""
    x0, y0, x1, y1 = region.bounds
    reach, angle = np.hypot(x1 - x0, y1 - y0) / 2, rng.uniform(0, np.pi)
    places = np.arange(-reach, reach, gap_mm)
    middles = np.array([x0 + x1, y0 + y1]) / 2 + np.outer(
        places + rng.normal(0, 0.1 * gap_mm, len(places)), heading(angle)
    )
    along = heading(angle + np.pi / 2) * reach
    cuts = shapely.intersection(shapely.linestrings(np.stack([middles - along, middles + along], 1)), region)
    lines = [shapely.get_coordinates(cut)[[0, -1]] for cut in np.asarray(cuts) if cut.length > 0]
    if not joined or len(lines) < 2:
        return lines
    return [
        wobble(rng, np.array([line[i % 2] for i, line in enumerate(lines)]) + rng.normal(0, 0.4, (len(lines), 2)), 0.4)
    ]


@cache
def _font(name: str) -> Any:
    font = HersheyFonts()
    font.load_default_font(name)
    font.normalize_rendering(1.5)  # capitals about one unit high
    return font


def lettering(text: str, font: str, height_mm: float, centre_mm: Points, angle: float) -> list[Points]:
    """The strokes of a line of text in one of the Hershey fonts."""
    strokes = [np.array(stroke) * [height_mm, -height_mm] for stroke in _font(font).strokes_for_text(text)]
    every = np.concatenate(strokes)
    middle = (every.min(0) + every.max(0)) / 2
    # The fonts draw a full stop or the dot of an i as a tiny ring, which a pen makes with one touch.
    strokes = [
        stroke if np.ptp(stroke, axis=0).max() > 0.13 * height_mm else (stroke + 2 * stroke.mean(0)) / 3
        for stroke in strokes
    ]
    return [turned(stroke - middle, angle) + centre_mm for stroke in strokes]
