"""For each network: its size, how examples become a batch, and what counts as a mistake."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from calibration.render.noise import field, pick
from calibration.train import figure_examples, patch_examples, sheet_examples
from calibration.train.network import FigureNetwork, PatchNetwork, SheetNetwork, TwinNetwork
from referee.common.arrays import Array
from referee.vision.ink.density import strengths
from referee.vision.ink.segmentation import BLOTS, CELL_PX, COARSE, FINE
from referee.vision.shapes import masks
from referee.vision.shots.patches import SIDE_PX as PATCH_PX
from referee.vision.shots.patches import Vote

CROP_PX, PAIRS = 320, 2
FIGURES = 16  # in a batch
USUAL_MISS = 0.1  # of one of them
UNAIDED = 0.12  # the share of them that come without the sheet network's maps, which fail on strange ink
SLIPS_PX = (0.7, 1, 1.3, 1.3, 2, 2, 6)  # how far the reflection may be out, as the mirror is when few pairs fix it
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

    build: Callable[[], nn.ModuleDict]  # the networks that learn together, by the names of their files
    losses: Callable[[nn.ModuleDict, Generator, list[Array]], dict[str, Tensor]]
    cycles: tuple[int, ...]  # the steps by which the learning rate has risen and fallen, again and again
    steps_per_sheet: float  # a fresh sheet joins the pool this often


def _turn(rng: Generator, *pictures: Array) -> list[Array]:
    """Pictures of (..., rows, columns), all flipped and turned alike."""
    rows, columns, across = rng.choice([-1, 1], 3)
    return [np.ascontiguousarray(each[..., ::rows, ::columns].swapaxes(-1, -1 - (across > 0))) for each in pictures]


def _strengths(colours: Array) -> Array:
    return strengths(colours.reshape(-1, colours.shape[-1])).reshape(colours.shape)


def _recolour(rng: Generator, values: Array) -> Array:
    """Strengths of (n, 3, rows, columns) pictures, with other hues, less colour or less contrast."""
    if rng.random() < 0.4:
        values = values[:, rng.permutation(3)]
    grey = values.mean(1, keepdims=True)
    colourful = np.float32(pick(rng, (1, 1, 1, 1, 1, rng.uniform(0, 1), rng.uniform(0.5, 1.2))))
    return np.asarray((grey + colourful * (values - grey)) * np.float32(rng.uniform(0.8, 1.15)))


def _tensor(arrays: list[Array]) -> Tensor:
    return torch.from_numpy(np.stack(arrays)).contiguous(memory_format=torch.channels_last)


def _miss(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")


def _crops(rng: Generator, views: Array) -> list[Array]:
    """The same square of two views: its colours, the fine maps and the coarse maps, and whether those are known."""
    side = CROP_PX // CELL_PX
    top, left = (rng.integers(cells - side + 1) for cells in sheet_examples.CELLS)
    fine = views["fine"][..., CELL_PX * top :, CELL_PX * left :][..., :CROP_PX, :CROP_PX]
    fine, coarse = _turn(rng, fine, views["coarse"][..., top : top + side, left : left + side])
    by_cell = fine[:, 3:].reshape(2, -1, side, CELL_PX, side, CELL_PX).transpose(0, 2, 4, 1, 3, 5)
    colours = _recolour(rng, _strengths(np.ascontiguousarray(fine[:, :3])))
    return [colours, by_cell.reshape(2, side, side, len(FINE), -1), coarse.transpose(0, 2, 3, 1), views["labelled"]]


def _cross_entropy(odds: Tensor, truth: Tensor, weights: Tensor) -> Tensor:
    """Has the gradient of the weighted cross entropy, at a fraction of its cost, and the value of the squared error."""
    errors = torch.sigmoid(odds.detach()) - truth
    pull = (errors * weights).flatten() / odds.shape[:3].numel()
    push = torch.dot(odds.flatten(), pull)
    return push - push.detach() + torch.dot(errors.flatten(), pull)


def _sheet_losses(networks: nn.ModuleDict, rng: Generator, pool: list[Array]) -> dict[str, Tensor]:
    crops = zip(*(_crops(rng, pick(rng, pool)) for _ in range(PAIRS)), strict=True)
    colours, fine, coarse, labelled = (torch.from_numpy(np.concatenate(each)) for each in crops)
    fine, coarse, known = fine / 255, coarse / 255, labelled.float()[:, None, None, None]
    maps, features = networks["sheet"](colours.contiguous(memory_format=torch.channels_last))
    fine_odds, coarse_odds = maps.permute(0, 2, 3, 1).split([CELL_PX**2 * len(FINE), len(COARSE)], 3)
    fine_odds = fine_odds.reshape(fine.shape)

    seen = dict(zip(FINE + COARSE, torch.cat([fine.mean(4), coarse], 3).unbind(3), strict=True))
    drawn, figure, one = seen["line"] + seen["strokes"], (seen["pen"] > 0).float(), torch.ones_like(seen["line"])
    over = seen["annotation"] * figure  # a figure is hardest to tell where an annotation runs over it
    emphasis = {"dots": 10 * one, "marks": 10 * one, "inside": 1 + 5 * drawn + 2 * over, "line": 2 + 4 * over,
                "strokes": 8 + 8 * over, "core": 1.2 * one, "stick": 0.02 + 0.3 * figure, "pen": 10 * drawn,
                "widths": 25 * (seen["dots"] + seen["marks"]) ** 2, "fold": 1.5 * one, "crossed": 0.02 + 0.3 * figure,
                "covered": 0.5 * one, "aside": 0.02 + figure + 2 * seen["aside"], "annotation": 0.6 * one,
                "printed": 0.1 * one, "ghost": 0.1 * one}  # fmt: skip
    weights = torch.stack([emphasis[name] for name in FINE + COARSE], 3)
    weights[..., len(BLOTS) :] *= known
    by_pixel = weights[..., : len(FINE), None] / CELL_PX**2

    blot_odds = fine_odds[..., : len(BLOTS), :]
    peaks = functional.pixel_shuffle(torch.sigmoid(blot_odds.detach()).flatten(3).permute(0, 3, 1, 2), CELL_PX)
    shown = torch.cat([colours, peaks], 1)
    slips = np.round(rng.normal(0, 1, (len(shown), 2)) * rng.choice(SLIPS_PX, (len(shown), 1))).astype(int).tolist()
    reflection = torch.stack([shown[row ^ 1].roll(slip, (1, 2)) for row, slip in enumerate(slips)])
    (gains,) = networks["twin"](features, reflection.contiguous(memory_format=torch.channels_last))
    twin_odds = blot_odds.detach() + gains.permute(0, 2, 3, 1).reshape(blot_odds.shape)
    return {
        "fine": _cross_entropy(fine_odds, fine, by_pixel),
        "coarse": _cross_entropy(coarse_odds, coarse, weights[..., len(FINE) :]),
        "twin": _cross_entropy(twin_odds, fine[..., : len(BLOTS), :], 2 * by_pixel[..., : len(BLOTS), :]),
    }


def _patch_losses(networks: nn.ModuleDict, rng: Generator, pool: list[Array]) -> dict[str, Tensor]:
    inputs: list[Array] = []
    truths, votes = [], []
    while len(inputs) < 32:
        if not len(sheet := pick(rng, pool)):
            continue
        pair = sheet[rng.integers(len(sheet))].reshape(2, 6, patch_examples.SIDE_PX, patch_examples.SIDE_PX)
        # Mostly the mark comes first, since the margin is measured there. A place may be seen, or only predicted.
        crops, room = [], (patch_examples.SIDE_PX - PATCH_PX) // 2
        for patch in pair[:: -1 if rng.random() < 0.8 else 1]:
            top, left = room + np.clip(np.round(rng.normal(0, pick(rng, (1, 1, 1.5, 4)), 2)), -room, room).astype(int)
            crops.append(patch[:, top : top + PATCH_PX, left : left + PATCH_PX])
        (planes,) = _turn(rng, np.concatenate(crops))
        vague = cv2.GaussianBlur(planes[4].astype(np.float32) / 255, (0, 0), rng.uniform(1.5, 4))
        rough = vague > np.clip(0.5 + field(rng, vague.shape, 20) * pick(rng, (0.1, 0.2, 0.35)), 0.01, 0.99)
        colours = _recolour(rng, _strengths(np.stack([planes[:3], planes[6:9]]))).reshape(6, PATCH_PX, PATCH_PX)
        vote = VOTES[planes[5, 0, 0], planes[11, 0, 0]]
        if rng.random() < 0.07 and vote != Vote.ONLY_DOT:  # the other place is out of the picture
            colours[3:], vote = 0, Vote.DOT_ONLY if vote == Vote.DOT_AND_MARK else vote
        inputs.append(np.concatenate([colours, rough[None].astype(np.float32)]))
        truths.append(planes[3:5])
        votes.append(int(vote))
    maps, ballots = networks["patch"](_tensor(inputs))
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


def _figure_example(rng: Generator, pool: list[Array]) -> tuple[Array, Array, Array]:
    """What the network is shown, its true maps with the weight of each pixel, and its true votes."""
    picture, maps, votes = figure_examples.cut_figure(rng, pool)
    drawn = np.minimum(picture[5] + picture[6], 2) / 2  # by the sheet network, so the weights favour neither answer
    rim = cv2.blur(maps[0], (5, 5))
    weights = np.stack([1 + 16 * rim * (1 - rim), 0.5 + drawn, 3 + 3 * drawn]) * votes[0]
    weights *= 0.8 + 1.5 * cv2.dilate(picture[8], np.ones((23, 23), np.uint8))  # margins are measured beside blots
    picture[:3] = _recolour(rng, picture[None, :3])[0]
    picture[4:9] *= rng.random() > UNAIDED
    picture, maps = _turn(rng, picture, np.concatenate([maps, weights]))
    return picture, maps, votes


def _figure_losses(networks: nn.ModuleDict, rng: Generator, pool: list[Array]) -> dict[str, Tensor]:
    pictures, maps, votes = (
        list(each) for each in zip(*(_figure_example(rng, pool) for _ in range(FIGURES)), strict=True)
    )
    odds, ballots = networks["figure"](_tensor(pictures))
    truth, weights = functional.pixel_unshuffle(_tensor(maps), 2).chunk(2, 1)
    misses, truths = (_miss(odds, truth) * weights).mean((2, 3)), torch.from_numpy(np.stack(votes))
    # A figure that nobody could read, as under a finger, would drown the lessons of those that are nearly right.
    misses = (misses * (USUAL_MISS / (misses.detach().mean(1, keepdim=True) + USUAL_MISS / 4)) ** 0.7).mean(0)
    asked = torch.cat([torch.ones(FIGURES, 1), truths[:, :1].expand(-1, len(masks.VOTES) - 1)], 1)
    losses = dict(zip(masks.MAPS, misses.reshape(len(masks.MAPS), -1).mean(1), strict=True))
    return losses | {"votes": 0.1 * (_miss(ballots[:, :, 2:6, 2:6].mean((2, 3)), truths) * asked).mean()}


OBJECTIVES = {
    "sheet": Objective(
        lambda: nn.ModuleDict({"sheet": SheetNetwork(), "twin": TwinNetwork()}), _sheet_losses, (8500, 15500), 7
    ),
    "patch": Objective(lambda: nn.ModuleDict({"patch": PatchNetwork()}), _patch_losses, (8000,), 7.2),
    "figure": Objective(lambda: nn.ModuleDict({"figure": FigureNetwork()}), _figure_losses, (10500,), 5.6),
}
