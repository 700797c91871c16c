"""Fitting the weights of evidence by logistic regression, and the spread of a margin by maximum likelihood."""

import json
from collections import defaultdict
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import TypeAlias

import numpy as np
from sklearn.linear_model import LogisticRegression

from calibration.render import children_mix, folk_mix, mix
from calibration.render.conditions import SPOILERS
from calibration.train.doubts import omission_examples
from calibration.train.evidence import Example, Trial, try_game
from calibration.train.spread import fit_spreads
from calibration.trials import kept_photo, on_all_cores
from referee.common.files import save_over
from referee.game.evidence import weights

Weights: TypeAlias = dict[str, dict[str, float]]

WEIGHTS = Path(str(files("referee").joinpath("weights.json")))
FIRST_SEED = 500_000  # apart from the seeds of training, the tests and the benchmark
GAMES = 600
ROUNDS = (3, 1)  # each takes one game in so many. The candidates depend on the weights, so one round is not enough
PLAIN_FROM = 540  # the games from this one on are of Foldshot, or are spoilt photos
PRINTED = ("dot-grid", "official", "dotted", "punched", "spiral")
INVERSE_PENALTY = 10.0  # of the ridge, which keeps the weight of rare evidence modest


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
    if seed >= FIRST_SEED + PLAIN_FROM:
        tags = mix(seed, trouble=0.5) | ({SPOILERS[seed // 2 % len(SPOILERS)]} if seed % 2 else {"one-pen"})
        tags -= {"re-inked"}
    return tags - {"12mp"} | rare


def _trial(job: tuple[int, Path]) -> Trial:
    seed, folder = job
    return try_game(*kept_photo(seed, conditions(seed), folder))


def regress(examples: Iterable[Example]) -> Weights:
    """For each hypothesis, the weights that best predict its examples."""
    by_hypothesis: dict[str, list[Example]] = defaultdict(list)
    for example in examples:
        by_hypothesis[example.hypothesis].append(example)
    found = {}
    for hypothesis, own in by_hypothesis.items():
        names, model = list(own[0].features), LogisticRegression(C=INVERSE_PENALTY, solver="newton-cholesky")
        model.fit([[example.features[name] for name in names] for example in own], [example.holds for example in own])
        fitted = np.round([*model.intercept_, *model.coef_[0]], 3) + 0
        found[hypothesis] = dict(zip(["bias", *names], fitted.tolist(), strict=True))
    return found


def ship(fitted: Weights) -> None:
    """Put these weights in place of the shipped ones of the same hypotheses."""
    save_over([json.dumps(weights() | fitted, indent=1).encode(), b"\n"], WEIGHTS)
    weights.cache_clear()


def fit_weights(folder: Path) -> None:
    """Fit and ship the weights for the shipped networks. Each round reads by the weights that the last one left."""
    for step in ROUNDS:
        trials = on_all_cores(_trial, [(FIRST_SEED + game, folder) for game in range(0, GAMES, step)])
        spreads = fit_spreads(trials, weights()["unseen_spread"])
        ship(regress(example for trial in trials for example in trial.examples) | spreads)
    ship(regress(example for trial in trials for example in omission_examples(trial)))
