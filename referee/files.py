"""Saving files whole or not at all, so that a kill or a power cut leaves the old one or the new."""

import itertools
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from referee.errors import UsageError

DRAFTS = ".referee-*.part"


def data_folder() -> Path:
    """Where this user's games and profiles are kept."""
    import platformdirs

    return platformdirs.user_data_path("paper-referee", appauthor=False)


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
    with _drafted([content], path) as draft:
        names = itertools.chain([path], (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2)))
        return next(name for name in names if _claim(draft, name))


def save_over(parts: Iterable[bytes], path: Path) -> None:
    """Save in place of any file of this name, which stays as it was until the new one is whole. Raises `OSError`."""
    with _drafted(parts, path) as draft:
        draft.replace(path)


@contextmanager
def _drafted(parts: Iterable[bytes], path: Path) -> Iterator[Path]:
    """A whole file on the disk beside `path`, for the caller to name."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(DRAFTS.replace("*", os.urandom(8).hex()))
    try:
        with draft.open("xb") as file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)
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
