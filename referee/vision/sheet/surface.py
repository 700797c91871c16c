"""What lies inside an outline and what is left outside it: paper, ink, or something else."""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.common.arrays import Array, Image, Points
from referee.vision.sheet.geometry import cross, length, ramp, right_of
from referee.vision.sheet.view import View, sample, to_lightness, to_tones

_CELL_PX = 13  # the surface is judged in cells of about a centimetre
_INK_DEPTH = 0.14  # darker than the grain of paper
_INKED_SHARE = 0.06  # of a cell that one pen line crosses
_ROUGH = (0.006, 0.02)  # mean slope of the ground: from paper to wood or cloth
_OTHER_HUE = (0.05, 0.16)  # from uneven light to another material
_SHADE_HUE = 0.25  # a shadow is lit by other light, and shifts the hue by up to this share of its depth
_SHADE_GREYING = 0.5  # and takes up to this share of the paper's own hue, for each unit of depth
_SAME_LIGHT = (0.5, 0.25)  # the two halves of a tented sheet differ in lightness by less than the second
_DARKER = (0.1, 0.4)  # from uneven light to a table, or a shadow
_SHADED_INK = 0.55  # ink on a ground of another lightness counts for this much: it may be on the table
_FEW_CELLS = 5  # so little ink says little about where the sheet is


@dataclass(frozen=True, eq=False)
class Surface:
    """For each outline, shares from 0 to 1. Its paper is the usual colour within it."""

    foreign: Array  # of the inside that has another hue than the paper
    rough: Array  # of the inside that has a texture
    dark: Array  # of the inside that is darker than the paper
    dull: Array  # how much darker the paper is than the picture's lightest parts, as a logarithm
    lost_paper: Array  # of the picture that is outside and looks like the paper
    lost_ink: Array  # of the ink on such paper that is outside


def judge_surface(view: View, roughness: Image, corners: Points, kinks: Points) -> Surface:
    """Compare each outline, given by its corners and the kinks of its sides, with the picture."""
    centres, tones, rough, ink = _cells(view, roughness)
    depth = _depth_inside(corners, kinks, centres)
    inside, outside = (depth > _CELL_PX / 2).astype(np.float32), (depth < -0.75 * _CELL_PX).astype(np.float32)
    cells = np.maximum(inside.sum(axis=1), 1)
    paper = _paper_tones(view, corners)
    lighter, red, yellow = (tones[:, channel] - paper[:, channel, None] for channel in range(3))
    slack = (_SHADE_HUE + _SHADE_GREYING * length(paper[:, 1:]))[:, None] * np.abs(lighter)
    foreign = ramp(np.sqrt(red * red + yellow * yellow) - slack, *_OTHER_HUE)
    alike, same_light = (1 - rough) * (1 - foreign), ramp(np.abs(lighter), *_SAME_LIGHT)
    lost = alike * outside
    lost_ink = (lost * (_SHADED_INK + (1 - _SHADED_INK) * same_light)) @ ink
    return Surface(
        foreign=(foreign * inside).sum(axis=1) / cells,
        rough=inside @ rough / cells,
        dark=(ramp(-lighter, *_DARKER) * inside).sum(axis=1) / cells,
        dull=np.maximum(np.sort(tones[:, 0])[-len(tones) // 30] - paper[:, 0], 0),
        lost_paper=(lost * same_light).mean(axis=1),
        lost_ink=lost_ink / ((lost + alike * inside) @ ink + _FEW_CELLS),
    )


def _cells(view: View, roughness: Image) -> tuple[Points, Array, Array, Array]:
    """Each cell's centre, the tones of its ground, how rough that is, and whether it has ink: the last two 0 to 1."""
    columns, rows = np.rint(2 * view.half_size / _CELL_PX).astype(int)
    x, y = np.meshgrid((np.arange(columns) + 0.5) / columns, (np.arange(rows) + 0.5) / rows)
    centres = ((np.stack([x.ravel(), y.ravel()], axis=1) * 2 - 1) * view.half_size).astype(np.float32)
    index = view.to_index(centres)[None]

    def mean(image: Image, width: int) -> Image:
        return sample(cv2.blur(image, (width, width)), index)

    inked = (to_lightness(view.ground) - to_lightness(view.pixels) > _INK_DEPTH).view(np.uint8) * 255
    ink = ramp(mean(inked, _CELL_PX)[0].astype(np.float32) / 255, 0, _INKED_SHARE)
    rough = ramp(mean(roughness, _CELL_PX - 4)[0], *_ROUGH)  # which is already a mean over five pixels
    return centres, to_tones(sample(view.ground, index))[0], rough, ink


def _depth_inside(corners: Points, kinks: Points, points: Points) -> Array:
    """How far inside each outline each point is; negative outside."""
    starts = np.stack([corners, kinks])
    arms = np.stack([kinks, np.roll(corners, -1, axis=1)]) - starts
    normals = right_of(arms) / np.maximum(length(arms), 1e-9)[..., None]
    planes = np.concatenate([normals, -(normals * starts).sum(axis=-1, keepdims=True)], axis=-1).astype(np.float32)
    lifted = np.vstack([points.T, np.ones(len(points), np.float32)])
    dented = cross(arms[0], arms[1]) < -1
    depth = np.full((len(corners), len(points)), np.inf, np.float32)
    for side in range(4):
        first, second = planes[:, :, side] @ lifted
        within, dents = np.minimum(first, second), dented[:, side]
        within[dents] = np.maximum(first[dents], second[dents])
        np.minimum(depth, within, out=depth)
    return depth


def _paper_tones(view: View, corners: Points) -> Array:
    """The median tones of the ground within each outline."""
    u, v = (part.ravel() for part in np.meshgrid(*[np.linspace(0.1, 0.9, 7)] * 2))
    blend = np.stack([(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v], axis=1)
    points = blend @ np.clip(corners, -view.half_size, view.half_size)
    return np.sort(to_tones(sample(view.ground, view.to_index(points))), axis=1)[:, len(u) // 2]
