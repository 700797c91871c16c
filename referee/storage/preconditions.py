"""What makes a change safe to send from a stale page, and safe to send twice."""

import hashlib
import sqlite3
from dataclasses import dataclass
from datetime import timedelta

from referee.common.errors import StaleError
from referee.storage.records import new_id, now

REMEMBERED = timedelta(days=7)  # a phone with no signal may send a change again after a weekend


@dataclass(frozen=True)
class Preconditions:
    """The revision that a change's sender saw, and the key that each sending of that change has. Either may lack."""

    revision: int | None = None
    key: str | None = None

    def new_id(self) -> str:
        """Make an id for what the change creates, which is the same each time that the change is sent."""
        return hashlib.sha256(self.key.encode()).hexdigest()[: len(new_id())] if self.key else new_id()

    def is_used(self, db: sqlite3.Connection) -> bool:
        """Whether the change has been made."""
        return bool(self.key and db.execute("SELECT 1 FROM idempotency_keys WHERE key = ?", (self.key,)).fetchone())

    def use(self, db: sqlite3.Connection) -> bool:
        """Whether the change is still to be made. If so, this transaction must make it."""
        return not self.key or bool(
            db.execute("INSERT OR IGNORE INTO idempotency_keys VALUES (?, ?)", (self.key, now())).rowcount
        )

    def require_seen(self, revision: int, subject: str) -> None:
        """Raise `StaleError` if the sender has not seen this revision."""
        if self.revision is not None and self.revision < revision:
            raise StaleError(subject)


UNCONDITIONAL = Preconditions()


def forget_old(db: sqlite3.Connection) -> None:
    """So that the table does not grow for ever."""
    db.execute("DELETE FROM idempotency_keys WHERE used_at < ?", (now(-REMEMBERED),))
