"""Train one network: `python -m calibration.train survey --work DIR`. A stopped run goes on from its checkpoint."""

import argparse
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from calibration.train.courses import COURSES, Course
from calibration.train.network import export
from calibration.train.optimiser import Optimiser
from referee.arrays import Array

MODELS = Path(__file__).parents[2] / "referee" / "vision" / "models"
FIRST_SHEETS = 60
SAVE_EVERY = 250


def _sheet(course: Course, seed: int, folder: Path) -> Array:
    path = folder / f"{seed}.npy"
    if not path.exists():
        np.save(folder / "part.npy", course.examples(seed))
        (folder / "part.npy").replace(path)
    return np.asarray(np.load(path, mmap_mode="r"))


def train(course: Course, steps: int, folder: Path, model: Path) -> None:
    """Train at a steady rate that falls to nothing over the last 40% of the steps, and save a running average."""
    torch.manual_seed(0)
    network = course.build().to(memory_format=torch.channels_last)
    checkpoint, start = folder / "checkpoint.pt", 0
    if checkpoint.exists():
        start, weights = torch.load(checkpoint)
        network.load_state_dict(weights)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.98), use_buffers=True)
    optimiser, rng = Optimiser(network), np.random.default_rng(start)
    pool: list[Array] = []
    totals: dict[str, float] = defaultdict(float)
    for step in range(start + 1, steps + 1):
        while len(pool) < FIRST_SHEETS + step // course.steps_per_sheet:
            pool.append(_sheet(course, len(pool), folder))
        losses = course.losses(network, rng, pool)
        network.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step(min(1, (step - start) / 30, (steps - step + 1) / (0.4 * steps)))
        if step % 3 == 0:
            average.update_parameters(network)
        for name, loss in losses.items():
            totals[name] += loss.item() / SAVE_EVERY
        if step % SAVE_EVERY == 0 or step == steps:
            print(step, *(f"{name} {total:.4f}" for name, total in totals.items()), flush=True)
            totals.clear()
            torch.save((step, network.state_dict()), checkpoint)
            export(average.module, torch.zeros(1, course.inputs, 64, 64), model)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=COURSES)
    parser.add_argument("--work", type=Path, required=True, help="a folder for about 6 GB of examples")
    parser.add_argument("--steps", type=int)
    parser.add_argument("--out", type=Path, default=MODELS)
    options = parser.parse_args()
    torch.set_num_threads(1)  # one core for each network is quicker than two for each in turn
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    course, folder = COURSES[options.network], options.work / options.network
    folder.mkdir(parents=True, exist_ok=True)
    train(course, options.steps or course.steps, folder, options.out / f"{options.network}.onnx")


if __name__ == "__main__":
    main()
