"""Reliability diagrams: whether what is given a chance comes true so often."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from calibration.benchmark.tables import table
from referee.common.arrays import Array


def reliability(name: str, things: str, cases: Array, edges: Sequence[float], plot: Path | None) -> None:
    """Each case is a chance that was given, and whether it came true."""
    given, came_true = cases.T
    bins = [kept for low, high in pairwise(edges) if (kept := (given >= low) & (given < high)).any()]
    rows = np.array([(given[kept].mean(), came_true[kept].mean(), kept.sum()) for kept in bins])
    table([f"Mean {name}", "Came true", things.capitalize()], [(f"{p:.1%}", f"{q:.1%}", int(n)) for p, q, n in rows])
    if plot:
        from matplotlib.figure import Figure

        figure = Figure((4.6, 4.6), 120, layout="constrained")
        axes = figure.subplots()
        axes.plot([0, 1], [0, 1], color="0.7", linestyle="--", label="perfect")
        spread = np.sqrt(rows[:, 0] * (1 - rows[:, 0]) / rows[:, 2])
        label = "measured, ± 2 standard errors"
        axes.errorbar(rows[:, 0], rows[:, 1], 2 * spread, fmt="o-", color="#0072b2", label=label)
        axes.set(xlabel=f"{name} given", ylabel="share that came true", title=f"{len(cases)} rendered {things}")
        axes.legend(loc="upper left", frameon=False)
        figure.savefig(plot)
