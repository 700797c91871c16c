"""Erasing for good, backups included: what was in the bin, all that is one visitor's, or all that has expired."""

import logging
import os
import sqlite3
from collections.abc import Callable, Collection
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from typing import TypeAlias

from referee.common.errors import StorageError
from referee.storage.backups import backups
from referee.storage.database import Database, connect
from referee.storage.expiry import GAME_USED_AT
from referee.storage.notices import tell
from referee.storage.photos import Photos
from referee.storage.records import now

# The keys of the rows to erase, by their table.
Doomed: TypeAlias = dict[str, Collection[str]]

LEFT_IN_A_BACKUP = "It is erased, except from a backup that cannot be changed. Whoever runs the referee has been told."
_KEYS = {"sheets": "id", "games": "id", "piles": "id", "bin": "id", "journals": "name", "scoreboards": "owner"}
_EXPIRED = {
    "games": f"({GAME_USED_AT}) < :value",
    "piles": "used_at < :value",
    "journals": "used_at < :value",
}
_OWNED = {
    **dict.fromkeys(("games", "piles", "scoreboards"), "owner = :value"),
    "journals": "name IN ('page-' || :value, 'page-' || :value || ' damaged')",
}
_EMPTY_DELETIONS = "id NOT IN (SELECT id FROM games UNION SELECT id FROM piles UNION SELECT id FROM sheets)"


def erase_owner(database: Database, photos: Photos, owner: str) -> None:
    """Erase all of one visitor's games, piles, photos, links and live play. Raises `StorageError`."""
    erase(database, photos, lambda db: _matching(db, _OWNED, owner))


def erase_expired(database: Database, photos: Photos, life: timedelta) -> None:
    """Erase what a public server took in, and nobody has used for so long. Raises `StorageError`."""
    erase(database, photos, lambda db: _matching(db, _EXPIRED, now(-life)))


def erase(database: Database, photos: Photos, choose: Callable[[sqlite3.Connection], Doomed]) -> None:
    """Erase the rows that are chosen, and their games' photos. Raises `StorageError`."""
    with database.on_reserve(), database.transaction(writing=True) as db:
        if not any((doomed := choose(db)).values()):
            return
        for game_id in doomed["games"]:  # first, since that makes room on a full disk
            photos.remove_game(game_id)
        _delete(db, doomed)
    if stuck := [path for path in backups(database.folder) if not _erase_from_backup(path, doomed)]:
        with database.transaction(writing=True) as db:
            for path in stuck:
                notice = f"The backup {path} holds what has been erased, and cannot be changed. Delete it yourself."
                logging.getLogger(__name__).warning(notice)
                tell(db, notice)
        raise StorageError(LEFT_IN_A_BACKUP)


def _matching(db: sqlite3.Connection, conditions: dict[str, str], value: str) -> Doomed:
    return {
        table: [key for (key,) in db.execute(f"SELECT {_KEYS[table]} FROM {table} WHERE {where}", {"value": value})]
        for table, where in conditions.items()
    }


def _delete(db: sqlite3.Connection, doomed: Doomed) -> None:
    for table, keys in doomed.items():
        db.executemany(f"DELETE FROM {table} WHERE {_KEYS[table]} = ?", [(key,) for key in keys])
    db.execute(f"DELETE FROM bin WHERE {_EMPTY_DELETIONS}")


def _erase_from_backup(path: Path, doomed: Doomed) -> bool:
    """Whether the backup is now rid of these rows. One that cannot be changed is deleted, if that can be done."""
    try:
        made = path.stat()
        with closing(connect(path)) as db, db:
            db.execute("BEGIN")
            _delete(db, doomed)
        os.utime(path, ns=(made.st_atime_ns, made.st_mtime_ns))  # its time says whether a new backup is due
    except (sqlite3.Error, OSError):
        try:
            path.unlink(missing_ok=True)
        except OSError:
            return False
    return True
