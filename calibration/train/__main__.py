"""Make the shipped networks and weights again: `python -m calibration.train --work DIR --materials DIR`.

Every step is seeded. A run that was stopped goes on from its checkpoints.
"""

import argparse
import multiprocessing
import os
from importlib.resources import files
from pathlib import Path

from calibration.render import materials
from calibration.train.weights import fit_weights

MODELS = Path(str(files("referee.vision").joinpath("models")))
STAGES = (("sheet", "patch"), ("figure",))  # the figure network learns from the maps of the new sheet network
# A step's tensors then reuse their memory, which makes training a quarter faster under glibc.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": "2000000000", "MALLOC_TRIM_THRESHOLD_": "4000000000"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="a folder for about 29 GB of examples")
    parser.add_argument("--materials", type=Path, required=True, help="real photos; see docs/developers/model-card.md")
    parser.add_argument("--weights-only", action="store_true", help="keep the networks; needs no PyTorch")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    os.environ.update({materials.VARIABLE: str(options.materials), **KEEP_MEMORY})
    if not options.weights_only:
        from calibration.train.networks import train

        for names in STAGES:
            with multiprocessing.get_context("spawn").Pool(len(names)) as pool:
                pool.starmap(train, [(name, options.work, MODELS) for name in names])
    fit_weights(options.work)


if __name__ == "__main__":
    main()
