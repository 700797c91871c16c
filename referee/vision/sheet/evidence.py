"""How much each stretch of a line looks like the edge of a sheet that lies on its right."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from referee.common.arrays import Array, Image, Points
from referee.vision.sheet.geometry import ramp, right_of
from referee.vision.sheet.slopes import CLEAR_OF_EDGE_PX
from referee.vision.sheet.view import View, contrast, sample, to_tones

STEP_PX = 4.0  # between the stations at which a line is judged
NEUTRAL = 0.35  # the evidence that speaks neither for an edge nor against it

_NEAR_PX = np.arange(-3, 4)  # where the edge itself is sought, since a real one strays from the line
_BESIDE_PX = np.array([-4, 4])  # where the ground on either side is sampled
_FURTHER_PX = np.array([-1.6, -1, 1, 1.6]) * CLEAR_OF_EDGE_PX  # where its roughness is
_SHARP = (0.004, 0.022)  # change of tone within two pixels: from a camera's noise to a plain edge
_STEP = (0.01, 0.04)  # between the grounds on the two sides: from uneven light to another material
_LINE_ALONE = 0.5  # the evidence of a faint line with the same ground on both sides: a thin shadow, or ruling
_INK = (0.07, 0.2)  # depth of a dark line beyond what the step explains: from the paper's own shadow to ink
_SOFT = (0.7, 0.4)  # share of the step that is made within two pixels: from an edge in focus to a shadow's
_SHADE_HUE = (0.5, 0.3)  # share of the step that is in hue: from another material to the same one in shade
_SHADE_LOSS = 0.8  # of the evidence, when an edge is both that soft and that colourless
_CLEAN = (2.5, 8.0)  # an edge's sharpness over the roughness within it: from wood's grain to paper
_BOLD = (0.03, 0.2)  # a still larger step is a little more likely to be the sheet's edge than print or a joint
_BOLD_GAIN = 0.15
_INK_STEPS = 2.0  # a step explains a dark line this many times as deep
_DARKER = (0.02, 0.25)  # paper is seldom darker than what it lies on
_DARKER_LOSS = 0.6  # of the evidence, when it is that much darker


@dataclass(frozen=True, eq=False)
class EdgeLines:
    """Directed lines, with the evidence along each. A place on a line is its distance from the line's origin."""

    origins: Points
    directions: Points
    support: Array  # (lines, stations + 1): the sum up to each station of the evidence above neutral, in pixels
    in_view: Array  # likewise, of the length that could be judged

    def look_up(self, table: Array, lines: Array, places: Array) -> Array:
        """The value of a table shaped like `support` at a place on each of some lines."""
        count = table.shape[1]
        stations = np.clip(places / STEP_PX + count / 2, 0, count - 1).astype(np.intp)
        return np.asarray(table.ravel()[lines * count + stations])


def weigh_lines(view: View, roughness: Image, origins: Points, directions: Points) -> EdgeLines:
    """Judge every line in both directions. The picture's four borders come last, with no evidence either way."""
    count = 2 * math.ceil(np.hypot(*view.half_size) / STEP_PX)
    places = (np.arange(count) - (count - 1) / 2) * STEP_PX
    stations = origins[:, None] + places[:, None] * directions[:, None]
    index, normals = view.to_index(stations).astype(np.float32), right_of(directions).astype(np.float32)
    forwards, backwards = _evidence(
        _profiles(view.pixels, index, normals, _NEAR_PX),
        _profiles(view.ground, index, normals, _BESIDE_PX),
        _profiles(roughness, index, normals, _FURTHER_PX),
    )
    visible = view.holds(stations)
    evidence = np.vstack([forwards, backwards[:, ::-1], np.zeros((4, count))])
    lengths = np.vstack([visible, visible[:, ::-1], np.zeros((4, count))]) * STEP_PX
    outwards = np.array([[0, -1], [1, 0], [0, 1], [-1, 0]], float)
    support, in_view = (np.pad(part.cumsum(1), ((0, 0), (1, 0))) for part in ((evidence - NEUTRAL) * lengths, lengths))
    return EdgeLines(
        np.vstack([origins, origins, outwards * view.half_size]),
        np.vstack([directions, -directions, right_of(outwards)]),
        support,
        in_view,
    )


def _profiles(image: Image, stations: Points, normals: Points, offsets: Array) -> Array:
    """Values by offset, line and station, averaged a little along each line, which texture does not survive."""
    shifts = offsets.astype(np.float32)[:, None, None] * normals
    points = stations.view(np.complex64) + shifts.view(np.complex64)[:, :, None]
    values = sample(image, points.view(np.float32).reshape(-1, *stations.shape[1:]))
    values = to_tones(values) if image.ndim == 3 else values
    return cv2.blur(values, (3, 1), dst=values).reshape(len(offsets), len(stations), *values.shape[1:])


def _evidence(near: Array, beside: Array, roughness: Array) -> tuple[Array, Array]:
    """From 0 to 1 at each station: for a sheet on the right, and for one on the left."""
    left, right = beside
    changes, across = near[2:] - near[:-2], right - left
    step, lighter = contrast(across), across[..., 0]
    hue = np.sqrt(np.square(across[..., 1]) + np.square(across[..., 2]))
    sharp = np.minimum(contrast(changes).max(axis=0), 2 * step + _SHARP[1])
    depth = np.minimum(left[..., 0], right[..., 0]) - near[..., 0].min(axis=0)
    soft = ramp(np.abs(changes[..., 0]).max(axis=0) / (np.abs(lighter) + 1e-6), *_SOFT)
    like_shade = soft * ramp(hue / (step + 1e-6), *_SHADE_HUE)
    like_ink = ramp(depth - _INK_STEPS * step, *_INK)
    worth = _LINE_ALONE + (1 - _LINE_ALONE - _BOLD_GAIN) * ramp(step, *_STEP) + _BOLD_GAIN * ramp(step, *_BOLD)
    worth *= ramp(sharp, *_SHARP) * (1 - like_ink) * (1 - _SHADE_LOSS * like_shade)

    def for_side(rough: Array, darker: Array) -> Array:
        clean = ramp(sharp / (rough + 1e-4), *_CLEAN)
        return np.asarray(worth * clean * (1 - _DARKER_LOSS * ramp(darker - hue / 2, *_DARKER)))

    return for_side(roughness[2:].mean(axis=0), -lighter), for_side(roughness[:2].mean(axis=0), lighter)
