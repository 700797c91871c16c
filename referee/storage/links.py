"""The secrets in links that outlast a restart: a game's read-only link, and the guests' key."""

import secrets
from dataclasses import dataclass

from referee.common.printable import printable
from referee.storage.database import Database


def new_secret() -> str:
    """128 random bits, which an address can hold."""
    return secrets.token_urlsafe(16)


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
            db.execute("DELETE FROM links WHERE game = ?", (game_id,))

    def guest_key(self, *, renew: bool = False) -> str:
        """The key in a shared server's QR code. With `renew` it is a new one."""
        with self.database.transaction(writing=True) as db:
            db.execute(f"{'REPLACE' if renew else 'INSERT OR IGNORE'} INTO keys VALUES ('guests', ?)", (new_secret(),))
            return str(db.execute("SELECT secret FROM keys WHERE name = 'guests'").fetchone()[0])
