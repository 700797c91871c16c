"""`referee watch`: live refereeing from a camera, a stream or a video file."""

import argparse

from referee.cli.arguments import add_game_arguments, add_paper_argument
from referee.cli.serve import add_page_arguments

SUMMARY = "Referee a game live, from a camera, a stream or a video file."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    source = "a camera's number, a stream's URL or a video file (default: the first camera that gives a picture)"
    parser.add_argument("source", nargs="?", metavar="SOURCE", help=source)
    parser.add_argument("--list", action="store_true", help="list the cameras by number and name, and exit")
    parser.add_argument("--json", action="store_true", help="print one JSON event a line, and nothing else")
    add_paper_argument(parser)
    add_game_arguments(parser).add_argument("--toss", action="store_true", help="toss a coin for who starts")
    page = parser.add_argument_group("the page, which shows a camera's picture and takes the players' word")
    page.add_argument("--open", action="store_true", help="show it with --json too, or play a video file on it")
    add_page_arguments(page)


def run(options: argparse.Namespace) -> int:
    """Referee until the video ends, or until stopped."""
    from referee.cli.watching import watch

    return watch(options)
