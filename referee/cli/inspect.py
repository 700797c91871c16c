"""`referee inspect`: what was seen in each photo, with no ruling."""

import argparse
from pathlib import Path

from referee.cli.arguments import add_photo_arguments, add_sheet_arguments, require_one_photo
from referee.cli.batch import Result, run_batch
from referee.cli.console import text_width

SUMMARY = "Say what was seen in any picture of paper, with no ruling."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    add_photo_arguments(parser)
    parser.add_argument("--stages", type=Path, metavar="DIR", help="save the picture of each stage in this folder")
    add_sheet_arguments(parser.add_argument_group("corrections, for one photo; points are in its pixels"))


def run(options: argparse.Namespace) -> int:
    """Inspect each photo."""
    require_one_photo(options, ("corners", "fold"))

    from referee import vision
    from referee.api.options import make_hints
    from referee.arrays import Image
    from referee.photo import load_photo
    from referee.report.data import reading_dict
    from referee.report.files import encode, stem_for
    from referee.report.text import reading_text

    hints, width = make_hints(options.paper, options.corners, options.fold), text_width()

    def inspect(source: str) -> Result:
        pictures: list[tuple[Path, bytes]] = []

        def keep(name: str, picture: Image) -> None:
            pictures.append((options.stages / f"{stem_for(source)}-{len(pictures) + 1}-{name}.png", encode(picture)))

        reading = vision.read(load_photo(source), hints, keep if options.stages else None)
        return Result(reading_dict(reading, source) if options.json else reading_text(reading, width), tuple(pictures))

    return run_batch(options.photos, inspect, as_json=options.json)
