"""What was found damaged and what was done about it. Each notice stands until the host has dismissed it."""

import sqlite3

DAMAGED = "damaged"  # the folder for what is set aside


def tell(db: sqlite3.Connection, message: str) -> None:
    """Keep a notice."""
    db.execute("INSERT OR IGNORE INTO notices VALUES (?)", (message,))


def notices(db: sqlite3.Connection) -> list[str]:
    """List the notices, the oldest first."""
    return [message for (message,) in db.execute("SELECT message FROM notices ORDER BY rowid")]


def dismiss(db: sqlite3.Connection) -> None:
    """Forget them all."""
    db.execute("DELETE FROM notices")
