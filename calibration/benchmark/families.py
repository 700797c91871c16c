"""Whole games of every kind: how each of people's habits fares, fitted and left out, and if `p_right` is honest."""

import os
import pickle
from pathlib import Path

import numpy as np

from calibration.benchmark.accuracy import game_figures, margin_figures
from calibration.benchmark.reliability import reliability
from calibration.benchmark.tables import share, table
from calibration.marking import MarkedGame, mark_game
from calibration.render import folk_mix, materials, mix
from calibration.render.conditions import FOLK, REAL, STRANGERS
from calibration.train.weights import TRIALS, Weights, fit
from calibration.trials import kept_photo, on_all_cores, verdict_or_none
from referee.game import evidence

FAMILIES = [tag for group in (*FOLK, REAL) for tag in group if tag != "roving"]
LEFT_OUT_GAMES = 10  # of each family are judged again
CHANCES = (0, 0.5, 0.7, 0.85, 0.95, 0.99, 1.001)


def _conditions(seed: int) -> frozenset[str]:
    """Of ten games, one is ordinary, one has bad conditions, one a stranger's habit, and the rest people's habits."""
    real = materials.VARIABLE in os.environ
    strangers = [tag for tag in STRANGERS if real or "real" not in tag]
    kind, stranger = seed % 10, strangers[seed // 10 % len(strangers)]
    tags = mix(seed, trouble=kind) if kind < 2 else folk_mix(seed, real=real)
    tags = mix(seed, trouble=0.4) - {"printed"} | {stranger} if kind == 2 else tags
    return tags - {"12mp"} | ({"nearly-over"} if seed % 7 == 0 else set())


def _trial(job: tuple[int, Path, Weights]) -> MarkedGame:
    seed, folder, weights = job
    evidence.weights().update(weights)
    jpeg, truth = kept_photo(seed, _conditions(seed), folder)
    return mark_game(truth, verdict_or_none(jpeg, rules=truth["rules"]))


def _sure_and_wrong(games: list[MarkedGame]) -> int:
    return sum(bool(game.verdict and game.verdict.outcome.certain and not game.outcome_right) for game in games)


def measure_families(seeds: range, folder: Path, plots: Path | None) -> None:
    """The photos are kept in `folder`. Leaving a family out needs the trials that `calibration.train` left there."""
    folder.mkdir(parents=True, exist_ok=True)
    games = dict(zip(seeds, on_all_cores(_trial, [(seed, folder, {}) for seed in seeds]), strict=True))
    kinds = {"Ordinary": (0,), "Bad conditions": (1,), "People's habits": range(3, 10), "Strangers": (2,)}
    columns = [game_figures([games[seed] for seed in seeds if seed % 10 in kind]) for kind in kinds.values()]
    table(["Rendered", *kinds], [(name, *(column[name] for column in columns)) for name in columns[0]])
    margin_figures(list(games.values()), plots)
    ruled = [(game.verdict.outcome.p_right, game.outcome_right) for game in games.values() if game.verdict]
    reliability("p_right", "outcomes", np.array(ruled), CHANCES, plots and plots / "p-right.png")
    wrong = [(seed, " ".join(games[seed].truth["tags"])) for seed in seeds if _sure_and_wrong([games[seed]])]
    table(["Wrong and called certain: seed", "Conditions"], wrong)

    members = {tag: [seed for seed in seeds if tag in games[seed].truth["tags"]] for tag in (*FAMILIES, *STRANGERS)}
    table(
        ["Never trained on or fitted to", "Whole games right", "Outcomes right", "Wrong and called certain"],
        [
            (tag, share(not g.faults for g in own), share(g.outcome_right for g in own), _sure_and_wrong(own))
            for tag in STRANGERS
            if (own := [games[seed] for seed in members[tag]])
        ],
    )
    if (folder / TRIALS).exists():
        _leave_out(games, members, folder)


def _leave_out(games: dict[int, MarkedGame], members: dict[str, list[int]], folder: Path) -> None:
    """Judge some games of each family again, with weights that were fitted to no game of that family."""
    trials = pickle.loads((folder / TRIALS).read_bytes())
    without = {tag: fit(trial for trial in trials if tag not in trial.marked.truth["tags"]) for tag in FAMILIES}
    jobs = [(tag, seed) for tag in FAMILIES for seed in members[tag][:LEFT_OUT_GAMES]]
    again = dict(zip(jobs, on_all_cores(_trial, [(seed, folder, without[tag]) for tag, seed in jobs]), strict=True))
    rows = []
    for tag in FAMILIES:
        own, some = [games[seed] for seed in members[tag]], members[tag][:LEFT_OUT_GAMES]
        left_out = [again[tag, seed] for seed in some]
        fitted, unfitted = (sum(not game.faults for game in group) for group in (own[: len(some)], left_out))
        figures = share(not game.faults for game in own), share(game.outcome_right for game in own)
        rows.append((tag, *figures, f"{fitted} → {unfitted} of {len(some)}", _sure_and_wrong(left_out)))
    header = [
        "Family",
        "Whole games right",
        "Outcomes right",
        "Wholly right, fitted → left out",
        "Left out, sure and wrong",
    ]
    table(header, rows)
