"""Training one network. Every step is seeded, so a run that was stopped goes on to the same weights."""

import os
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from calibration.render.table import place_things
from calibration.train.network import export
from calibration.train.objectives import OBJECTIVES
from calibration.train.optimiser import Optimiser
from calibration.train.patch_examples import cut_patches
from calibration.train.sheet_examples import map_sheet
from calibration.train.sheets import busy_sheet, scan
from referee.common.arrays import Array

FIRST_SHEETS = 40
SAVE_EVERY = 250
COOLING = 0.4  # the share of the steps over which the learning rate falls to nothing


def _examples(name: str, seed: int, folder: Path) -> Array:
    """One sheet's examples for a network. Whichever network first needs a sheet renders it for both."""
    if not (folder / f"{name}-{seed}.npy").exists():
        rng = np.random.default_rng([seed, 4])
        scene = busy_sheet(rng, seed)
        things = place_things(rng, scene, anywhere=True)
        photo, to_px = scan(rng, scene, float(np.exp(rng.uniform(np.log(3), np.log(11)))), things)
        for each, cut in (("sheet", map_sheet), ("patch", cut_patches)):
            np.save(draft := folder / f"draft-{os.getpid()}.npy", cut(rng, scene, things, photo, to_px))
            draft.replace(folder / f"{each}-{seed}.npy")
    return np.asarray(np.load(folder / f"{name}-{seed}.npy", mmap_mode="r"))


def train(name: str, folder: Path, models: Path) -> None:
    """Train on one core, and save a running average of the weights."""
    torch.set_num_threads(1)  # one core for each network is quicker than two for each in turn
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    objective, checkpoint, start = OBJECTIVES[name], folder / f"{name}.pt", 0
    network = objective.build().to(memory_format=torch.channels_last)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.98), use_buffers=True)
    optimiser, steps = Optimiser(network), objective.steps
    if checkpoint.exists():
        start, weights, averaged, momenta = torch.load(checkpoint)
        network.load_state_dict(weights)
        average.load_state_dict(averaged)
        optimiser.restore(*momenta)
    pool: list[Array] = []
    totals: dict[str, float] = defaultdict(float)
    for step in range(start + 1, steps + 1):
        while len(pool) < FIRST_SHEETS + step // objective.steps_per_sheet:
            pool.append(_examples(name, len(pool), folder))
        # Half of the batches are of the newer sheets, or the first ones would be seen far more often than the last.
        losses = objective.losses(network, np.random.default_rng([step, 7]), pool[step % 2 * len(pool) // 2 :], step)
        network.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step(min(1, step / 30, (steps - step + 1) / (COOLING * steps)))
        if step % 3 == 0:
            average.update_parameters(network)
        for part, loss in losses.items():
            totals[part] += loss.item() / SAVE_EVERY
        if step % SAVE_EVERY == 0:
            print(name, step, *(f"{part} {total:.4f}" for part, total in totals.items()), flush=True)
            totals.clear()
            draft = checkpoint.with_suffix(".draft")
            torch.save((step, network.state_dict(), average.state_dict(), optimiser.state()), draft)
            draft.replace(checkpoint)
            export(average.module, torch.zeros(1, objective.inputs, 64, 64), folder / f"{name}.onnx")
    export(average.module, torch.zeros(1, objective.inputs, 64, 64), models / f"{name}.onnx")
