"""Figures of several joined parts, and figures made of lines, as children draw them. No two sheets' are alike."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from calibration.render.noise import heading, pick, turned
from referee.common.arrays import Points


@dataclass
class Design:
    """A figure about one unit in radius, with y downwards."""

    parts: list[Points] = field(default_factory=list)  # closed outlines
    lines: list[Points] = field(default_factory=list)  # that hang on it or join its parts
    details: list[Points] = field(default_factory=list)  # within it
    stick: bool = False


def oval(x: float, y: float, wide: float, high: float | None = None) -> Points:
    """An ellipse by its centre and radii, with its first point repeated."""
    return np.asarray(heading(np.linspace(0, 2 * np.pi, 19)) * [wide, high or wide] + [x, y])


def _block(left: float, right: float, top: float, bottom: float, taper: float = 0.0) -> Points:
    """A box that narrows towards its top, or its bottom if `taper` is negative."""
    above, below = max(taper, 0), max(-taper, 0)
    return np.array([(left + above, top), (right - above, top), (right - below, bottom), (left + below, bottom)])


def _path(*points: tuple[float, float]) -> Points:
    return np.array(points, float)


def _tank(rng: Generator) -> Design:
    high, turret, wide = rng.uniform(0.3, 0.55), rng.uniform(0.25, 0.5), rng.uniform(0.28, 0.55)
    hull = _block(-0.9, 0.9, 0, high, rng.uniform(-0.25, 0.2))
    dome = np.asarray(heading(np.linspace(np.pi, 2 * np.pi, 9)) * [wide, turret])
    design = Design([hull, dome if rng.random() < 0.4 else _block(-wide, wide, -turret, 0, rng.uniform(0, 0.1))])
    start = np.array([wide * 0.85, -turret * 0.55])
    barrel = turned(_block(0, rng.uniform(0.5, 0.9), -0.06, 0.06), -rng.uniform(0, 0.5) * rng.integers(2)) + start
    if rng.random() < 0.5:
        design.parts.append(barrel)
    else:
        design.lines.append((barrel[:2] + barrel[:1:-1]) / 2)
    count, luck = int(rng.integers(2, 6)), rng.random()
    if luck < 0.3:
        design.parts.append(oval(0, high + 0.1, 0.95, 0.2))
    elif luck < 0.5:
        design.parts += [oval(x, high + 0.12, 0.15) for x in np.linspace(-0.55, 0.55, min(count, 4))]
    elif luck < 0.85:
        design.details += [oval(x, high / 2, high * rng.uniform(0.25, 0.36)) for x in np.linspace(-0.52, 0.52, count)]
    return design


def _boat(rng: Generator) -> Design:
    deck, top, at = rng.uniform(0.2, 0.45), -rng.uniform(0.7, 1.1), rng.uniform(-0.25, 0.15)
    design = Design([_block(-1, 1, deck, deck + rng.uniform(0.3, 0.55), -rng.uniform(0.15, 0.45))])
    if rng.random() < 0.25:  # a steamer
        design.parts += [_block(-0.5, 0.45, deck - 0.35, deck), _block(at, at + 0.25, deck - 0.8, deck - 0.35)]
        design.details += [oval(x, deck + 0.17, 0.07) for x in (-0.4, 0, 0.4)] * int(rng.integers(2))
        return design
    foot = deck - pick(rng, (0, rng.uniform(0.08, 0.4), rng.uniform(0.08, 0.4), rng.uniform(0.4, 0.7)))
    design.lines.append(_path((at, deck), (at, top - rng.uniform(0, 0.25) * rng.integers(2))))
    for way in (1, -1)[: pick(rng, (1, 1, 2))]:
        clew = (at + way * rng.uniform(0.45, 0.85), pick(rng, (foot, foot, (foot + top) / 2)))
        design.parts.append(_path((at, top), clew, (at, foot)))
    return design


def _crawler(rng: Generator) -> Design:
    """A tank that is all tracks or all hull, with a low turret and a long barrel."""
    high, wide, at = rng.uniform(0.18, 0.33), rng.uniform(0.3, 0.55), rng.uniform(-0.2, 0.15)
    hull = _block(-1, 1, 0, 2 * high, rng.uniform(-0.1, 0.1))
    if tracked := rng.random() < 0.6:
        end = heading(np.linspace(-np.pi / 2, np.pi / 2, 7)) * high + [1 - high, 0]
        hull = np.r_[end, -end] + np.array([0, high])
    top = rng.uniform(0.25, 0.55)
    dome = np.asarray(heading(np.linspace(np.pi, 2 * np.pi, 9)) * [wide, top])
    design = Design([hull, (dome if rng.random() < 0.5 else _block(-wide, wide, -top, 0)) + np.array([at, 0])])
    barrel = turned(_block(0, rng.uniform(0.5, 1), -0.07, 0.07), rng.normal(-0.08, 0.12)) + np.array(
        [at + 0.87 * wide, -top / 2]
    )
    if rng.random() < 0.3:
        design.parts.append(barrel)
    else:
        design.lines.append((barrel[:2] + barrel[:1:-1]) / 2)
    wheels = np.linspace(-0.62, 0.62, rng.integers(2, 6)) if tracked or rng.random() < 0.3 else ()
    design.details += [oval(x, high, min(high * rng.uniform(0.4, 0.75), 0.62 / len(wheels))) for x in wheels]
    return design


def _plane(rng: Generator) -> Design:
    thick, root, span = rng.uniform(0.12, 0.22), rng.uniform(-0.1, 0.3), rng.uniform(0.6, 1)
    sweep, chord = rng.uniform(0, 0.55), rng.uniform(0.3, 0.5)
    wing = _path((root, 0), (root - sweep, span), (root - sweep - rng.uniform(0.05, 0.25), span), (root - chord, 0))
    tail = _path((-0.62, 0), (-0.95, span * 0.45), (-1.05, span * 0.45), (-0.95, 0))
    rim = np.array([0, thick * 0.8]) * rng.integers(2)
    return Design([oval(0, 0, 1, thick), *((part + rim) * [1, way] for part in (wing, tail) for way in (1, -1))])


def _contraption(rng: Generator) -> Design:
    """Plain parts set against each other at random, or joined by short lines, for whatever else is drawn."""

    def part(size: float) -> Points:
        corners = pick(rng, (3, 4, 4, 5, 16, 16))
        outline = heading((np.arange(corners) + 0.5) * 2 * np.pi / corners) * [size, size * rng.uniform(0.45, 1)]
        return turned(outline, pick(rng, (0, np.pi / 2, rng.uniform(0, 7))))

    design = Design([part(rng.uniform(0.5, 0.8))])
    for _ in range(rng.integers(1, 5)):
        host = pick(rng, design.parts[:2])
        corner, luck = int(rng.integers(len(host))), rng.random()
        joint = host[corner] + (host[corner - 1] - host[corner]) * rng.random()
        out = (joint - host.mean(0)) / np.hypot(*(joint - host.mean(0)))
        if luck < 0.5:
            design.lines.append(np.array([joint, joint := joint + turned(out, rng.normal(0, 0.3)) * luck + out * 0.1]))
        if luck > 0.25 or len(design.parts) == 1:
            limb = part(rng.uniform(0.2, 0.5))
            design.parts.append(limb - limb[np.argmin(limb @ out)] * (1 if luck < 0.5 else 0.7) + joint)
    return design


def _rocket(rng: Generator) -> Design:
    wide, fin = rng.uniform(0.22, 0.35), rng.uniform(0.25, 0.45)
    fins = [_path((wide, 0.2), (wide + fin, 0.85), (wide, 0.6)) * [way, 1] for way in (1, -1)]
    flames = [_path((x, 0.6), (1.4 * x, 0.95)) for x in (-0.13, 0, 0.13)]
    nose = _path((-wide, -0.5), (0, -1.05), (wide, -0.5))
    return Design([_block(-wide, wide, -0.5, 0.6), nose, *fins], flames, [oval(0, -0.15, wide * 0.5)])


def _limb(rng: Generator, start: tuple[float, float], angle: float, length: float) -> Points:
    knee = start + heading(angle) * length / 2
    return np.array([start, knee, knee + heading(angle + rng.normal(0, 0.6) * (rng.random() < 0.4)) * length / 2])


def _stick_man(rng: Generator) -> Design:
    head, hip = rng.uniform(0.17, 0.33), rng.uniform(0.15, 0.45)
    neck = 2 * head - 1
    design = Design([oval(0, head - 1, head)], [_path((0, neck), (0, hip))], stick=True)
    shoulder, arms, legs = neck + rng.uniform(0.08, 0.3), rng.uniform(0.8, 2.3), rng.uniform(0.3, 0.7)
    for way in (1, -1):
        design.lines.append(_limb(rng, (0, shoulder), np.pi / 2 + way * arms, rng.uniform(0.4, 0.6)))
        design.lines.append(_limb(rng, (0, hip), np.pi / 2 + way * legs, rng.uniform(0.55, 0.8)))
    if rng.random() < 0.25:  # a sword
        design.lines.append(design.lines[1][-1] + np.outer([-0.1, 0.5], heading(rng.uniform(-2, -1))))
    if head > 0.26 and rng.random() < 0.5:
        eyes = [oval(x * head, head * 0.75 - 1, 0.015) for x in (-0.35, 0.35)]
        design.details += [*eyes, oval(0, head - 1, head * 0.55)[1:9]]
    return design


def _stick_beast(rng: Generator) -> Design:
    if rng.random() < 0.4:  # a spider
        body, angles = rng.uniform(0.2, 0.3), np.linspace(0, 2 * np.pi, rng.integers(6, 9), endpoint=False)
        legs = [_limb(rng, tuple(heading(angle) * body), angle, rng.uniform(0.6, 0.8)) for angle in angles]
        return Design([oval(0, 0, body)], legs, stick=True)
    back = _path((-1, -0.45), (-0.7, -0.1), (0.4, -0.1), (0.6, -0.35))
    legs = [_limb(rng, (x, -0.1), np.pi / 2 + way, 0.7) for x in (-0.6, 0.3) for way in (-0.3, 0.3)]
    return Design([oval(0.75, -0.5, 0.22)], [back, *legs], stick=True)


DESIGNS: dict[str, Callable[[Generator], Design]] = {
    "tanks": _tank,
    "boats": _boat,
    "crawlers": _crawler,
    "planes": _plane,
    "contraptions": _contraption,
    "rockets": _rocket,
    "stick-men": _stick_man,
    "stick-beasts": _stick_beast,
}
