"""The `referee` command. Each module of a command imports its heavy parts only when it runs."""

import argparse
import os
import sys
from collections.abc import Sequence

from referee.cli import board, booklet, calibrate, inspect, judge, score, serve, watch
from referee.cli.arguments import Version, join_negative_points
from referee.cli.console import FAILED, INTERRUPTED, PIPE_CLOSED, complain, prepare_streams, silence_output, status_of
from referee.errors import RefereeError

COMMANDS = (judge, watch, score, serve, board, booklet, calibrate, inspect)
STATUSES = "exit status: 0 done, 1 a fault or a file not written, 2 wrong usage, 3 a file not read, 4 no game found"


def build_parser() -> argparse.ArgumentParser:
    """The parser of every command."""
    description = "Rule on a fold-and-press paper duel from a photo. Start with: referee judge PHOTO"
    parser = argparse.ArgumentParser(prog="referee", description=description, epilog=STATUSES)
    parser.add_argument("--version", action=Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in COMMANDS:
        name = module.__name__.rpartition(".")[2]
        # A shortened option would stop working as soon as a new one began the same way.
        command = commands.add_parser(
            name, help=module.SUMMARY, description=module.SUMMARY, epilog=STATUSES, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """The options. Photos may stand on both sides of them, which argparse alone does not allow."""
    parser = build_parser()
    options, rest = parser.parse_known_args(join_negative_points(arguments))
    if unknown := [word for word in rest if word.startswith("-")]:
        parser.error(f"there is no option {unknown[0]!r}; see --help")
    if rest and "photos" not in options:
        parser.error(f"this command takes no {rest[0]!r}; see --help")
    if rest:
        options.photos += rest
    return options


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    # Our matrices are tiny, and numpy's pool of threads costs start-up time and address space.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    prepare_streams()
    try:
        options = parse(sys.argv[1:] if arguments is None else arguments)
        return int(options.run(options))
    except RefereeError as error:
        complain(str(error))
        return status_of(error)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        silence_output()
        return PIPE_CLOSED
    except OSError as error:  # photos and pictures report their own, so this is standard output
        silence_output()
        complain(f"The output cannot be written ({error.strerror}).")
        return FAILED
