"""Fit the spread of a margin, and so `p_hit`, to rendered truth: `python -m calibration.fit_doubt`.

It prints the constants for `referee/vision/spread.py`. Run it after training either network.
"""

import argparse
import math

import numpy as np

from calibration.marking import mark_game
from calibration.render import mix, render
from calibration.trials import on_all_cores
from referee import vision
from referee.api.options import make_terms
from referee.arrays import Array
from referee.photo import load_photo
from referee.reading import NO_HINTS
from referee.report.case import rule
from referee.report.data import verdict_of
from referee.vision import spread

FIRST_SEED = 500_000  # apart from the seeds of training, the tests and the benchmark
NEAR_MM = {True: 1.0, False: 4.0}  # only margins that could be in doubt count, for marks seen and unseen
IN_USE = {True: (spread.SEEN_FLOOR_MM, spread.SEEN_GAIN), False: (spread.UNSEEN_FLOOR_MM, spread.UNSEEN_GAIN)}


def _errors(seed: int) -> list[tuple[bool, float, float]]:
    """For each shot near an outline: whether its mark was seen, the raw measure of its doubt, and its error."""
    rendered = render(seed, mix(seed) | ({"no-transfer"} if seed % 5 == 0 else set()))
    reading = vision.read(load_photo(rendered.jpeg))
    if reading.why_no_game:
        return []
    terms = make_terms(rendered.truth["rules"], {}, "mirror", False, {}, ())
    marks, rows = {shot.id: shot.mark for shot in reading.shots}, []
    for shot in mark_game(rendered.truth, verdict_of(rule(reading, terms, NO_HINTS, None))).shots:
        if shot.answer and shot.error_mm is not None:
            mark = marks[shot.answer.id]
            floor, gain = IN_USE[mark.seen]
            if abs(shot.truth["margin_mm"] + shot.error_mm) < NEAR_MM[mark.seen]:
                rows.append((mark.seen, math.sqrt(max(mark.spread_mm**2 - floor**2, 0)) / gain, shot.error_mm))
    return rows


def fit(raw_mm: Array, errors_mm: Array) -> tuple[float, float]:
    """The floor and the gain under which the errors are likeliest, by Student's t with four degrees of freedom."""
    floors, gains = np.meshgrid(np.geomspace(0.01, 0.6, 60), np.geomspace(0.1, 4, 80))
    spreads = np.hypot(floors[..., None], gains[..., None] * raw_mm)
    best = (np.log(spreads) + 2.5 * np.log1p((errors_mm / spreads) ** 2 / 4)).sum(-1).argmin()
    return float(floors.flat[best]), float(gains.flat[best])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=240)
    seeds = range(FIRST_SEED, FIRST_SEED + parser.parse_args().games)
    rows = np.array([row for game in on_all_cores(_errors, seeds) for row in game])
    for name, seen in (("SEEN", True), ("UNSEEN", False)):
        _, raw, errors = rows[rows[:, 0] == seen].T
        floor, gain = fit(raw, errors)
        print(f"{name}_FLOOR_MM, {name}_GAIN = {floor:.3f}, {gain:.2f}  # from {len(errors)} marks")


if __name__ == "__main__":
    main()
