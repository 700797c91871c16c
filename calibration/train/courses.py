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
from calibration.train import lens_set, survey_set
from calibration.train.network import UNet
from referee.arrays import Array
from referee.vision.ink import strengths
from referee.vision.lens import SIDE_PX as LENS_PX
from referee.vision.lens import Vote

CROP_PX = 256
# By the roles of the first and the second patch: the lens network's vote.
VOTES = {
    (lens_set.NOTHING, lens_set.NOTHING): Vote.NOTHING,
    (lens_set.DOT, lens_set.MARK): Vote.DOT_AND_MARK,
    (lens_set.MARK, lens_set.DOT): Vote.MARK_AND_DOT,
    (lens_set.DOT, lens_set.NO_MARK): Vote.DOT_ONLY,
    (lens_set.NO_MARK, lens_set.DOT): Vote.ONLY_DOT,
}


@dataclass(frozen=True)
class Course:
    """How one network is trained."""

    build: Callable[[], UNet]
    examples: Callable[[int], Array]
    losses: Callable[[UNet, Generator, list[Array]], dict[str, Tensor]]
    inputs: int
    steps: int
    steps_per_sheet: int  # a fresh sheet joins the pool this often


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


def _survey_losses(network: UNet, rng: Generator, pool: list[Array]) -> dict[str, Tensor]:
    crops = []
    for _ in range(4):
        top, left = rng.integers(survey_set.SIDE_PX - CROP_PX + 1, size=2)
        crops.append(_turn(rng, pick(rng, pool)[0, :, top : top + CROP_PX, left : left + CROP_PX]))
    (maps,) = network(_tensor([_recolour(rng, crop[None, :3])[0] for crop in crops]))
    truth = torch.from_numpy(np.stack([crop[3:] for crop in crops])) / 255
    fine_truth, coarse_truth = functional.pixel_unshuffle(truth[:, :4], 2), functional.avg_pool2d(truth[:, 4:], 2)
    missed = _miss(maps, torch.cat([fine_truth, coarse_truth], 1))
    inside, middle, line, peaks, dot, fold, crossed, covered = torch.split(missed, [4, 4, 4, 4, 1, 1, 1, 1], 1)
    on_line, on_peak = fine_truth[:, 8:12], fine_truth[:, 12:].mean(1, keepdim=True)
    return {
        "inside": ((inside + 0.5 * middle) * (1 + 4 * on_line)).mean(),
        "line": 2 * line.mean(),
        "peaks": 25 * peaks.mean(),
        "dot": 6 * (dot * on_peak).mean(),
        "fold": 2 * fold.mean(),
        "rest": 0.3 * crossed.mean() + 1.0 * covered.mean(),
    }


def _lens_losses(network: UNet, rng: Generator, pool: list[Array]) -> dict[str, Tensor]:
    inputs: list[Array] = []
    truths, votes = [], []
    while len(inputs) < 32:
        if not len(sheet := pick(rng, pool)):
            continue
        pair = sheet[rng.integers(len(sheet))].reshape(2, 6, lens_set.SIDE_PX, lens_set.SIDE_PX)
        # Mostly the mark comes first, since the margin is measured there. A place may be seen, or only predicted.
        crops, room = [], (lens_set.SIDE_PX - LENS_PX) // 2
        for patch in pair[:: -1 if rng.random() < 0.7 else 1]:
            top, left = room + np.clip(np.round(rng.normal(0, pick(rng, (1, 1, 1.5, 4)), 2)), -room, room).astype(int)
            crops.append(patch[:, top : top + LENS_PX, left : left + LENS_PX])
        planes = _turn(rng, np.concatenate(crops))
        vague = cv2.GaussianBlur(planes[4].astype(np.float32) / 255, (0, 0), rng.uniform(1.5, 4))
        rough = vague > np.clip(0.5 + field(rng, vague.shape, 20) * pick(rng, (0.1, 0.2, 0.35)), 0.01, 0.99)
        colours = _recolour(rng, np.stack([planes[:3], planes[6:9]])).reshape(6, LENS_PX, LENS_PX)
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


COURSES = {
    "survey": Course(
        lambda: UNet(3, (16, 32, 48, 56), (2, 4), 20, 0), survey_set.examples, _survey_losses, 3, 14500, 9
    ),
    "lens": Course(lambda: UNet(7, (24, 40, 56), (2,), 8, 5), lens_set.examples, _lens_losses, 7, 18000, 10),
}
