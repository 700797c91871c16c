"""The one SQLite database. A kill leaves all that a transaction changes as it was, or as it became."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from pathlib import Path

from referee.common.errors import LockedError, NewerFormatError, StorageError
from referee.common.files import drafting, save_over
from referee.storage import migration
from referee.storage.schema import DATABASE_VERSION, UNSOUND_GAMES

NAME = "games.sqlite"
LOCKED_S = 20  # how long to wait for another writer, on a disk that is busy with thirty photos
RESERVE_BYTES = 2_000_000  # SQLite's journal of moving the largest pile to the bin is smaller
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
FULL = "The data folder's disk is full. Delete games and empty the bin."
LOCKED = "Another program is using the database of games, so nothing was changed. Try again in a moment."
RESTART = "Start the referee again, and it will repair it."


def connect(path: Path) -> sqlite3.Connection:
    """A connection with no transaction yet. Text that is damaged is read all the same, and fails as a record."""
    db = sqlite3.connect(path, LOCKED_S, isolation_level=None)
    db.text_factory = lambda text: text.decode(errors="replace")
    db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
    return db


def is_damage(error: sqlite3.Error) -> bool:
    """Whether the file is at fault, and not its disk or another program."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in DAMAGE


class Database:
    """A data folder's database, made or migrated on opening. Raises `StorageError` or `NewerFormatError`."""

    def __init__(self, folder: Path, life: timedelta | None = None) -> None:
        """With a `life`, what is added expires after going unused for so long."""
        self.life = life
        self.folder, self.path, self._thread = folder, folder / NAME, threading.local()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"The data folder {folder} cannot be made ({error.strerror}).") from error
        with self.transaction(writing=True) as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > DATABASE_VERSION:
                raise NewerFormatError(f"The database {self.path}", version, DATABASE_VERSION)
            if version < DATABASE_VERSION:
                migration.upgrade(db, self.path, version)
        self.is_new = version == 0
        migration.set_aside_files(folder)

    @contextmanager
    def transaction(self, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """Open a transaction, or join the one that this thread has open, which must be `writing` if this is."""
        if outer := getattr(self._thread, "db", None):
            yield outer
            return
        try:
            with closing(connect(self.path)) as db:
                db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                self._thread.db = db
                yield db
                db.execute("COMMIT")
        except sqlite3.Error as error:
            if (code := getattr(error, "sqlite_errorcode", 0) & 0xFF) == sqlite3.SQLITE_BUSY:
                raise LockedError(LOCKED) from error
            advice = FULL if code == sqlite3.SQLITE_FULL else "Check the data folder, and its disk."
            advice = RESTART if is_damage(error) or "no such table" in str(error) else advice
            raise StorageError(f"The database of games cannot be used ({error}). {advice}") from error
        finally:
            self._thread.db = None

    def copy_to(self, path: Path) -> None:
        """Save it as it stands at one moment, unless it is damaged. Raises `StorageError` or `OSError`."""
        with self.transaction() as db, drafting(path) as draft, closing(sqlite3.connect(draft)) as copy:
            db.backup(copy)
            found = [copy.execute(f"PRAGMA {check}").fetchone()[0] for check in ("quick_check(1)", "user_version")]
            if found != ["ok", DATABASE_VERSION] or copy.execute(UNSOUND_GAMES).fetchone():
                raise StorageError(f"The database of games is damaged. {RESTART}")

    @contextmanager
    def on_reserve(self) -> Iterator[None]:
        """Deleting needs room to write in, so some is held back for it on a disk that is otherwise full."""
        with suppress(OSError):
            (self.folder / "reserve").unlink()
        try:
            yield
        finally:
            self.hold_reserve()

    def hold_reserve(self) -> None:
        """Set room aside in a file of random bytes, since some file systems store noughts in no space."""
        with suppress(OSError):
            if not (path := self.folder / "reserve").exists():
                save_over([os.urandom(RESERVE_BYTES)], path)
