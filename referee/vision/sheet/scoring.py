"""One score for each rival outline: its edges, what it holds and leaves out, and its shape."""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.arrays import Array, Image, Points
from referee.vision.sheet.geometry import area, cross, length, ramp, right_of
from referee.vision.sheet.perspective import misfits
from referee.vision.sheet.rivals import Rivals
from referee.vision.sheet.view import View, sample

_CELL_PX = 12  # the surface is judged in cells of about a centimetre
_INK_DEPTH = (0.06, 0.16)  # from the grain of paper to a pen line
_ROUGH = (0.015, 0.05)  # mean change of the ground over three pixels: from paper to wood or cloth
_OTHER_HUE = (0.07, 0.2)  # from uneven light to another material
_SHADE_HUE = 0.25  # a shadow is lit by other light, and shifts the hue by up to this share of its depth
_SAME_LIGHTNESS = (0.5, 0.25)  # the two halves of a tented sheet differ by less than the second


@dataclass(frozen=True)
class Weights:
    """What each fault costs, where a perfect outline has a support of 0.6 and the picture's border has none."""

    overrun: float = 0.05  # an edge that runs on past a corner, as it does past the fold
    smallness: float = 0.04  # for each factor e by which the outline is smaller than the picture
    misshapen: float = 0.25  # proportions and angles that no view of a sheet has
    foreign: float = 0.6  # all of the inside unlike paper
    dull: float = 0.25  # for each factor e by which the inside is darker than the picture's lightest part
    lost_ink: float = 0.5  # all of the ink left outside, on what looks like the same paper


WEIGHTS = Weights()


def score_rivals(view: View, rivals: Rivals) -> Array:
    """The higher, the more likely that the outline is the sheet's."""
    faults = find_faults(view, rivals)
    return np.asarray(rivals.support - sum(getattr(WEIGHTS, name) * fault for name, fault in faults.items()))


def find_faults(view: View, rivals: Rivals) -> dict[str, Array]:
    """How much of each fault in `Weights` each outline has."""
    centres, tones, rough, ink = _cells(view)
    depth = _depth_inside(rivals, centres)
    inside, outside = depth > _CELL_PX / 2, depth < -_CELL_PX * 0.75
    cells = np.maximum(inside.sum(axis=1), 1)
    paper = _paper_tones(view, rivals.corners)
    lighter, red, yellow = (tones[:, channel] - paper[:, channel, None] for channel in range(3))
    other_hue = ramp(np.hypot(red, yellow) - _SHADE_HUE * np.maximum(-lighter, 0), *_OTHER_HUE)
    play = ink * (1 - rough) * (1 - other_hue) * ramp(np.abs(lighter), *_SAME_LIGHTNESS)
    lost, kept = (play * outside).sum(axis=1), (play * inside).sum(axis=1)
    whole = ~rivals.on_border.any(axis=1)
    misfit = misfits(rivals.corners, 2 * float(np.hypot(*view.half_size))).min(axis=(1, 2))
    return {
        "overrun": rivals.overrun,
        "smallness": -np.log(np.minimum(area(rivals.corners) / (4 * view.half_size.prod()), 1)),
        "misshapen": whole * ramp(np.sqrt(misfit), 2, 10),
        "foreign": (np.maximum(other_hue, rough) * inside).sum(axis=1) / cells,
        "dull": np.maximum(np.quantile(tones[:, 0], 0.97) - paper[:, 0], 0),
        "lost_ink": lost / (lost + kept + 5),
    }


def _cells(view: View) -> tuple[Points, Array, Array, Array]:
    """Each cell's centre, the tone of its ground, how rough that is, and whether it has ink: the last two 0 to 1."""
    columns, rows = np.rint(2 * view.half_size / _CELL_PX).astype(int)

    def mean(image: Image) -> Array:
        spread = cv2.blur(image, (_CELL_PX - 1, _CELL_PX - 1))
        return sample(spread, view.to_index(centres)[None])[0]

    x, y = np.meshgrid((np.arange(columns) + 0.5) / columns, (np.arange(rows) + 0.5) / rows)
    centres = ((np.stack([x.ravel(), y.ravel()], axis=1) * 2 - 1) * view.half_size).astype(np.float32)
    ground = cv2.extractChannel(view.ground, 0)
    depth = ground - cv2.extractChannel(view.tones, 0)
    rough = mean(cv2.morphologyEx(ground, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
    ink = mean(ramp(depth, *_INK_DEPTH))
    return centres, mean(view.ground), ramp(rough, *_ROUGH), ramp(ink, 0, 0.06)


def _depth_inside(rivals: Rivals, points: Points) -> Array:
    """How far inside each outline each point is; negative outside."""
    starts = np.stack([rivals.corners, rivals.kinks])
    arms = np.stack([rivals.kinks, np.roll(rivals.corners, -1, axis=1)]) - starts
    normals = right_of(arms) / np.maximum(length(arms), 1e-9)[..., None]
    planes = np.concatenate([normals, -(normals * starts).sum(axis=-1, keepdims=True)], axis=-1).astype(np.float32)
    first, second = (planes.reshape(-1, 3) @ np.vstack([points.T, np.ones(len(points), np.float32)])).reshape(
        2, -1, 4, len(points)
    )
    bulges = (cross(arms[0], arms[1]) >= 0)[..., None]
    return np.asarray(np.where(bulges, np.minimum(first, second), np.maximum(first, second)).min(axis=1))


def _paper_tones(view: View, corners: Points) -> Array:
    """The usual tone of the ground within each outline."""
    u, v = (part.ravel() for part in np.meshgrid(*[np.linspace(0.1, 0.9, 7)] * 2))
    blend = np.stack([(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v], axis=1)
    points = blend @ np.clip(corners, -view.half_size, view.half_size)
    return np.asarray(np.median(sample(view.ground, view.to_index(points)), axis=1))
