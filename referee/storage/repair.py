"""Opening a data folder whatever has befallen it. What is damaged is named, set aside, and recovered if it can be."""

import json
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from referee.common.errors import NewerFormatError, StorageError
from referee.common.files import save_new
from referee.game.wording import counted
from referee.storage.backups import backups
from referee.storage.codec import pack, unpack
from referee.storage.copying import copy_missing
from referee.storage.database import NAME, Database, connect, is_damage
from referee.storage.migration import split_piles
from referee.storage.notices import DAMAGED, tell
from referee.storage.photos import Photos
from referee.storage.records import KeptPile, PileSheet, now
from referee.storage.schema import UNSOUND_GAMES

RECOVERED_TITLE = "Recovered pile"


def open_database(folder: Path, photos: Photos, life: timedelta | None) -> Database:
    """The folder's database, in working order. Raises `StorageError` or `NewerFormatError`."""
    try:
        if _is_damaged(folder / NAME):
            _set_aside(folder)
        database = Database(folder, life)
        if (aside := next(folder.glob(f"{DAMAGED}/*.unread"), None)) or (database.is_new and backups(folder)):
            _recover(database, aside, photos)
        with suppress(StorageError, OSError):  # on a full disk the rest still works, and the next start tries again
            _repair_records(database)
    except OSError as error:
        raise StorageError.of(error) from error
    return database


def _is_damaged(path: Path) -> bool:
    try:
        if path.is_file():
            with closing(connect(path)) as db:
                return bool(db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",))
    except sqlite3.Error as error:
        return is_damage(error) or "unsupported file format" in str(error)
    except UnicodeDecodeError:  # SQLite's complaint quotes the damage
        return True
    return False


def _set_aside(folder: Path) -> None:
    """Its ending says that nothing has been recovered from it yet, in case a kill comes between."""
    (folder / DAMAGED).mkdir(exist_ok=True)
    stem = f"games-{now()[:23].replace(':', '-')}"
    (folder / NAME).rename(folder / DAMAGED / f"{stem}.unread")
    with suppress(FileNotFoundError):
        (folder / f"{NAME}-journal").rename(folder / DAMAGED / f"{stem}.journal")


def _recover(database: Database, aside: Path | None, photos: Photos) -> None:
    with database.transaction(writing=True) as db:
        if aside:
            read = _amount(copy_missing(aside, db, also=photos.game_ids()))
            split_piles(db)
            kept = aside.with_suffix(".sqlite")
            tell(db, f"The database of games was damaged, and is set aside as {kept}. {read} could be read from it.")
        else:
            tell(db, f"The database of games, {database.path}, was missing or empty.")
        for path in backups(database.folder):
            if (copied := copy_missing(path, db)).total():
                what = _amount(copied)
                tell(db, f"From the backup {path.name} came {what}, without any changes that were made after it.")
    if aside:
        aside.rename(kept)


def _amount(copied: Counter[str]) -> str:
    return f"{counted(copied['games'], 'game')} and {counted(copied['piles'], 'pile')}"


def _repair_records(database: Database) -> None:
    with database.transaction(writing=True) as db:
        for (game_id,) in db.execute(UNSOUND_GAMES).fetchall():
            _repair_game(database, db, game_id)
        for pile_id, owner, record in db.execute("SELECT id, owner, record FROM piles").fetchall():
            _repair(database, db, "piles", record, KeptPile(pile_id, owner, RECOVERED_TITLE, now()))
        query = "SELECT id, sheets.record, source FROM sheets LEFT JOIN games USING (id)"
        for sheet_id, record, source in db.execute(query).fetchall():
            _repair(database, db, "sheets", record, PileSheet(sheet_id, source or "Recovered sheet", sheet_id))


def _repair_game(database: Database, db: sqlite3.Connection, game_id: str) -> None:
    """With no backup of it, its photos belong to no game, and can be judged again."""
    keys = {"games": "id", "observations": "game", "steps": "game"}
    rows = {
        table: db.execute(f"SELECT * FROM {table} WHERE {key} = ?", (game_id,)).fetchall()
        for table, key in keys.items()
    }
    aside = _save_aside(database, f"game-{game_id}", rows)
    db.execute("DELETE FROM games WHERE id = ?", (game_id,))
    restored = any(copy_missing(path, db, only=[game_id])["games"] for path in backups(database.folder))
    fate = "It came back from a backup, without any later changes." if restored else "Its photos are safe."
    tell(db, f"The game from {rows['games'][0][2] or 'a photo'} was damaged, and is set aside as {aside}. {fate}")


def _repair(database: Database, db: sqlite3.Connection, table: str, record: str, bare: KeptPile | PileSheet) -> None:
    if _read(record, bare):
        return
    earlier = (_read(_record_in(path, table, bare.id), bare) for path in backups(database.folder))
    mended = next(filter(None, earlier), bare)
    aside = _save_aside(database, f"{table[:-1]}-{bare.id}", record)
    db.execute(f"UPDATE {table} SET record = ? WHERE id = ?", (pack(mended), bare.id))
    name = f"The pile “{mended.title}”" if isinstance(mended, KeptPile) else f"The sheet {mended.label}"
    fate = (
        "Check what was entered for it." if mended is bare else "It came back from a backup, without any later changes."
    )
    tell(db, f"{name} had a damaged record, which is set aside as {aside}. No game was lost. {fate}")


def _read(record: str, bare: KeptPile | PileSheet) -> KeptPile | PileSheet | None:
    """None if it is damaged, which one from a later release is not."""
    try:
        return unpack(record, type(bare), "It")
    except NewerFormatError:
        return bare
    except StorageError:
        return None


def _record_in(path: Path, table: str, key: str) -> str:
    with suppress(sqlite3.Error), closing(connect(path)) as db:
        return str(db.execute(f"SELECT max(record) FROM {table} WHERE id = ?", (key,)).fetchone()[0])
    return ""


def _save_aside(database: Database, stem: str, rows: Any) -> Path:
    return save_new(json.dumps(rows, default=repr).encode(), database.folder / DAMAGED / f"{stem}.json")
