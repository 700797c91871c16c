"""Copying what one database lacks from another, which may be damaged. Repair, export and import all do so."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from pathlib import Path

from referee.storage.database import connect
from referee.storage.schema import UNSOUND_GAMES, owned

# Each table whose rows stand alone, with its key and with the rows of one owner's.
UNITS = {
    "games": ("id", "{}"),
    "piles": ("id", "{}"),
    "sheets": ("id", "pile IN (SELECT id FROM piles WHERE {})"),
    "journals": ("name", ":owner IS NULL"),
    "scoreboards": ("owner", ":owner IS NULL"),
}
_PARTS_OF_A_GAME = ("observations", "steps", "links")


def copy_missing(
    path: Path,
    db: sqlite3.Connection,
    owner: str | None = None,
    only: Collection[str] | None = None,
    also: Collection[str] = (),
    *,
    with_links: bool = False,
) -> Counter[str]:
    """Copy each thing that can be read whole, and count them by table. Nothing that is there already is changed.

    `only` limits the keys. `also` are keys to try that a damaged index may no longer list. Games' read-only
    links come only if asked for, since a backup may hold one that has since been withdrawn.
    """
    copied: Counter[str] = Counter()
    with suppress(_DamagedError), closing(_opened(path)) as source:
        for table, (key, condition) in UNITS.items():
            query = f"SELECT {key} FROM {table} WHERE {condition.format(owned(owner))}"
            listed = (row[0] for order in (" ORDER BY rowid", "") for row in _readable(source, query + order, owner))
            for name in dict.fromkeys([*listed, *also]) if only is None else only:
                if not db.execute(f"SELECT 1 FROM {table} WHERE {key} = ?", (name,)).fetchone():
                    copied[table] += _copy(source, db, table, name, with_links=with_links)
    return copied


class _DamagedError(Exception):
    """The source is at fault. A fault of the database that is written to must not pass for that."""


def _opened(path: Path) -> sqlite3.Connection:
    try:
        source = connect(path)
    except sqlite3.Error as error:
        raise _DamagedError from error
    source.row_factory = sqlite3.Row
    source.execute("PRAGMA writable_schema = ON")  # SQLite then reads a file that is cut short, as far as it goes
    return source


def _readable(source: sqlite3.Connection, query: str, owner: str | None) -> Iterator[sqlite3.Row]:
    with suppress(sqlite3.Error):
        yield from source.execute(query, {"owner": owner})


def _rows(source: sqlite3.Connection, table: str, column: str, value: object) -> list[tuple[str, sqlite3.Row]]:
    try:
        return [(table, row) for row in source.execute(f"SELECT * FROM {table} WHERE {column} = ?", (value,))]
    except sqlite3.Error as error:
        raise _DamagedError from error


def _copy(source: sqlite3.Connection, db: sqlite3.Connection, table: str, name: str, *, with_links: bool) -> bool:
    db.execute("SAVEPOINT copying")
    try:
        if not (rows := _rows(source, table, UNITS[table][0], name)):
            raise _DamagedError
        if deletion := dict(rows[0][1]).get("binned"):
            is_there = db.execute("SELECT 1 FROM bin WHERE id = ?", (deletion,)).fetchone()
            rows = rows if is_there else _rows(source, "bin", "id", deletion) + rows
        for part in _PARTS_OF_A_GAME if table == "games" else ():
            rows += _rows(source, part, "game", name) if part != "links" or with_links else []
        for into, row in rows:
            known = {column[1] for column in db.execute(f"PRAGMA table_info({into})")}
            values = {column: value for column, value in dict(row).items() if column in known}
            db.execute(f"INSERT INTO {into} ({', '.join(values)}) VALUES (:{', :'.join(values)})", values)
        if table == "games" and db.execute(UNSOUND_GAMES + " AND id = ?", (name,)).fetchone():
            raise _DamagedError
    except (_DamagedError, sqlite3.IntegrityError):
        db.execute("ROLLBACK TO copying")
        db.execute("RELEASE copying")
        return False
    db.execute("RELEASE copying")
    return True
