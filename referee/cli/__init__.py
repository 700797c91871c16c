"""The `referee` command. Each module of a command imports its heavy parts only when it runs."""

import os
import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer

import referee
from referee.cli import calibrate, inspect, judge, keeping, printing, retest, score, serve, tournament, watch
from referee.cli.console import FAILED, INTERRUPTED, PIPE_CLOSED, complain, output_works, prepare_streams, status_of
from referee.cli.wording import FLAGS
from referee.common.errors import RefereeError
from referee.report.advice import advised
from referee.report.failure import Failure

PANELS = {
    "Referee a game": (judge.judge, watch.watch, score.score, serve.serve, tournament.season),
    "Print": (printing.board, printing.booklet),
    "Kept games": (keeping.export, keeping.import_, keeping.recover),
    "Look closer": (inspect.inspect, calibrate.calibrate, retest.retest),
}
COMMANDS = {command.__name__.rstrip("_") for commands in PANELS.values() for command in commands} | {"tournament"}
OUTPUT_FAILED = "The output cannot be written"
HELP_FLAGS: dict[str, Any] = {"help_option_names": ["-h", "--help"]}
VIDEOS = (".mp4", ".mov", ".m4v", ".mkv", ".webm", ".avi")
STATUSES = "Exit status: 0 done, 1 a fault or a file not written, 2 wrong usage, 3 a file not read, 4 no game found."

app = typer.Typer(
    context_settings=HELP_FLAGS,
    epilog=STATUSES,
    pretty_exceptions_enable=False,
    rich_markup_mode="rich",
)
for panel, commands in PANELS.items():
    for command in commands:
        app.command(command.__name__.rstrip("_"), rich_help_panel=panel, epilog=STATUSES)(command)
app.add_typer(tournament.steps, name="tournament", rich_help_panel="Referee a game", epilog=STATUSES)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"referee {referee.__version__}")
        raise typer.Exit


@app.callback()
def _referee(
    version: Annotated[
        bool,
        typer.Option("--version", metavar="", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """Rule on a fold-and-press paper duel.

    [bold]referee photo.jpg[/]   says who won, and saves a picture that shows why
    [bold]referee[/]             opens the web page
    """


def with_command(arguments: Sequence[str]) -> list[str]:
    """Photos alone are for `judge` and a video for `watch`. In a terminal, nothing at all is for `serve`."""
    if not arguments:
        return ["serve"] if all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)) else []
    if arguments[0] == "help":
        return [*arguments[1:], "--help"]
    first = next((word for word in arguments if not word.startswith("-")), None)
    if first is None or first in COMMANDS or not ("." in first or os.path.lexists(first)):
        return list(arguments)
    return ["watch" if first.lower().endswith(VIDEOS) else "judge", *arguments]


def _without_types(command: Any) -> Any:
    """Keep Python's names of types, such as `<list[str]>`, out of the help of a command and of those under it."""
    for parameter in command.get_params(typer.Context(command, **HELP_FLAGS)):
        if parameter.param_type_name == "argument" or not parameter.metavar:
            parameter.display_type_rich = lambda ctx: None
    for below in getattr(command, "commands", {}).values():
        _without_types(below)
    return command


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    # Our matrices are tiny, and numpy's pool of threads costs start-up time and address space.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")  # its complaints name no cause that people could act on
    prepare_streams()
    try:
        given = with_command(sys.argv[1:] if arguments is None else arguments)
        _without_types(typer.main.get_command(app)).main(given, prog_name="referee")
    except SystemExit as stop:
        # Typer ends a run whose output is closed with status 1, and a shell expects that of the signal.
        return PIPE_CLOSED if isinstance(stop.__context__, BrokenPipeError) else int(stop.code or 0)
    except RefereeError as error:
        complain(advised(Failure.of(error), FLAGS))
        return status_of(error)
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:  # photos and pictures report their own
        what = f"{error.filename or 'A file or socket'} cannot be used" if output_works() else OUTPUT_FAILED
        complain(f"{what} ({error.strerror}).")
        return FAILED
    return 0
