"""Fitting the spread of a margin, and so `p_hit`, to rendered truth by maximum likelihood."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from scipy.optimize import minimize

from calibration.train.evidence import GROSS_MM, Trial
from referee.common.arrays import Array

NEAR_MM, NEAR_UNSEEN_MM = 2.0, 4.0  # only margins that could be in doubt count
LEAST_UNSEEN_MM = 0.25  # the fitted floor is raised to this, since real paper slips more at a fold


def fit_spread(spreads: Callable[[Array], Array], start: Array, errors_mm: Array) -> list[float]:
    """The parameters of `spreads` under which the errors are likeliest, by Student's t with four degrees of freedom."""

    def cost(parameters: Array) -> float:
        scales = spreads(parameters)
        return float((np.log(scales) + 2.5 * np.log1p((errors_mm / scales) ** 2 / 4)).mean())

    return [round(value, 3) for value in minimize(cost, start).x.tolist()]


def fit_spreads(trials: list[Trial], in_use: dict[str, float]) -> dict[str, dict[str, float]]:
    """The spreads of seen and of unseen marks, from trials whose unseen marks were given the weights `in_use`."""
    seen, unseen = [], []
    # A misread shape is no error of measuring, and has its own doubt.
    for trial in (trial for trial in trials if not any("shape" in fault for fault in trial.marked.faults)):
        for shot in trial.marked.shots:
            if shot.answer and shot.error_mm is not None and (given := trial.spreads.get(shot.answer.id)):
                margin_mm = abs(shot.truth["margin_mm"] + shot.error_mm)
                if isinstance(given, Mapping):
                    seen += [({"bias": 1, **given}, shot.error_mm)] * (
                        margin_mm < NEAR_MM and abs(shot.error_mm) < GROSS_MM
                    )
                elif margin_mm < NEAR_UNSEEN_MM:
                    unseen.append(
                        (math.sqrt(max(given**2 - in_use["floor_mm"] ** 2, 0)) / in_use["gain"], shot.error_mm)
                    )
    features, errors_mm = np.array([[*row.values()] for row, _ in seen], float), np.array([error for _, error in seen])
    weights = fit_spread(lambda own: np.exp(features @ own), np.zeros(features.shape[1]), errors_mm)
    landings_mm, errors_mm = np.reshape(unseen, (-1, 2)).T
    floor, gain = fit_spread(lambda own: np.hypot(own[0], own[1] * landings_mm), np.array([0.3, 1]), errors_mm)
    return {
        "seen_spread": dict(zip(seen[0][0], weights, strict=True)),
        "unseen_spread": {"floor_mm": max(abs(floor), LEAST_UNSEEN_MM), "gain": max(abs(gain), 0.5)},
    }
