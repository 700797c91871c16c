"""Today's tables. The classes in `records`, `log` and `tournaments` say what their JSON holds."""

import sqlite3

DATABASE_VERSION = 4

_OF_A_GAME = "game TEXT NOT NULL REFERENCES games ON DELETE CASCADE"
_ID, _OWNER, _RECORD = "id TEXT PRIMARY KEY", "owner TEXT NOT NULL", "record TEXT NOT NULL"
_REVISION = "revision INTEGER NOT NULL DEFAULT 0"
_BINNED = "binned TEXT REFERENCES bin ON DELETE SET NULL"  # so to restore a deletion is to forget it
_USED = "used_at TEXT"  # see `expiry`
TABLES = {
    "bin": (_ID, _OWNER, "title TEXT NOT NULL", "deleted_at TEXT NOT NULL"),
    "games": (_ID, _OWNER, "source TEXT", "added_at TEXT NOT NULL", "changed_at TEXT NOT NULL",
              "settings TEXT NOT NULL", "summary TEXT NOT NULL", "depth INTEGER NOT NULL", _REVISION, _BINNED, _USED),
    "observations": ("id TEXT NOT NULL", _OF_A_GAME, _RECORD, "PRIMARY KEY (game, id)"),
    "steps": (_OF_A_GAME, "depth INTEGER NOT NULL", "observation TEXT NOT NULL", _RECORD, "PRIMARY KEY (game, depth)"),
    "piles": (_ID, _OWNER, _RECORD, _REVISION, _BINNED, _USED),
    "sheets": (_ID, "pile TEXT NOT NULL REFERENCES piles ON DELETE CASCADE", _RECORD, _REVISION, _BINNED),
    "journals": ("name TEXT PRIMARY KEY", _RECORD, "ink BLOB NOT NULL", "scan BLOB NOT NULL",
                 "saved_at TEXT NOT NULL DEFAULT ''", _USED),
    "scoreboards": ("owner TEXT PRIMARY KEY", "token TEXT NOT NULL"),
    "links": ("token TEXT PRIMARY KEY", _OF_A_GAME),
    "keys": ("name TEXT PRIMARY KEY", "secret TEXT NOT NULL"),
    "idempotency_keys": ("key TEXT PRIMARY KEY", "used_at TEXT NOT NULL"),
    "notices": ("message TEXT PRIMARY KEY",),
}  # fmt: skip
INDEXES = (
    ("games", "owner"),
    ("games", "binned"),
    ("piles", "owner"),
    ("sheets", "binned"),
    ("sheets", "pile"),
    ("bin", "owner"),
    ("links", "game"),
    ("scoreboards", "token"),
)
UNSOUND_GAMES = """SELECT id FROM games WHERE (NOT json_valid(settings)
    OR (SELECT count(*) FROM steps WHERE game = games.id AND depth <= games.depth) != depth + 1
    OR EXISTS (SELECT 1 FROM steps LEFT JOIN observations AS seen ON seen.game = steps.game AND seen.id = observation
        WHERE steps.game = games.id AND NOT (json_valid(steps.record) AND json_valid(coalesce(seen.record, '')))))"""


def build(db: sqlite3.Connection) -> None:
    """Make whichever tables, columns and indexes are missing."""
    for table, columns in TABLES.items():
        db.execute(f"CREATE TABLE IF NOT EXISTS {table} ({', '.join(columns)})")
        known = {"PRIMARY", *(row[1] for row in db.execute(f"PRAGMA table_info({table})"))}
        for column in columns:
            if column.split()[0] not in known:
                db.execute(f"ALTER TABLE {table} ADD COLUMN {column}")
    for table, column in INDEXES:
        db.execute(f"CREATE INDEX IF NOT EXISTS {table}_by_{column} ON {table} ({column})")


def owned(owner: str | None) -> str:
    """The condition on rows of `:owner`, or of anyone for None."""
    return "TRUE" if owner is None else "owner = :owner"
