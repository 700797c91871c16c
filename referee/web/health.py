"""Whether the server can rule and store."""

import shutil
import tempfile
from functools import cache

from referee import vision
from referee.common.errors import StorageError
from referee.service.library import Library
from referee.web.bodies import MOST_PHOTO_BYTES
from referee.web.page_files import STATIC


@cache
def warm_up(library: Library) -> None:
    """Read the page's sample once, which loads all that ruling needs. Raises a `RefereeError`."""
    vision.read(library.take((STATIC / "rendered-sample.jpg").read_bytes()).photo).board()


def check_health(library: Library) -> None:
    """Raise a `RefereeError` or `OSError` unless the server can rule and store."""
    warm_up(library)
    with library.database.transaction(writing=True) as db, tempfile.TemporaryFile(dir=library.folder):
        db.execute("SELECT 1 FROM games LIMIT 1")
    if shutil.disk_usage(library.folder).free < MOST_PHOTO_BYTES:
        raise StorageError("The data folder's disk is full.")
