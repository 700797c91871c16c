"""Rolling copies of the database, one for each of the last days on which it changed."""

from contextlib import suppress
from pathlib import Path

from referee.common.errors import StorageError
from referee.storage.database import Database
from referee.storage.records import now

KEPT = 3  # so that damage which goes unnoticed for a day or two spoils not all of them


def backups(folder: Path) -> list[Path]:
    """List a data folder's backups, the newest first."""
    return sorted(folder.glob("backups/games-*.sqlite"), reverse=True)


def back_up(database: Database) -> None:
    """Make today's copy anew if anything has changed. With no room for it, the earlier ones stay."""
    with suppress(OSError, StorageError):
        earlier = backups(database.folder)
        if not earlier or database.path.stat().st_mtime_ns >= earlier[0].stat().st_mtime_ns:
            database.copy_to(database.folder / "backups" / f"games-{now()[:10]}.sqlite")
            for path in backups(database.folder)[KEPT:]:
                path.unlink()
