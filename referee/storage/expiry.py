"""When a public server's games, piles and live journals expire.

Only what such a server took in has a `used_at`. All else has NULL there, and is kept for good.
"""

import sqlite3
from contextlib import suppress
from datetime import datetime, timedelta

from referee.common.errors import StorageError
from referee.storage.database import Database
from referee.storage.records import now

RENEWED_AFTER = timedelta(minutes=10)  # so that a page which polls seldom writes
_GAME_OR_ITS_PILE = "id IN (:id, (SELECT pile FROM sheets WHERE id = :id))"
_TABLES = ("games", "piles")
# A pile's games last as long as the pile does.
GAME_USED_AT = """CASE WHEN games.used_at IS NULL OR games.id NOT IN (SELECT id FROM sheets) THEN games.used_at
    ELSE (SELECT piles.used_at FROM sheets JOIN piles ON piles.id = pile WHERE sheets.id = games.id) END"""


def first_use(database: Database) -> str | None:
    """The `used_at` of something that is added now."""
    return now() if database.life else None


def expires_at(database: Database, used_at: str | None) -> str | None:
    """When something is erased unless it is used again, or None if it is kept for good."""
    if not (database.life and used_at):
        return None
    return (datetime.fromisoformat(used_at) + database.life).isoformat(timespec="milliseconds")


def renew(db: sqlite3.Connection, thing_id: str) -> None:
    """Count a pile's life, or that of a game and its pile, from now."""
    for table in _TABLES:
        query = f"UPDATE {table} SET used_at = :now WHERE {_GAME_OR_ITS_PILE} AND used_at IS NOT NULL"
        db.execute(query, {"id": thing_id, "now": now()})


def renew_on_opening(database: Database, thing_id: str) -> None:
    """Renew a game or a pile that is only looked at. On a full disk it still opens."""
    due = " UNION ".join(f"SELECT 1 FROM {table} WHERE {_GAME_OR_ITS_PILE} AND used_at < :due" for table in _TABLES)
    with suppress(StorageError):
        with database.transaction() as db:
            is_due = db.execute(due, {"id": thing_id, "due": now(-RENEWED_AFTER)}).fetchone()
        if is_due:
            with database.transaction(writing=True) as db:
                renew(db, thing_id)


def count_lasting(db: sqlite3.Connection) -> int:
    """How many games and piles are kept for good."""
    return sum(db.execute(f"SELECT count(*) FROM {table} WHERE used_at IS NULL").fetchone()[0] for table in _TABLES)


def make_lasting(db: sqlite3.Connection, game_id: str | None = None) -> None:
    """Keep one game for good, or with no id all that the database holds."""
    for table in ("games",) if game_id else (*_TABLES, "journals"):
        db.execute(f"UPDATE {table} SET used_at = NULL WHERE {'id = :id' if game_id else 'TRUE'}", {"id": game_id})


def make_all_expire(db: sqlite3.Connection) -> None:
    """Give all that was kept for good a life that begins now."""
    for table in (*_TABLES, "journals"):
        db.execute(f"UPDATE {table} SET used_at = ? WHERE used_at IS NULL", (now(),))
