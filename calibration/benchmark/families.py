"""Whole games of every kind: how each of people's habits fares, where games are lost, and if `p_right` is honest."""

import os
from functools import partial
from pathlib import Path

import numpy as np

from calibration.benchmark.accuracy import game_figures, margin_figures
from calibration.benchmark.reliability import reliability
from calibration.benchmark.settling import Argument, argue, settling_figures
from calibration.benchmark.stages import STAGES, mended_by
from calibration.benchmark.tables import share, table
from calibration.marking import MarkedGame
from calibration.render import children_mix, folk_mix, materials, mix
from calibration.render.conditions import CHILDREN, FOLK, REAL, STRANGERS
from calibration.trials import kept_photo, on_all_cores
from referee import vision
from referee.photo import load_photo

FAMILIES = list(dict.fromkeys(tag for group in (*FOLK, REAL, *CHILDREN) for tag in group if tag != "roving"))
KINDS = {
    "Ordinary": (0,),
    "Bad conditions": (1,),
    "Several habits": (2, 3, 4),
    "Children": (5, 6, 7),
    "Strangers": (8, 9),
}
CHANCES = (0, 0.5, 0.7, 0.85, 0.95, 0.97, 1.001)
KEPT_OUT = {"other-sketches": {*CHILDREN[0]}, "other-real-pens": {"real-pens"}}  # and what each takes the place of


def conditions(seed: int) -> frozenset[str]:
    """The last digit of the seed gives the kind of game."""
    real, kind = materials.VARIABLE in os.environ, seed % 10
    strangers = [tag for tag in STRANGERS if tag not in KEPT_OUT and (real or "real" not in tag)]
    if kind < 5:
        tags = mix(seed, trouble=kind) if kind < 2 else folk_mix(seed, real=real)
    elif kind < 8:
        tags = children_mix(seed, real=real)
    elif kind == 8 and real:
        stranger = [*KEPT_OUT][seed // 10 % len(KEPT_OUT)]
        tags = children_mix(seed, real=real) - KEPT_OUT[stranger] | {stranger}
    else:
        tags = mix(seed, trouble=0.4) - {"printed"} | {strangers[seed // 10 % len(strangers)]}
    return tags - {"12mp"} | {"as-in-play"} | ({"nearly-over"} if seed % 7 == 0 else set())


def _trial(job: tuple[int, Path]) -> tuple[MarkedGame, set[str], Argument]:
    seed, folder = job
    jpeg, truth = kept_photo(seed, conditions(seed), folder)
    reading = (read := partial(vision.read, photo := load_photo(jpeg)))()
    return *mended_by(photo, reading, truth), argue(reading, read, truth)


def _sure_and_wrong(games: list[MarkedGame]) -> int:
    return sum(bool(game.verdict and game.verdict.outcome.certain and not game.outcome_right) for game in games)


def measure_families(seeds: range, folder: Path, plots: Path | None) -> None:
    """The photos are kept in `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    trials = dict(zip(seeds, on_all_cores(_trial, [(seed, folder) for seed in seeds]), strict=True))
    games, kinds = [game for game, *_ in trials.values()], []
    for digits in KINDS.values():
        kinds.append([trials[seed] for seed in seeds if seed % 10 in digits])
    for columns in (
        [settling_figures([argument for *_, argument in kind]) for kind in kinds],
        [game_figures([game for game, *_ in kind]) for kind in kinds],
    ):
        table(["Rendered", *KINDS], [(name, *(column[name] for column in columns)) for name in columns[0]])
    rows = [("Games with a fault", *(sum(bool(game.faults) for game, *_ in kind) for kind in kinds))]
    rows += [(stage, *(sum(stage in mended for _, mended, _ in kind) for kind in kinds)) for stage in STAGES]
    table(["Come right, given the true", *KINDS], rows)
    margin_figures(games, plots)
    ruled = [(argument.chances[0], argument.right[0]) for game, _, argument in trials.values() if game.verdict]
    reliability("p_right", "outcomes", np.array(ruled), CHANCES, plots and plots / "p-right.png")
    wrong = [(seed, " ".join(game.truth["tags"])) for seed, (game, _, end) in trials.items() if end.is_sure_and_wrong]
    table(["Wrong and called certain: seed", "Conditions"], wrong)
    for title, tags in (("Never trained on or fitted to", STRANGERS), ("Family", FAMILIES)):
        table(
            [title, "Whole games right", "Outcomes right", "Wrong and called certain"],
            [
                (tag, share(not g.faults for g in own), share(g.outcome_right for g in own), _sure_and_wrong(own))
                for tag in tags
                if (own := [game for game in games if tag in game.truth["tags"]])
            ],
        )
