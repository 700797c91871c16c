"""Run the benchmark: `python -m calibration.benchmark [PART...]`."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path

from calibration.benchmark.accuracy import measure_spoilt
from calibration.benchmark.boards import measure_boards
from calibration.benchmark.close_ups import measure_close_ups, measure_spots
from calibration.benchmark.coach import measure_coach
from calibration.benchmark.editing import measure_editing
from calibration.benchmark.fairness import measure_fairness
from calibration.benchmark.families import measure_families
from calibration.benchmark.live import measure_live
from calibration.benchmark.pages import measure_pages
from calibration.benchmark.pile import measure_pile, measure_same_sheets
from calibration.benchmark.public import measure_public, measure_reduced
from calibration.benchmark.robot import measure_robot
from calibration.benchmark.speed import measure_speed
from calibration.benchmark.tournament import measure_tournament
from calibration.benchmark.web import measure_web
from calibration.benchmark.whole_films import measure_whole_films
from calibration.benchmark.wide_angle import measure_wide_angle
from calibration.render import materials

# A part whose games are costly takes only some of the seeds.
PARTS: dict[str, Callable[[range, argparse.Namespace], None]] = {
    "accuracy": lambda seeds, options: measure_families(seeds, options.work, options.plots),
    "spoilt": lambda seeds, _: measure_spoilt(seeds),
    "fairness": lambda seeds, _: measure_fairness(seeds[: max(1, len(seeds) // 4)]),
    "close-ups": lambda seeds, _: measure_close_ups(seeds[: max(3, len(seeds) // 8)]),
    "spots": lambda seeds, _: measure_spots(seeds[: max(6, len(seeds) // 2)]),
    "pages": lambda *_: measure_pages(),
    "speed": lambda seeds, _: measure_speed(seeds),
    "web": lambda seeds, _: measure_web(seeds),
    "public": lambda seeds, _: measure_public(seeds),
    "reduced": lambda seeds, _: measure_reduced(seeds[: max(2, len(seeds) // 6)]),
    "live": lambda seeds, options: measure_live(seeds[: max(2, len(seeds) // 20)], options.work),
    "whole-films": lambda seeds, options: measure_whole_films(seeds[: max(1, len(seeds) // 6)], options.work),
    "wide-angle": lambda seeds, _: measure_wide_angle(seeds[: max(2, len(seeds) // 12)]),
    "pile": lambda seeds, _: measure_pile(seeds),
    "editing": lambda seeds, _: measure_editing(seeds),
    "same-sheets": lambda seeds, _: measure_same_sheets(seeds),
    "coach": lambda seeds, _: measure_coach(seeds),
    "boards": lambda seeds, _: measure_boards(seeds[: max(1, len(seeds) // 6)]),
    "tournament": lambda seeds, _: measure_tournament(seeds[: max(2, len(seeds) * 5 // 6)]),
    "robot": lambda seeds, _: measure_robot(seeds),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--games", type=int, default=240, help="how many games; a costly part takes a share")
    parser.add_argument("--first-seed", type=int, default=2_000_000, help="choose a new one for unseen photos")
    parser.add_argument("--plots", type=Path, metavar="DIR", help="save the reliability plots here")
    parser.add_argument("--work", type=Path, default=Path("build/work"), metavar="DIR", help="keep renderings here")
    parser.add_argument(
        "--materials", metavar="DIR", help="real photos, for `accuracy` and `pages`; see docs/developers/model-card.md"
    )
    options = parser.parse_args()
    if options.materials:
        os.environ[materials.VARIABLE] = options.materials
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for part in options.parts or PARTS:
        PARTS[part](range(options.first_seed, options.first_seed + options.games), options)


if __name__ == "__main__":
    main()
