"""Run the benchmark: `python -m calibration.benchmark [PART...]`."""

import argparse
from pathlib import Path

from calibration.benchmark.accuracy import measure_accuracy
from calibration.benchmark.close_ups import measure_close_ups
from calibration.benchmark.fairness import measure_fairness
from calibration.benchmark.speed import measure_speed


def main() -> None:
    parts = {
        "accuracy": lambda: measure_accuracy(seeds, options.plot),
        "fairness": lambda: measure_fairness(seeds[: max(1, len(seeds) // 3)]),
        "close-ups": lambda: measure_close_ups(seeds[: max(1, len(seeds) // 6)]),
        "speed": lambda: measure_speed(seeds),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--games", type=int, default=300, help="how many games under mixed conditions")
    parser.add_argument("--first-seed", type=int, default=1_000_000, help="choose a new one for unseen photos")
    parser.add_argument("--plot", type=Path, metavar="PNG", help="save the reliability plot")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    seeds = range(options.first_seed, options.first_seed + options.games)
    for name in options.parts or parts:
        print(f"## {name}\n")
        parts[name]()  # type: ignore[no-untyped-call]


if __name__ == "__main__":
    main()
