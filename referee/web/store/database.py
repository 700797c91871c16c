"""Kept games in SQLite. Each change is one transaction, so a kill leaves a game as it was or as it became."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from referee.errors import NewerFormatError, NotFoundError, StorageError, UsageError
from referee.keeping.readings import Json
from referee.web.games import Game
from referee.web.store import records

DATABASE_VERSION = 1
LOCKED_S = 20  # how long to wait for another writer, on a disk that is busy with thirty photos
NO_SUCH_GAME = "There is no such game. It may have been deleted."
_TABLES = (
    "CREATE TABLE games (id TEXT PRIMARY KEY, owner TEXT NOT NULL, source TEXT, added_at TEXT NOT NULL,"
    " changed_at TEXT NOT NULL, settings TEXT NOT NULL, summary TEXT NOT NULL)",
    "CREATE TABLE sights (id TEXT PRIMARY KEY, game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,"
    " record TEXT NOT NULL)",
    "CREATE TABLE steps (game TEXT NOT NULL REFERENCES games ON DELETE CASCADE, depth INTEGER NOT NULL,"
    " sight TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (game, depth))",
    "CREATE INDEX sights_by_game ON sights (game)",
)


def now() -> str:
    """The time as it is stored, which sorts as text."""
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@dataclass(frozen=True)
class Entry:
    """A game as a list shows it."""

    id: str
    source: str | None
    added_at: str
    changed_at: str
    summary: Json


class Database:
    """The games. Where an `owner` is given, those of other owners are as if they did not exist."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._transaction(writing=True) as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > DATABASE_VERSION:
                raise NewerFormatError(f"The database {path}", version, DATABASE_VERSION)
            if version == 0:
                for statement in (*_TABLES, f"PRAGMA user_version = {DATABASE_VERSION}"):
                    db.execute(statement)

    def ids(self) -> set[str]:
        """The id of every game."""
        with self._transaction() as db:
            return {game_id for (game_id,) in db.execute("SELECT id FROM games")}

    def entries(self, owner: str | None) -> list[Entry]:
        """The games, the last changed first."""
        query = "SELECT id, source, added_at, changed_at, summary FROM games WHERE owner = coalesce(?, owner)"
        with self._transaction() as db:
            rows = db.execute(query + " ORDER BY changed_at DESC", (owner,)).fetchall()
        return [Entry(row[0], row[1], row[2], row[3], _summary(row[4])) for row in rows]

    def game(self, game_id: str, owner: str | None, *, back: int = 0) -> Game:
        """A game as it stands, or as it stood so many steps back. Raises `NotFoundError` or `NewerFormatError`."""
        with self._transaction() as db:
            query = "SELECT owner, source, added_at, settings FROM games WHERE id = ? AND owner = coalesce(?, owner)"
            if (row := db.execute(query, (game_id, owner)).fetchone()) is None:
                raise NotFoundError(NO_SUCH_GAME)
            query = "SELECT depth, steps.record, sights.record FROM steps JOIN sights ON sights.id = sight"
            query += " WHERE steps.game = ? ORDER BY depth DESC LIMIT 1 OFFSET ?"
            if (last := db.execute(query, (game_id, back)).fetchone()) is None:
                raise UsageError("There is nothing to undo.")
        try:
            step = records.step_from(records.unpack(last[1]), records.sight_from(records.unpack(last[2])))
            return Game(game_id, row[0], row[1], row[2], records.settings_from(records.unpack(row[3])), step, last[0])
        except (KeyError, TypeError, ValueError) as error:
            raise StorageError("This game's record is damaged, so it cannot be opened. It can be deleted.") from error

    def save(self, game: Game, summary: Json, *, new: bool = False) -> None:
        """Make this the game as it stands. Any steps beyond its depth are forgotten."""
        sight = game.step.sight
        changes = now(), records.pack(records.settings_json(game.settings)), records.pack(summary)
        with self._transaction(writing=True) as db:
            if new:
                row = game.id, game.owner, game.source, game.added_at, *changes
                db.execute("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            else:
                query = "UPDATE games SET changed_at = ?, settings = ?, summary = ? WHERE id = ?"
                if not db.execute(query, (*changes, game.id)).rowcount:
                    raise NotFoundError(NO_SUCH_GAME)
            if not db.execute("SELECT 1 FROM sights WHERE id = ?", (sight.id,)).fetchone():
                record = records.pack(records.sight_json(sight))
                db.execute("INSERT INTO sights VALUES (?, ?, ?)", (sight.id, game.id, record))
            db.execute("DELETE FROM steps WHERE game = ? AND depth >= ?", (game.id, game.depth))
            record = records.pack(records.step_json(game.step))
            db.execute("INSERT INTO steps VALUES (?, ?, ?, ?)", (game.id, game.depth, sight.id, record))
            unused = "DELETE FROM sights WHERE game = :id AND id NOT IN (SELECT sight FROM steps WHERE game = :id)"
            db.execute(unused, {"id": game.id})

    def delete(self, game_id: str, owner: str | None) -> None:
        """Forget a game. Raises `NotFoundError`."""
        with self._transaction(writing=True) as db:
            query = "DELETE FROM games WHERE id = ? AND owner = coalesce(?, owner)"
            if not db.execute(query, (game_id, owner)).rowcount:
                raise NotFoundError(NO_SUCH_GAME)

    @contextmanager
    def _transaction(self, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, LOCKED_S, isolation_level=None)) as db:
                db.execute("PRAGMA foreign_keys = ON")
                db.execute("PRAGMA secure_delete = ON")
                db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                yield db
                db.execute("COMMIT")
        except sqlite3.Error as error:
            message = f"The database of games cannot be used ({error}). Check the data folder and its disk."
            raise StorageError(message) from error


def _summary(text: str) -> Json:
    """One game that cannot be read does not hide the others."""
    try:
        return records.unpack(text)
    except (NewerFormatError, KeyError, ValueError):
        return {"headline": "Cannot be opened by this release", "players": [], "state": None}
