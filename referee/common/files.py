"""Saving files whole or not at all, so that a kill or a power cut leaves the old one or the new."""

import itertools
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from referee.common.errors import UsageError

DRAFTS = ".referee-*.part"
RETRIES_S = (0.02, 0.1, 0.3, 0.6)  # Windows replaces no file that is open, as virus scanners have it for a moment

Written = TypeVar("Written")


def data_folder() -> Path:
    """Where this user's games and profiles are kept."""
    import platformdirs

    return Path(os.environ.get("REFEREE_DATA") or platformdirs.user_data_path("paper-referee", appauthor=False))


def destination(typed: str, suffixes: Sequence[str], usual_name: str) -> Path:
    """The file that people named, or the usual one in the folder that they named. Raises `UsageError`."""
    # A shell leaves the tilde in `--out=~/boards`.
    path = Path(os.path.expanduser(typed))  # noqa: PTH111 (never raises)
    if typed.endswith(("/", os.sep)) or not path.suffix or os.path.isdir(path):  # noqa: PTH112 (never raises)
        return path / usual_name
    if path.suffix.lower() not in suffixes:
        raise UsageError(f"Give a {' or '.join(suffixes)} file, or a folder, not {str(path)!r}.")
    return path


def save_new(content: bytes, path: Path) -> Path:
    """Save under this name or, if it is taken, under the first free one with a number. Raises `OSError`."""
    return write_new(lambda file: file.write(content), path)[0]


def write_new(write: Callable[[BinaryIO], Written], path: Path) -> tuple[Path, Written]:
    """Save as `save_new` does, from a function that writes. Return the path, and what that function returns."""
    with _draft_for(path) as draft:
        with draft.open("xb") as file:
            written = write(file)
        _flush(draft)
        names = itertools.chain([path], (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2)))
        return next(name for name in names if _claim(draft, name)), written


def save_over(parts: Iterable[bytes], path: Path) -> None:
    """Save in place of any file of this name, which stays as it was until the new one is whole. Raises `OSError`."""
    with drafting(path) as draft, draft.open("xb") as file:
        file.writelines(parts)


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """The name of a file for the caller to write, which then takes the place of `path`. Raises `OSError`."""
    with _draft_for(path) as draft:
        yield draft
        _flush(draft)
        for wait_s in RETRIES_S:
            with suppress(PermissionError):
                draft.replace(path)
                break
            time.sleep(wait_s)
        else:
            draft.replace(path)


def _flush(draft: Path) -> None:
    with draft.open("r+b") as file:
        os.fsync(file.fileno())


@contextmanager
def _draft_for(path: Path) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(DRAFTS.replace("*", os.urandom(8).hex()))
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()
    for folder in (path.parent, path.parent.parent):
        with suppress(OSError):  # Windows cannot open a folder, and does not need to
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def _claim(draft: Path, name: Path) -> bool:
    """Give the draft this name unless it is taken, in one step so that two processes cannot both have it."""
    try:
        try:
            os.link(draft, name)
        except FileExistsError:
            raise
        except OSError:  # memory cards and some shared drives have no links
            name.touch(exist_ok=False)
            draft.replace(name)
    except FileExistsError:
        return False
    return True
