"""The files that scoring writes must not take the place of anything that people made."""

import os
from contextlib import suppress
from pathlib import Path

from referee.common.errors import UnreadableError, UsageError
from referee.photo.formats import HEAD_BYTES, is_pdf, name_format
from referee.tournament.roster import read_roster
from referee.tournament.spreadsheet import OpenQuoteError

WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")  # a spreadsheet program refuses a CSV file under such a name


def real_name(path: Path) -> str:
    """What all the names of one file have in common."""
    return os.path.normcase(os.path.realpath(path))


def check_files(roster: Path | None, csv: Path | None, html: Path | None) -> set[str]:
    """The real names of those that are given. Raises `UsageError` if one would do harm, or would not open."""
    given = {option: path for option, path in (("--roster", roster), ("--csv", csv), ("--html", html)) if path}
    real = {option: real_name(path) for option, path in given.items()}
    for option, path in given.items():
        if same := [other for other in real if other != option and real[other] == real[option]]:
            raise UsageError(f"{option} and {same[0]} name one file, {path}. Give each its own.")
        if kind := _other_kind(path) or (option != "--roster" and _is_roster(path) and "a roster"):
            raise UsageError(f"{option} needs the name of its own file, and {path} is {kind}.")
        if path.suffix.lower() in (*WORKBOOKS, ".pdf") and not (option == "--roster" and os.path.lexists(path)):
            raise UsageError(f"{option} takes a {'.html' if option == '--html' else '.csv'} file, not {path}.")
    return set(real.values())


def _other_kind(path: Path) -> str | None:
    with suppress(OSError, UnreadableError):
        if path.exists() and not path.is_file():
            return "a folder" if path.is_dir() else "a pipe or a device"
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
        return "a PDF" if is_pdf(head) else f"a {name_format(head)} picture"
    return None


def _is_roster(path: Path) -> bool:
    try:
        return bool(read_roster(path).rows)
    except (OSError, UsageError) as error:
        return isinstance(error, OpenQuoteError)
