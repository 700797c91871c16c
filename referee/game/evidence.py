"""Weights of evidence: the logistic regressions that turn what was measured into a chance.

`python -m calibration.train` fits them and writes `weights.json`, where each can be read by its name.
"""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Literal, TypeAlias

import numpy as np

from referee.common.arrays import Array

Hypothesis: TypeAlias = Literal[
    "shot",  # it is one
    "shooter",  # A fired it
    "mark",  # its mark shows
    "shape",  # it is one
    "misdrawn",  # its outline is grossly wrong beside a mark
    "foldshot",  # the game was played by those rules
    "lost_hit",  # a shape was hit by a shot that is not known
    "lost_shape",  # a half holds a shape that is not known
    "lost_shot",  # or a dot
]
Features: TypeAlias = Mapping[str, Array | float]

SUREST = 1e-4  # no single measurement is nearer than this to 0 or 1


@cache
def weights() -> dict[str, dict[str, float]]:
    """For each hypothesis, its `bias` and the weight of each feature, in log odds."""
    return dict(json.loads(files("referee").joinpath("weights.json").read_bytes()))


def log_odds(hypothesis: Hypothesis | Literal["seen_spread"], features: Features) -> Array:
    """The log odds of a hypothesis, or the logarithm of a spread, for one case or for an array of them."""
    own = weights()[hypothesis]
    return np.asarray(own["bias"] + sum(weight * features[name] for name, weight in own.items() if name != "bias"))


def expit(odds: Array | float) -> Array:
    """From log odds to a chance."""
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * np.asarray(odds)))


def logit(chance: Array | float) -> Array:
    """From a chance to log odds, which are kept finite."""
    kept = np.clip(chance, SUREST, 1 - SUREST)
    return np.asarray(np.log(kept / (1 - kept)))
