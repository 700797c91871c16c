"""The secrets in links that outlast a restart: a game's read-only link, and the guests' key."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from referee.common.printable import printable
from referee.storage.database import Database

WITHDRAWN = "withdrawn "  # before a game's id, it names a row of `keys`, which outlasts the game


def new_secret() -> str:
    """128 random bits, which an address can hold."""
    return secrets.token_urlsafe(16)


@contextmanager
def own_links_kept(db: sqlite3.Connection) -> Iterator[None]:
    """Let games and tournaments be imported, without reviving a link that was withdrawn or replaced here."""
    links = db.execute("SELECT token, game FROM links").fetchall()
    query = "SELECT piles.id, fullkey, value FROM piles, json_each(record, '$.tournament.renewals')"
    renewals = [{"id": pile_id, "path": path, "count": count} for pile_id, path, count in db.execute(query)]
    yield
    db.execute("DELETE FROM links WHERE ? || game IN (SELECT name FROM keys)", (WITHDRAWN,))
    db.executemany("DELETE FROM links WHERE game = ?", [(game_id,) for _, game_id in links])
    db.executemany("INSERT INTO links SELECT ?, id FROM games WHERE id = ?", links)
    is_older = "id = :id AND coalesce(json_extract(record, :path), 0) < :count"
    db.executemany(f"UPDATE piles SET record = json_set(record, :path, :count) WHERE {is_older}", renewals)


@dataclass(frozen=True)
class Links:
    """A game has one link at most, and it is dead while the game is in the bin."""

    database: Database

    def game_of(self, token: str) -> str | None:
        """The game that a link shows, if any."""
        query = "SELECT game FROM links JOIN games ON id = game WHERE token = ? AND binned IS NULL"
        with self.database.transaction() as db:
            row = db.execute(query, (printable(token),)).fetchone()
        return str(row[0]) if row else None

    def token_of(self, game_id: str) -> str | None:
        """A game's link, if it has one."""
        with self.database.transaction() as db:
            row = db.execute("SELECT token FROM links WHERE game = ?", (game_id,)).fetchone()
        return str(row[0]) if row else None

    def make(self, game_id: str) -> None:
        """Give a game a link, unless it has one."""
        with self.database.transaction(writing=True) as db:
            if self.token_of(game_id) is None:
                db.execute("INSERT INTO links VALUES (?, ?)", (new_secret(), game_id))

    def withdraw(self, game_id: str) -> None:
        """End a game's link. A later one is another."""
        with self.database.transaction(writing=True) as db:
            if db.execute("DELETE FROM links WHERE game = ?", (game_id,)).rowcount:
                db.execute("REPLACE INTO keys VALUES (?, '')", (WITHDRAWN + game_id,))

    def guest_key(self, *, renew: bool = False) -> str:
        """The key in a shared server's QR code. With `renew` it is a new one."""
        with self.database.transaction(writing=True) as db:
            db.execute(f"{'REPLACE' if renew else 'INSERT OR IGNORE'} INTO keys VALUES ('guests', ?)", (new_secret(),))
            return str(db.execute("SELECT secret FROM keys WHERE name = 'guests'").fetchone()[0])
