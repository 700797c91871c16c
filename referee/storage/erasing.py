"""Erasing for good, backups included: all that is one visitor's, or all that a public server has kept long enough."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from datetime import timedelta

from referee.storage.backups import backups
from referee.storage.database import Database, connect
from referee.storage.photos import Photos
from referee.storage.records import now

_OLD_PILES = "SELECT id FROM piles WHERE json_valid(record) AND json_extract(record, '$.added_at') < :value"
# Each table with the condition on its rows. Games come first, while their piles are still there.
_EXPIRED = (
    ("games", f"added_at < :value OR id IN (SELECT id FROM sheets WHERE pile IN ({_OLD_PILES}))"),
    ("piles", f"id IN ({_OLD_PILES})"),
    ("bin", "id NOT IN (SELECT id FROM games UNION SELECT id FROM piles UNION SELECT id FROM sheets)"),
    ("journals", "saved_at < :value"),
)
_OWNED = (
    *((table, "owner = :value") for table in ("games", "piles", "bin", "scoreboards")),
    ("journals", "name IN ('page-' || :value, 'page-' || :value || ' damaged')"),
)


def erase_owner(database: Database, photos: Photos, owner: str) -> None:
    """All of one visitor's games, piles, photos, links and live play."""
    _erase(database, photos, _OWNED, owner)


def erase_expired(database: Database, photos: Photos, life: timedelta) -> None:
    """All that was added longer ago than this. A pile takes its games with it."""
    _erase(database, photos, _EXPIRED, now(-life))
    photos.remove_older(life)


def _erase(database: Database, photos: Photos, conditions: Sequence[tuple[str, str]], value: str) -> None:
    def delete(db: sqlite3.Connection) -> None:
        for table, condition in conditions:
            db.execute(f"DELETE FROM {table} WHERE {condition}", {"value": value})

    with database.on_reserve(), database.transaction(writing=True) as db:
        for (game_id,) in db.execute(f"SELECT id FROM games WHERE {conditions[0][1]}", {"value": value}).fetchall():
            photos.remove_game(game_id)
        delete(db)
    for path in backups(database.folder):
        with suppress(sqlite3.Error), closing(connect(path)) as db, db:
            db.execute("BEGIN")
            delete(db)
