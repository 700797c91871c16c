"""Fitting the weights of evidence by logistic regression, and the spread of a margin by maximum likelihood."""

import json
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import TypeAlias, get_args

import numpy as np
from sklearn.linear_model import LogisticRegression

from calibration.render import children_mix, folk_mix, mix
from calibration.train.evidence import Example, Trial, try_game
from calibration.train.spread import fit_spreads
from calibration.trials import kept_photo, on_all_cores
from referee.game.evidence import Hypothesis

Weights: TypeAlias = dict[str, dict[str, float]]

WEIGHTS = Path(str(files("referee").joinpath("weights.json")))
FIRST_SEED = 500_000  # apart from the seeds of training, the tests and the benchmark
GAMES = 540
ROUNDS = (9, 1)  # each takes one game in so many. The candidates depend on the weights, so one round is not enough
PRINTED = ("dot-grid", "official", "dotted", "punched", "spiral")
INVERSE_PENALTY = 3.0  # of the ridge, which keeps the weight of rare evidence modest
# The first round starts from the networks' own word.
UNFITTED: Weights = {
    "shot": {
        "bias": 1,
        "dot": 1,
        "mark": 0.5,
        "patch_vote": 0.3,
        "turned": -5,
        "turned_in_other_ink": 4,
        "on_a_likelier_one": -4,
        "in_a_row": -8,
    },
    "shooter": {"bias": 0, "dots": 1, "marks": 1, "pen": 1},
    "mark": {"bias": 1, "mark": 1, "patch_vote": 0.5, "inked_over": 5},
    "shape": {"bias": -3, "belief": 1.5, "aside": -1, "linked": -3, "tiny": -2, "annotation": -4, "only_lines": -3},
    "part": {"bias": 0, "saddle": 1, "one_inside": 4},
    "outcome": {"bias": 5},
    "seen_spread": {"bias": 0.4, "vagueness": 1},
    "unseen_spread": {"floor_mm": 0, "gain": 1},
}


def conditions(seed: int) -> frozenset[str]:
    """Those of one game of the fit. Rare troubles come oftener than in life, or their evidence would get no weight."""
    tags = (
        children_mix(seed, real=True) if seed % 2 else folk_mix(seed, real=True) if seed % 5 else mix(seed, trouble=1.3)
    )
    rare = {"on-a-mark", "no-transfer"} if seed % 11 == 0 else set()
    if seed % 17 == 0:
        tags = mix(seed, trouble=0) - {"one-pen"} | {"heaped", ("re-inked", "punched", "barely")[seed % 3]}
    if seed % 19 == 0:  # with few shots or none, nothing outweighs a printed pattern
        tags = frozenset({PRINTED[seed % len(PRINTED)], ("no-shots", "unfinished")[seed % 2], "phone"})
    if seed % 7 == 0:  # or the fit would learn that a game one hit short of a win has been misread
        rare.add("nearly-over")
    return tags - {"12mp"} | rare


def _trial(job: tuple[int, Path]) -> Trial:
    seed, folder = job
    return try_game(*kept_photo(seed, conditions(seed), folder))


def regress(examples: list[Example]) -> dict[str, float]:
    """The weights that best predict these examples of one hypothesis."""
    names = list(examples[0].features)
    model = LogisticRegression(C=INVERSE_PENALTY, solver="newton-cholesky")
    model.fit(
        np.array([[example.features[name] for name in names] for example in examples]),
        [example.holds for example in examples],
    )
    return dict(zip(["bias", *names], (np.round([*model.intercept_, *model.coef_[0]], 3) + 0).tolist(), strict=True))


def fit(trials: Iterable[Trial]) -> Weights:
    """The weights of every hypothesis."""
    examples = [example for trial in trials for example in trial.examples]
    return {
        name: regress([example for example in examples if example.hypothesis == name]) for name in get_args(Hypothesis)
    }


def save(weights: Weights) -> None:
    """Ship these weights."""
    WEIGHTS.with_suffix(".draft").write_text(json.dumps(weights, indent=1) + "\n")
    WEIGHTS.with_suffix(".draft").replace(WEIGHTS)


def fit_weights(folder: Path) -> None:
    """Fit and ship the weights for the shipped networks."""
    shipped = json.loads(WEIGHTS.read_bytes())
    try:
        save(weights := UNFITTED)
        for step in ROUNDS:
            trials = on_all_cores(_trial, [(FIRST_SEED + game, folder) for game in range(0, GAMES, step)])
            save(weights := fit(trials) | fit_spreads(trials, weights["unseen_spread"]))
        shipped = weights
    finally:
        save(shipped)  # a run that fails or is stopped leaves no half-fitted weights
