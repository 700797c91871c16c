"""For each network: its size, how examples become a batch, and what counts as a mistake."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from calibration.render.noise import field, pick
from calibration.train import patch_examples, sheet_examples
from calibration.train.network import UNet
from referee.common.arrays import Array
from referee.vision.ink.density import strengths
from referee.vision.ink.segmentation import COARSE, FINE
from referee.vision.shots.patches import SIDE_PX as PATCH_PX
from referee.vision.shots.patches import Vote

CROP_PX = 224
FOCUS_FROM = 8250  # from this step, with outlines and blots learnt, what is rare counts for more
# By the roles of the first and the second patch: the patch network's vote.
VOTES = {
    (patch_examples.NOTHING, patch_examples.NOTHING): Vote.NOTHING,
    (patch_examples.DOT, patch_examples.MARK): Vote.DOT_AND_MARK,
    (patch_examples.MARK, patch_examples.DOT): Vote.MARK_AND_DOT,
    (patch_examples.DOT, patch_examples.NO_MARK): Vote.DOT_ONLY,
    (patch_examples.NO_MARK, patch_examples.DOT): Vote.ONLY_DOT,
}


@dataclass(frozen=True)
class Objective:
    """How one network is trained."""

    build: Callable[[], UNet]
    losses: Callable[[UNet, Generator, list[Array], int], dict[str, Tensor]]
    inputs: int
    steps: int
    steps_per_sheet: float  # a fresh sheet joins the pool this often


def _turn(rng: Generator, planes: Array) -> Array:
    planes = planes[:, :: rng.choice([-1, 1]), :: rng.choice([-1, 1])]
    return np.ascontiguousarray(planes.transpose(0, 2, 1) if rng.random() < 0.5 else planes)


def _recolour(rng: Generator, colours: Array) -> Array:
    """Strengths of (n, 3, rows, columns) pictures, with other hues, less colour or less contrast."""
    values = strengths(colours.reshape(-1, colours.shape[-1])).reshape(colours.shape)
    if rng.random() < 0.4:
        values = values[:, rng.permutation(3)]
    grey = values.mean(1, keepdims=True)
    colourful = np.float32(pick(rng, (1, 1, 1, 1, 1, rng.uniform(0, 1), rng.uniform(0.5, 1.2))))
    return np.asarray((grey + colourful * (values - grey)) * np.float32(rng.uniform(0.8, 1.15)))


def _tensor(arrays: list[Array]) -> Tensor:
    return torch.from_numpy(np.stack(arrays)).contiguous(memory_format=torch.channels_last)


def _miss(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")


def _crop(rng: Generator, pool: list[Array], tries: int) -> Array:
    """Of so many crops, the one that shows most of what is rare."""

    def rarity(crop: Array) -> float:
        seen = dict(zip(FINE + COARSE, crop[3:, ::3, ::3] > 127, strict=True))
        ringed = (seen["annotation"] & seen["line"]).sum()
        return float(
            2 * seen["aside"].any() + seen["strokes"].any() + seen["crossed"].any() / 2 + min(ringed / 15, 1.5)
        )

    crops = []
    for _ in range(tries):
        top, left = rng.integers(sheet_examples.SIDE_PX - CROP_PX + 1, size=2)
        crops.append(pick(rng, pool)[:, top : top + CROP_PX, left : left + CROP_PX])
    return _turn(rng, max(crops, key=rarity) if tries > 1 else crops[0])


def _sheet_losses(network: UNet, rng: Generator, pool: list[Array], step: int) -> dict[str, Tensor]:
    focused = step > FOCUS_FROM
    crops = [_crop(rng, pool, 3 if focused and number % 2 else 1) for number in range(4)]
    (maps,) = network(_tensor([_recolour(rng, crop[None, :3])[0] for crop in crops]))
    fine = functional.pixel_unshuffle(torch.from_numpy(np.stack([crop[3 : 3 + len(FINE)] for crop in crops])), 2)
    coarse = functional.avg_pool2d(torch.from_numpy(np.stack([crop[3 + len(FINE) :] for crop in crops])).float(), 2)
    planes = (torch.cat([fine.float(), coarse], 1) / 255).contiguous(memory_format=torch.channels_last)
    sizes = [4] * len(FINE) + [1] * len(COARSE)
    truth = dict(zip(FINE + COARSE, torch.split(planes, sizes, 1), strict=True))
    on_line, on_peak = truth["line"].mean(1, keepdim=True), truth["peaks"].mean(1, keepdim=True)
    # An outline is hardest to tell where an annotation runs over it.
    by_line = 1 + 4 * on_line + 2 * truth["annotation"]
    emphasis = {"inside": by_line, "middle": 0.5 * by_line, "line": 2 + 3 * truth["annotation"], "peaks": 25.0,
                "strokes": 4.0, "dots": 6 * on_peak, "widths": 12 * on_peak, "fold": 2.0, "crossed": 0.3,
                "covered": 0.8, "aside": 0.7, "annotation": 0.8, "printed": 0.15, "ghost": 0.15}  # fmt: skip
    if focused:
        within = truth["middle"]
        emphasis |= {"aside": 0.5 + 5 * within, "crossed": 0.3 + 2 * within, "strokes": 8.0, "annotation": 1.5,
                     "line": 2.5 + 5 * truth["annotation"], "dots": 12 * on_peak}  # fmt: skip
    weights = [torch.as_tensor(emphasis[name] / part.shape[1]).expand_as(part) for name, part in truth.items()]
    missed = (_miss(maps, planes) * torch.cat(weights, 1).contiguous(memory_format=torch.channels_last)).mean((0, 2, 3))
    return {name: part.sum() for name, part in zip(truth, torch.split(missed, sizes), strict=True)}


def _patch_losses(network: UNet, rng: Generator, pool: list[Array], step: int) -> dict[str, Tensor]:
    inputs: list[Array] = []
    truths, votes = [], []
    while len(inputs) < 32:
        if not len(sheet := pick(rng, pool)):
            continue
        pair = sheet[rng.integers(len(sheet))].reshape(2, 6, patch_examples.SIDE_PX, patch_examples.SIDE_PX)
        # Mostly the mark comes first, since the margin is measured there. A place may be seen, or only predicted.
        crops, room = [], (patch_examples.SIDE_PX - PATCH_PX) // 2
        for patch in pair[:: -1 if rng.random() < 0.7 else 1]:
            top, left = room + np.clip(np.round(rng.normal(0, pick(rng, (1, 1, 1.5, 4)), 2)), -room, room).astype(int)
            crops.append(patch[:, top : top + PATCH_PX, left : left + PATCH_PX])
        planes = _turn(rng, np.concatenate(crops))
        vague = cv2.GaussianBlur(planes[4].astype(np.float32) / 255, (0, 0), rng.uniform(1.5, 4))
        rough = vague > np.clip(0.5 + field(rng, vague.shape, 20) * pick(rng, (0.1, 0.2, 0.35)), 0.01, 0.99)
        colours = _recolour(rng, np.stack([planes[:3], planes[6:9]])).reshape(6, PATCH_PX, PATCH_PX)
        vote = VOTES[planes[5, 0, 0], planes[11, 0, 0]]
        if rng.random() < 0.07 and vote != Vote.ONLY_DOT:  # the other place is out of the picture
            colours[3:], vote = 0, Vote.DOT_ONLY if vote == Vote.DOT_AND_MARK else vote
        inputs.append(np.concatenate([colours, rough[None].astype(np.float32)]))
        truths.append(planes[3:5])
        votes.append(int(vote))
    maps, ballots = network(_tensor(inputs))
    truth = functional.pixel_unshuffle(torch.from_numpy(np.stack(truths)) / 255, 2)
    blot, inside = torch.split(_miss(maps, truth), 4, 1)
    near = functional.avg_pool2d(truth[:, :4].mean(1, keepdim=True), 9, 1, 4)
    # A margin is decided where the mark meets the outline, often under the ink.
    beside = functional.avg_pool2d(truth[:, 4:].mean(1, keepdim=True), 11, 1, 5, count_include_pad=False)
    return {
        "blot": 3 * (blot * (1 + 12 * beside * (1 - beside))).mean(),
        "inside": (inside * (1 + 12 * near)).mean(),
        "vote": 0.2 * functional.cross_entropy(ballots[:, :, 3:5, 3:5].mean((2, 3)), torch.tensor(votes)),
    }


OBJECTIVES = {
    "sheet": Objective(
        lambda: UNet(3, (16, 32, 56, 80), (2, 4), 32, 4 * len(FINE) + len(COARSE), 0), _sheet_losses, 3, 15000, 12
    ),
    "patch": Objective(lambda: UNet(7, (24, 40, 56), (2,), 24, 8, 5), _patch_losses, 7, 12000, 10),
}
