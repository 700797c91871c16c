"""Pens, and the ink that they leave."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import shapely
from numpy.random import Generator
from shapely.geometry.base import BaseGeometry

from calibration.render.materials import real_line
from calibration.render.noise import pick
from referee.common.arrays import Image, Points

COLOURS_RGB = {
    "blue": (0.13, 0.22, 0.62),
    "red": (0.80, 0.15, 0.19),
    "green": (0.10, 0.52, 0.33),
    "black": (0.11, 0.11, 0.13),
    "purple": (0.44, 0.17, 0.56),
    "orange": (0.93, 0.50, 0.12),
    "pink": (0.92, 0.33, 0.60),
    "brown": (0.42, 0.26, 0.14),
    "pencil": (0.36, 0.36, 0.38),
}
# For each kind: the line's width in mm, its graininess, and the share of a dot's ink that its mark shows.
KINDS = {
    "marker": ((0.7, 1.4), (0.01, 0.06), (0.3, 0.65)),
    "gel": ((0.4, 0.8), (0.01, 0.06), (0.3, 0.7)),
    "ballpoint": ((0.25, 0.5), (0.05, 0.2), (0.12, 0.35)),
    "pencil": ((0.3, 0.7), (0.12, 0.3), (0.2, 0.5)),
}
ALIKE = (("blue", "purple"), ("black", "pencil"), ("black", "blue"), ("red", "orange"), ("red", "pink"))


@dataclass(frozen=True)
class Pen:
    """What ink lets through, and how it is laid."""

    colour: str
    rgb: tuple[float, ...]
    width_mm: float
    grain: float = 0.0
    transfer: float = 0.0
    tooth: float = 0.0  # how far the paper's grain breaks up its edge
    strip: Image | None = field(default=None, compare=False)  # a real line, which its strokes are made of


@dataclass(frozen=True, eq=False)
class Ink:
    """Strokes of one pen, or one filled polygon."""

    paths_mm: tuple[Points, ...]
    pen: Pen
    strength: float = 1.0
    filled: bool = False
    exact: bool = False  # whether margins are measured to its edge
    patchy: float = 0.0  # how much it fades in and out over a few millimetres
    soft_mm: float = 0.0
    opaque: bool = False  # a hole, which hides the ink around it
    region: BaseGeometry | None = None  # what is filled, where one outline cannot say it
    stamp: Image | None = None  # a picture of real ink, whose four corners are the one path
    part: Literal["shape", "shot", "annotation", "print", "ghost"] = "print"


def filling(region: BaseGeometry, pen: Pen, strength: float, part: Literal["shot", "ghost"]) -> Ink:
    """Ink all over a region."""
    hull = shapely.get_coordinates(region.convex_hull)
    return Ink((hull,), pen, strength, filled=True, exact=True, region=region, part=part)


def printer(grey: float, width_mm: float) -> Pen:
    """Printed black or grey."""
    return Pen("black", (grey, grey, grey), width_mm)


def make_pen(rng: Generator, colour: str, *, faint: bool = False, textured: bool = False) -> Pen:
    """A pen of this colour; a ballpoint if it must be faint. A textured one is of any kind, and less even."""
    kinds = ("marker", "marker", "gel", "ballpoint", "ballpoint", "pencil") if textured else ("marker", "gel", "gel")
    kind = "pencil" if colour == "pencil" else "ballpoint" if faint else pick(rng, kinds)
    width, grain, transfer = (float(rng.uniform(*span)) for span in KINDS[kind])
    rgb = np.clip(
        np.add(COLOURS_RGB[colour], rng.normal(0, 0.01 if colour in ("black", "pencil") else 0.03, 3)), 0.03, 1
    )
    rgb = rgb ** rng.uniform(*((0.65, 1.1) if kind in ("ballpoint", "pencil") else (0.85, 1.25)))
    if textured and kind == "pencil":
        rgb, width, grain = rgb ** rng.uniform(0.9, 1.7), width * rng.uniform(1, 1.5), grain * rng.uniform(1, 1.8)
    tooth = rng.uniform(0.8, 2) * grain if textured else 0.0
    return Pen(colour, tuple(rgb.tolist()), width, grain, transfer, tooth)


def players_pens(rng: Generator, tags: frozenset[str]) -> tuple[Pen, Pen]:
    """The pens of A and B."""
    first, second = _rendered_pens(rng, tags)
    if tags & {"real-pens", "other-real-pens"}:
        strips = [real_line(rng, unseen="real-pens" not in tags) for _ in range(2)]
        return replace(first, strip=strips[0]), replace(second, strip=strips[first is not second])
    return first, second


def _rendered_pens(rng: Generator, tags: frozenset[str]) -> tuple[Pen, Pen]:
    faint, textured = "faint" in tags, "textured" in tags
    if tags & {"one-pen", "shared-pen"}:
        colour = pick(rng, ("black", "blue", "pencil", "pencil", "black", "red"))
        pen = make_pen(rng, colour, faint=faint, textured=textured)
        return pen, pen
    common = (
        ["blue", "red", "black", "pencil", "green"] if faint else ["blue", "red", "green", "black", "orange", "purple"]
    )
    names = list(pick(rng, ALIKE) if "alike-colours" in tags else rng.permutation(common)[:2].tolist())
    if rng.random() < (0.3 if textured else 0.06):
        names[0] = pick(rng, [name for name in ("pink", "brown", "pencil") if name not in names])
    first, second = (make_pen(rng, name, faint=faint, textured=textured) for name in rng.permutation(names).tolist())
    if "barely" in tags:
        return replace(first, transfer=rng.uniform(0.07, 0.16)), replace(second, transfer=rng.uniform(0.07, 0.16))
    return first, second
