"""Run the benchmark: `python -m calibration.benchmark [PART...]`."""

import argparse
from pathlib import Path

from calibration.benchmark.accuracy import measure_accuracy
from calibration.benchmark.cases import measure_cases
from calibration.benchmark.close_ups import measure_close_ups
from calibration.benchmark.fairness import measure_fairness
from calibration.benchmark.speed import measure_speed
from calibration.benchmark.web import measure_web

PARTS = ("accuracy", "fairness", "close-ups", "speed", "web")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--games", type=int, default=240, help="how many games under mixed conditions")
    parser.add_argument("--first-seed", type=int, default=2_000_000, help="choose a new one for unseen photos")
    parser.add_argument("--plot", type=Path, metavar="PNG", help="save the reliability plot")
    parser.add_argument("--cases", type=Path, nargs="+", metavar="PATH", help="judge reported rulings, and no more")
    options = parser.parse_args()
    if options.cases:
        measure_cases(options.cases)
        return
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    seeds, parts = range(options.first_seed, options.first_seed + options.games), options.parts or PARTS
    if "accuracy" in parts:
        measure_accuracy(seeds, options.plot)
    if "fairness" in parts:
        measure_fairness(seeds[: max(1, len(seeds) // 4)])
    if "close-ups" in parts:
        measure_close_ups(seeds[: max(3, len(seeds) // 8)])
    if "speed" in parts:
        measure_speed(seeds)
    if "web" in parts:
        measure_web(seeds)


if __name__ == "__main__":
    main()
