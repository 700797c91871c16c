"""Fitting the spread of a margin, and so `p_hit`, to rendered truth."""

import math

import numpy as np

from calibration.train.evidence import Trial
from referee.common.arrays import Array

NEAR_MM = {True: 1.0, False: 4.0}  # only margins that could be in doubt count, for marks seen and unseen
NAMES = {True: "seen_spread", False: "unseen_spread"}
# The fitted floor is raised to this: real ink is less like the networks' lessons, and real paper slips more at a fold.
LEAST_FLOOR_MM = {True: 0.08, False: 0.25}


def fit_spread(raw_mm: Array, errors_mm: Array) -> tuple[float, float]:
    """The floor and the gain under which the errors are likeliest, by Student's t with four degrees of freedom."""
    floors, gains = np.meshgrid(np.geomspace(0.01, 0.6, 60), np.geomspace(0.1, 4, 80))
    spreads = np.hypot(floors[..., None], gains[..., None] * raw_mm)
    best = (np.log(spreads) + 2.5 * np.log1p((errors_mm / spreads) ** 2 / 4)).sum(-1).argmin()
    return round(float(floors.flat[best]), 3), round(float(gains.flat[best]), 3)


def fit_spreads(trials: list[Trial], in_use: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
    """The spreads of seen and of unseen marks, from trials that were read with the weights `in_use`."""
    rows: dict[bool, list[tuple[float, float]]] = {True: [], False: []}
    # A misread shape is no error of measuring, and has its own doubt.
    for trial in (trial for trial in trials if not any("shape" in fault for fault in trial.marked.faults)):
        for shot in trial.marked.shots:
            if shot.answer and shot.error_mm is not None:
                seen, spread_mm = trial.spreads_mm[shot.answer.id]
                old = in_use[NAMES[seen]]
                if abs(shot.truth["margin_mm"] + shot.error_mm) < NEAR_MM[seen]:
                    raw_mm = math.sqrt(max(spread_mm**2 - old["floor_mm"] ** 2, 0)) / old["gain"]
                    rows[seen].append((raw_mm, shot.error_mm))
    fitted = {seen: fit_spread(*np.array(rows[seen]).T) for seen in rows}
    return {
        NAMES[seen]: {"floor_mm": max(floor, LEAST_FLOOR_MM[seen]), "gain": gain}
        for seen, (floor, gain) in fitted.items()
    }
