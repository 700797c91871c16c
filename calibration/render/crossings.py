"""The ways in which children strike out a figure that has fallen."""

from dataclasses import replace

import numpy as np
import shapely
from numpy.random import Generator

from calibration.render.drawings import oval
from calibration.render.hand import draw_ring, smoothed, wobble
from calibration.render.noise import heading, pick, turned, wave
from calibration.render.pens import Ink, make_pen
from calibration.render.scene import Scene, TrueShape
from referee.common.arrays import Points

STYLES = ("cross",) * 9 + ("zigzag",) * 5 + ("loops", "loops", "slash", "tick", "tick", "ring", "box")
CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], float)


def _bowed(rng: Generator, ends: Points) -> Points:
    return smoothed(np.array([ends[0], ends.mean(0) + rng.normal(0, 0.07, 2), ends[1]]))


def _strokes(rng: Generator, style: str) -> list[Points]:
    """The pen's paths over a figure that fills the square from -1 to 1."""
    match style:
        case "cross" | "slash":
            ends = CORNERS * rng.uniform(0.6, 1.3) + rng.normal(0, 0.14, (4, 2))
            arms = [ends[[0, 2]], ends[[1, 3]]][: 1 + (style == "cross")]
            again = [arm + rng.normal(0, 0.12, (2, 2)) for arm in arms if rng.random() < 0.12]
            return [_bowed(rng, arm) for arm in arms + again]
        case "zigzag":
            count = int(rng.integers(4, pick(rng, (9, 9, 16))))
            across = np.linspace(-1, 1, count) * rng.uniform(0.75, 1.15) + rng.normal(0, 0.5 / count, count)
            along = (-1.0) ** np.arange(count) * rng.uniform(0.55, 1.15) * rng.uniform(0.75, 1.15, count)
            path = np.c_[across + along * rng.normal(0, 0.17), along]
            return [smoothed(path * [1, 1.4]) if rng.random() < 0.3 else path]
        case "loops":
            turns = np.linspace(0, rng.uniform(15, 42), 150)
            drift = np.c_[np.linspace(-1, 1, 150) * rng.uniform(0, 0.7), 0.15 * wave(rng, turns, 20)]
            return [
                drift + heading(turns) * rng.uniform([0.25, 0.5], [0.6, 0.9]) * (1 + 0.2 * wave(rng, turns, 9))[:, None]
            ]
    return [np.array([[-0.4, 0], [0, 0.5], [0.8, -0.8]]) * rng.uniform(0.5, 1.3) + rng.normal(0, 0.45, 2)]


def strike_out(rng: Generator, scene: Scene, shapes: list[TrueShape], *, loosely: bool = False) -> None:
    """Each player has a way of their own, and keeps to it for the most part. A loose one may leave a part clear."""
    habits, whose = [pick(rng, STYLES) for _ in range(2)], pick(rng, ("shooter",) * 7 + ("owner", "owner", "third"))
    third, pressure = make_pen(rng, pick(rng, ("red", "black", "pencil")), textured=True), rng.uniform(0.85, 1.25)
    for shape in shapes:
        style = habits[shape.side] if rng.random() < 0.85 else pick(rng, STYLES)
        pen = third if whose == "third" else scene.pens[shape.side ^ (whose == "shooter")]
        box = shapely.get_coordinates(shapely.oriented_envelope(shape.outline))
        if rng.random() < 0.5:
            box = shapely.get_coordinates(shape.outline.envelope)
        axes = np.array(sorted((box[1] - box[0], box[2] - box[1]), key=lambda axis: -np.hypot(*axis))) / 2
        axes *= np.maximum(1, 4 / np.hypot(*axes.T))[:, None] * rng.choice([-1, 1], (2, 1))
        middle = box[:4].mean(0)
        # In the figure's own pen, a frame round it would be its outline by the rules.
        style = "cross" if style in ("ring", "box") and pen.colour == shape.ink.pen.colour else style
        if style in ("ring", "box"):
            frame = (oval(0, 0, 1.25)[:-1] if style == "ring" else CORNERS) * rng.uniform(1.1, 1.35)
            paths = draw_ring(rng, frame @ axes, 0.8, gaps=False)[0]
        else:
            if loosely:
                shares = np.minimum(rng.uniform(0.55, 1.3, 2), 1)
                middle, axes = middle + (1 - shares) * rng.uniform(-1.2, 1.2, 2) @ axes, axes * shares[:, None]
            angle = rng.normal(0, 0.1) if rng.random() < 0.8 else rng.uniform(0, 7)
            paths = [wobble(rng, turned(path, angle) @ axes, 0.3) for path in _strokes(rng, style)]
        pen = replace(pen, width_mm=pen.width_mm * rng.uniform(0.9, 1.15))
        for path in paths:  # one by one, so that they are darker where they cross
            placed = (path + middle,)
            scene.ink.append(Ink(placed, pen, pressure, exact=True, patchy=pen.grain * 0.4, part="annotation"))
        scene.crossed.append(shape)
