"""Running the web page, for `serve` and for `watch`."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from referee.keeping.disk import data_folder
from referee.live.table import Table
from referee.web.library import Library


def open_library(folder: Path | None) -> Library:
    """The kept games, by default in the user's data folder. Raises `StorageError` or `NewerFormatError`."""
    return Library(folder or data_folder())


@contextmanager
def showing(library: Library, table: Table, options: argparse.Namespace) -> Iterator[None]:
    """Serve the page from a thread, with a table that the caller feeds as the host's live screen."""
    raise NotImplementedError
    yield
