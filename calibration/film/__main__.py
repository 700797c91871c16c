"""Render a film and its truth: `python -m calibration.film SEED [TAG...] --out FILE`."""

import argparse
from pathlib import Path

from calibration.film import film, mix, still_sheet
from calibration.film.conditions import KNOWN


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("tags", nargs="*", metavar="TAG", help=f"any of {', '.join(sorted(KNOWN))}")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="an .mp4, .mkv or .mov")
    parser.add_argument("--mix", action="store_true", help="add the seed's random conditions")
    parser.add_argument("--fps", type=float, default=10)
    parser.add_argument("--still", type=float, metavar="SECONDS", help="no game: a still sheet and passing hands")
    options = parser.parse_args()
    seed, tags = options.seed, {*options.tags, *(mix(options.seed) if options.mix else ())}
    try:
        made = still_sheet(seed, tags, options.fps, options.still) if options.still else film(seed, tags, options.fps)
        made.save(options.out)
    except (ValueError, OSError) as error:
        parser.error(str(error))
    truth = made.truth
    print(f"{options.out}: {truth['seconds']} s, {len(truth['shots'])} shots, {' '.join(truth['tags'])}")


if __name__ == "__main__":
    main()
