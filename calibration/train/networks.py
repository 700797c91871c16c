"""Training the networks of one objective. Every step is seeded, so a stopped run goes on to the same weights."""

import os
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from calibration.render.table import place_things
from calibration.train.figure_examples import map_figures
from calibration.train.network import export
from calibration.train.objectives import OBJECTIVES
from calibration.train.optimiser import Optimiser
from calibration.train.patch_examples import cut_patches
from calibration.train.sheet_examples import map_page, map_sheet
from calibration.train.sheets import busy_sheet, scan
from referee.common.arrays import Array

FIRST_SHEETS = 60
PAGE_EVERY = 16  # one example in so many is a real page that holds no game
SAVE_EVERY = 250
WARMING = 0.01
COOLING = 0.7  # the share of a cycle over which the learning rate falls to nothing
SETTLING = 0.1  # and over which batch normalisation uses its running means, since a batch is of only two sheets


def examples(name: str, seed: int, folder: Path) -> Array:
    """One sheet's examples for an objective. Whichever first needs a sheet renders it for all that share it."""
    if not (folder / f"{name}-{seed}.npy").exists():
        rng = np.random.default_rng([seed, 4])
        if name == "figure":
            made = {name: map_figures(np.random.default_rng([seed, 9]))}
        elif seed % PAGE_EVERY == PAGE_EVERY - 1:
            made = {"patch": np.zeros(0), "sheet": map_page(rng)}
        else:
            scene = busy_sheet(rng)
            things = place_things(rng, scene, anywhere=True)
            seen = scan(rng, scene, float(rng.triangular(2.8, 7, 10.5)), things)
            made = {"patch": cut_patches(rng, scene, things, *seen), "sheet": map_sheet(rng, scene, things, *seen)}
        for each, array in made.items():
            np.save(draft := folder / f"draft-{os.getpid()}.npy", array)
            draft.replace(folder / f"{each}-{seed}.npy")
    return np.asarray(np.load(folder / f"{name}-{seed}.npy", mmap_mode="r"))


def train(name: str, folder: Path, models: Path) -> None:
    """Train on one core, and save a running average of the weights."""
    torch.set_num_threads(1)  # one core for each objective is quicker than two for each in turn
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    objective, checkpoint, start = OBJECTIVES[name], folder / f"{name}.pt", 0
    networks = objective.build().to(memory_format=torch.channels_last)
    average = AveragedModel(networks, multi_avg_fn=get_ema_multi_avg_fn(0.98), use_buffers=True)
    optimiser = Optimiser(networks)
    if checkpoint.exists():
        start, weights, averaged, momenta = torch.load(checkpoint)
        networks.load_state_dict(weights)
        average.load_state_dict(averaged)
        optimiser.restore(*momenta)
    for layer in networks.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 0.02
    pool: list[Array] = []
    totals: dict[str, float] = defaultdict(float)
    for step in range(start + 1, objective.cycles[-1] + 1):
        first, last = next(cycle for cycle in pairwise((0, *objective.cycles)) if step <= cycle[1])
        done = (step - first) / (last - first)
        while len(pool) < FIRST_SHEETS + step // objective.steps_per_sheet:
            pool.append(examples(name, len(pool), folder))
        networks.train(done < 1 - SETTLING)
        # Half of the batches are of the newer sheets, or the first ones would be seen far more often than the last.
        losses = objective.losses(networks, np.random.default_rng([step, 7]), pool[step % 2 * len(pool) // 2 :])
        networks.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(networks.parameters(), 2.0)
        optimiser.step(min(1, done / WARMING, (1 - done) / COOLING))
        if step % 3 == 0:
            average.update_parameters(networks)
        for part, loss in losses.items():
            totals[part] += loss.item() / SAVE_EVERY
        if step % SAVE_EVERY == 0:
            print(name, step, *(f"{part} {total:.4f}" for part, total in totals.items()), flush=True)
            totals.clear()
            draft = checkpoint.with_suffix(".draft")
            torch.save((step, networks.state_dict(), average.state_dict(), optimiser.state()), draft)
            draft.replace(checkpoint)
            for each, network in average.module.items():
                export(network, folder / f"{each}-{step}.onnx")
    for each, network in average.module.items():
        export(network, models / f"{each}.onnx")
