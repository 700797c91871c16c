"""The tokens of read-only scoreboards, one for each table. They are stored, so a link outlasts a restart."""

import secrets
from dataclasses import dataclass

from referee.common.printable import printable
from referee.storage.database import Database


@dataclass(frozen=True)
class ScoreboardTokens:
    """The scoreboards' tokens, which are read at each use, since `serve` and `watch` may share them."""

    database: Database

    def owner_of(self, token: str) -> str | None:
        """Whose table a token shows, if anyone's."""
        with self.database.transaction() as db:
            row = db.execute("SELECT owner FROM scoreboards WHERE token = ?", (printable(token),)).fetchone()
        return str(row[0]) if row else None

    def token_of(self, owner: str, *, renew: bool = False) -> str:
        """A table's token. With `renew` it is a new one, and the old one is dead."""
        with self.database.transaction(writing=True) as db:
            verb = "REPLACE" if renew else "INSERT OR IGNORE"
            db.execute(f"{verb} INTO scoreboards VALUES (?, ?)", (owner, secrets.token_urlsafe(16)))
            return str(db.execute("SELECT token FROM scoreboards WHERE owner = ?", (owner,)).fetchone()[0])
