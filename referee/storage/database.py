"""The one SQLite database. A kill leaves all that a transaction changes as it was, or as it became."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from referee.errors import NewerFormatError, StorageError
from referee.storage import migration

DATABASE_VERSION = 2
LOCKED_S = 20  # how long to wait for another writer, on a disk that is busy with thirty photos
_OF_A_GAME = "game TEXT NOT NULL REFERENCES games ON DELETE CASCADE"
TABLES = {
    "games": "id TEXT PRIMARY KEY, owner TEXT NOT NULL, source TEXT, added_at TEXT NOT NULL, changed_at TEXT NOT NULL,"
    " settings TEXT NOT NULL, summary TEXT NOT NULL, depth INTEGER NOT NULL",
    "observations": f"id TEXT NOT NULL, {_OF_A_GAME}, record TEXT NOT NULL, PRIMARY KEY (game, id)",
    "steps": f"{_OF_A_GAME}, depth INTEGER NOT NULL, observation TEXT NOT NULL, record TEXT NOT NULL,"
    " PRIMARY KEY (game, depth)",
    "piles": "id TEXT PRIMARY KEY, owner TEXT NOT NULL, record TEXT NOT NULL",
    "journals": "name TEXT PRIMARY KEY, record TEXT NOT NULL, ink BLOB NOT NULL, scan BLOB NOT NULL",
    "scoreboards": "owner TEXT PRIMARY KEY, token TEXT NOT NULL",
}


class Database:
    """That of a data folder, made or migrated on opening. Raises `StorageError` or `NewerFormatError`."""

    def __init__(self, folder: Path) -> None:
        self.path, self._thread = folder / "games.sqlite", threading.local()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"The data folder {folder} cannot be made ({error.strerror}).") from error
        with self.transaction(writing=True) as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > DATABASE_VERSION:
                raise NewerFormatError(f"The database {self.path}", version, DATABASE_VERSION)
            if version == 1:
                migration.set_aside_tables(db, self.path)
            if version < DATABASE_VERSION:
                for name, columns in TABLES.items():
                    db.execute(f"CREATE TABLE IF NOT EXISTS {name} ({columns})")
                migration.take_in(db, folder, has_tables=version == 1)
                db.execute(f"PRAGMA user_version = {DATABASE_VERSION}")
        migration.set_aside_files(folder)

    @contextmanager
    def transaction(self, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """Within another on the same thread, it is a part of that one, which must then be `writing` if this is."""
        if outer := getattr(self._thread, "db", None):
            yield outer
            return
        try:
            with closing(sqlite3.connect(self.path, LOCKED_S, isolation_level=None)) as db:
                db.execute("PRAGMA foreign_keys = ON")
                db.execute("PRAGMA secure_delete = ON")
                db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                self._thread.db = db
                yield db
                db.execute("COMMIT")
        except sqlite3.Error as error:
            message = f"The database of games cannot be used ({error}). Check the data folder and its disk."
            raise StorageError(message) from error
        finally:
            self._thread.db = None
