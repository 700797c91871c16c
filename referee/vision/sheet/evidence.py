"""How much each stretch of a line looks like the edge of a sheet that lies on its right."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from referee.arrays import Array, Image, Points
from referee.vision.sheet.geometry import ramp, right_of
from referee.vision.sheet.view import View, contrast, sample

STEP_PX = 4.0  # between the stations at which a line is judged
NEUTRAL = 0.4  # the evidence that speaks neither for an edge nor against it

_NEAR_PX = np.arange(-3, 4)  # where the edge itself is sought, since a real one strays from the line
_BESIDE_PX = np.array([-9, -4, 4, 9])  # where the ground on either side is sampled
_SHARP = (0.004, 0.022)  # change of tone within two pixels: from a camera's noise to a plain edge
_STEP = (0.006, 0.03)  # between the grounds on the two sides: from uneven light to another material
_LINE_ALONE = 0.5  # the evidence of a faint line with the same ground on both sides: a thin shadow, or ruling
_INK = (0.1, 0.25)  # depth of a dark line beyond what the step explains: from the paper's own shadow to ink
_DARKER = (0.02, 0.25)  # paper is seldom darker than what it lies on
_DARKER_LOSS = 0.75  # of the evidence, when it is that much darker


@dataclass(frozen=True, eq=False)
class Lines:
    """Directed lines, with the evidence along each. A place on a line is its distance from the line's origin."""

    origins: Points
    directions: Points
    support: Array  # (lines, stations + 1): the sum up to each station of the evidence above neutral, in pixels
    in_view: Array  # likewise, of the length that could be judged

    def total(self, sums: Array, lines: Array, places: Array) -> Array:
        """The value of `support` or `in_view` at a place on each of some lines."""
        count = sums.shape[1]
        stations = np.clip(places / STEP_PX + count / 2, 0, count - 1).astype(np.intp)
        return np.asarray(sums.ravel()[lines * count + stations])


def weigh_lines(view: View, origins: Points, directions: Points) -> Lines:
    """Judge every line in both directions. The picture's four borders come last, with no evidence either way."""
    count = 2 * math.ceil(np.hypot(*view.half_size) / STEP_PX)
    places = (np.arange(count) - (count - 1) / 2) * STEP_PX
    stations = origins[:, None] + places[:, None] * directions[:, None]
    index, normals = view.to_index(stations).astype(np.float32), right_of(directions).astype(np.float32)
    near, beside = _profiles(view.tones, index, normals, _NEAR_PX), _profiles(view.ground, index, normals, _BESIDE_PX)
    forwards, backwards = _evidence(near, beside)
    visible = view.holds(stations)
    evidence = np.vstack([forwards, backwards[:, ::-1], np.zeros((4, count))])
    lengths = np.vstack([visible, visible[:, ::-1], np.zeros((4, count))]) * STEP_PX
    outwards = np.array([[0, -1], [1, 0], [0, 1], [-1, 0]], float)
    support, in_view = (np.pad(part.cumsum(1), ((0, 0), (1, 0))) for part in ((evidence - NEUTRAL) * lengths, lengths))
    return Lines(
        np.vstack([origins, origins, outwards * view.half_size]),
        np.vstack([directions, -directions, right_of(outwards)]),
        support,
        in_view,
    )


def _profiles(image: Image, stations: Points, normals: Points, offsets: Array) -> Array:
    """Tones by offset, line and station, averaged a little along each line, which texture does not survive."""
    shifts = offsets.astype(np.float32)[:, None, None] * normals
    points = stations.view(np.complex64) + shifts.view(np.complex64)[:, :, None]
    values = sample(image, points.view(np.float32))
    return cv2.blur(values.reshape(-1, *values.shape[2:]), (3, 1)).reshape(values.shape)


def _evidence(near: Array, beside: Array) -> tuple[Array, Array]:
    """From 0 to 1 at each station: for a sheet on the right, and for one on the left."""
    far_left, left, right, far_right = beside
    sharp = contrast(near[2:] - near[:-2]).max(axis=0)
    across = right - left
    step = contrast(across)
    depth = np.minimum(left[..., 0], right[..., 0]) - near[..., 0].min(axis=0)
    kind = (_LINE_ALONE + (1 - _LINE_ALONE) * ramp(step, *_STEP)) * (1 - ramp(depth - 2 * step, *_INK))
    hue = np.hypot(across[..., 1], across[..., 2])

    def for_side(unevenness: Array, darker: Array) -> Array:
        # Paper is even right up to its edge, which a table's grain and the blurred edge of a shadow are not.
        clean = ramp(np.minimum(sharp, 2 * step + _SHARP[1]) - 1.5 * unevenness, *_SHARP)
        return np.asarray(kind * clean * (1 - _DARKER_LOSS * ramp(darker - hue / 2, *_DARKER)))

    return for_side(contrast(far_right - right), -across[..., 0]), for_side(contrast(far_left - left), across[..., 0])
