"""`referee board`: one board to print."""

import argparse

from referee.cli.printing import add_order_arguments, destination, order_from, save
from referee.game.printed import LEVELS

SUMMARY = "Make a fair board to print, as PDF, SVG or PNG."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    add_order_arguments(parser, "a .pdf, .svg or .png file")
    level = "smaller shapes and a more slanted fold are harder (default: %(default)s)"
    parser.add_argument("--level", type=str.lower, choices=LEVELS, default="medium", help=level)
    angle = "of the fold, anticlockwise from level (default: by the seed; always 0 in Foldshot)"
    parser.add_argument("--angle", type=float, metavar="DEGREES", help=angle)


def run(options: argparse.Namespace) -> int:
    """Deal the board and save it."""
    folder, name = destination(options.out, (".pdf", ".svg", ".png"))
    from referee.report.printing.order import one_board

    return save(one_board(order_from(options), options.level, options.angle), folder, name)
