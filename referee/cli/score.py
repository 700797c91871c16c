"""`referee score`: results, standings and a report for a pile of finished games."""

import argparse
import os
from pathlib import Path

from referee.cli.arguments import add_game_arguments, add_paper_argument, count

SUMMARY = "Score a pile of finished games: results, standings, and the few calls in doubt."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.add_argument("photos", nargs="+", metavar="PATH", help="a photo, a folder, or a PDF with a page a game")
    parser.add_argument("--json", action="store_true", help="print a verdict or an error a line, and nothing else")
    add_paper_argument(parser)
    roster = "a CSV of who played, and of your own results; if there is no such file, a template is written there"
    add_game_arguments(parser).add_argument("--roster", type=Path, metavar="FILE", help=roster)

    reports = parser.add_argument_group("reports")
    reports.add_argument("--csv", type=Path, metavar="FILE", help="the standings and results, for a spreadsheet")
    reports.add_argument("--html", type=Path, metavar="FILE", help="one page to print, with every game's picture")

    work = parser.add_argument_group("the work")
    work.add_argument("--jobs", type=count, metavar="N", help="photos at once, a thread each (default: every core)")
    cache = "where readings are remembered (default: $REFEREE_CACHE, or else your cache folder)"
    work.add_argument("--cache", type=Path, default=os.environ.get("REFEREE_CACHE") or None, metavar="DIR", help=cache)


def run(options: argparse.Namespace) -> int:
    """Score the pile."""
    from referee.cli.scoring import score

    return score(options)
