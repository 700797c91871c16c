"""The page's piles. Each lists its games, with what the organiser said of them."""

from contextlib import suppress
from dataclasses import dataclass

from referee.errors import NotFoundError, RefereeError
from referee.storage.codec import pack, unpack
from referee.storage.database import Database
from referee.storage.records import KeptPile

NO_SUCH_PILE = "There is no such pile. It may have been deleted."
_OWN = "SELECT record FROM piles WHERE owner = coalesce(?, owner)"


@dataclass(frozen=True)
class PileStore:
    """Where an `owner` is given, the piles of other owners are as if they did not exist."""

    database: Database

    def load(self, pile_id: str, owner: str | None) -> KeptPile:
        """A pile. Raises `NotFoundError`, `NewerFormatError` or `StorageError`."""
        with self.database.transaction() as db:
            if (row := db.execute(_OWN + " AND id = ?", (owner, pile_id)).fetchone()) is None:
                raise NotFoundError(NO_SUCH_PILE)
        return unpack(row[0], KeptPile, "This pile")

    def every(self, owner: str | None) -> list[KeptPile]:
        """The piles that can be opened, the newest first."""
        piles = []
        with self.database.transaction() as db:
            for (record,) in db.execute(_OWN, (owner,)):
                with suppress(RefereeError):
                    piles.append(unpack(record, KeptPile, "This pile"))
        return sorted(piles, key=lambda pile: pile.added_at, reverse=True)

    def save(self, pile: KeptPile) -> None:
        """Make this the pile as it stands."""
        with self.database.transaction(writing=True) as db:
            db.execute("REPLACE INTO piles VALUES (?, ?, ?)", (pile.id, pile.owner, pack(pile)))

    def delete(self, pile_id: str) -> None:
        """Forget a pile's record."""
        with self.database.transaction(writing=True) as db:
            db.execute("DELETE FROM piles WHERE id = ?", (pile_id,))
