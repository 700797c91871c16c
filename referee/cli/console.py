"""The standard streams and the exit status."""

import io
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from referee.common.errors import RefereeError
from referee.common.printable import printable

WAKE_S = 0.25
FAILED = 1
INTERRUPTED, PIPE_CLOSED = 130, 141  # as a shell reports the signals
STATUS_BY_CODE = {"usage": 2, "not-found": 3, "unreadable": 3, "too-large": 3, "no-game": 4}
TEXT_WIDTHS = (40, 100)  # narrower lines are all breaks, and wider ones are hard to read


def status_of(error: RefereeError) -> int:
    """The exit status for an error."""
    return STATUS_BY_CODE.get(error.code, FAILED)


def prepare_streams() -> None:
    """Have a terminal that cannot show a character spell it out, and not fail.

    On Windows a file or a pipe would get a code page that lacks most names, so it gets UTF-8.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_code_page = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding="utf-8" if is_code_page else None, errors="backslashreplace")


def wait_while(condition: Callable[[], bool]) -> None:
    """On Windows, Ctrl+C ends a sleep but no untimed wait (CPython issue 80116)."""
    while condition():
        time.sleep(WAKE_S)


def text_width() -> int:
    """The width to wrap text at."""
    least, most = TEXT_WIDTHS
    try:
        return max(least, min((os.get_terminal_size().columns or most) - 1, most))
    except OSError:
        return most


def say(line: str) -> None:
    """Tell people something that is no result."""
    print(printable(line), file=sys.stderr, flush=True)


def complain(message: str) -> None:
    """Say on standard error what went wrong."""
    if sys.stderr is not None:
        with suppress(OSError):
            print(f"referee: {printable(message)}", file=sys.stderr, flush=True)


def unsaved(path: object, error: OSError) -> int:
    """Say why a file was not saved, and return the exit status."""
    blocked = isinstance(error, FileExistsError | NotADirectoryError)
    why = "a file is in the place of its folder" if blocked else error.strerror
    complain(f"{path} cannot be saved ({why}). Close it if it is open, or choose another name or folder.")
    return FAILED


def output_works() -> bool:
    """Flush standard output. If that fails, keep Python from trying it again, and complaining, as it exits."""
    try:
        print(end="", flush=True)
    except OSError:
        with suppress(OSError, ValueError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return False
    return True
