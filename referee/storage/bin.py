"""Deleting. What a person deletes waits in the bin, whole, until a person empties that."""

import sqlite3
from dataclasses import dataclass

from referee.common.errors import NotFoundError
from referee.storage.database import Database
from referee.storage.erasing import Doomed, erase
from referee.storage.photos import Photos
from referee.storage.piles import touch_sheet
from referee.storage.records import now
from referee.storage.schema import owned

NOT_IN_THE_BIN = "That is no longer in the bin."
_DELETABLE = ("sheets", "games", "piles")


@dataclass(frozen=True)
class Deletion:
    """A game, a sheet, or a pile with its games. It has the id of what was deleted."""

    id: str
    title: str
    deleted_at: str


@dataclass(frozen=True)
class Bin:
    """The bin, which works on a full disk. Where an `owner` is given, others' deletions are hidden."""

    database: Database
    photos: Photos

    def take(self, thing_id: str, owner: str, title: str) -> None:
        """Delete a game, a sheet with its game, or a pile with all that is in it."""
        with self.database.on_reserve(), self.database.transaction(writing=True) as db:
            db.execute("INSERT OR IGNORE INTO bin VALUES (?, ?, ?, ?)", (thing_id, owner, title, now()))
            for table in _DELETABLE:
                within = "SELECT :id UNION SELECT id FROM sheets WHERE pile = :id"
                db.execute(
                    f"UPDATE {table} SET binned = :id WHERE id IN ({within}) AND +binned IS NULL", {"id": thing_id}
                )
            touch_sheet(db, thing_id)

    def contents(self, owner: str | None) -> list[Deletion]:
        """List what was deleted, the last first."""
        query = f"SELECT id, title, deleted_at FROM bin WHERE {owned(owner)} ORDER BY deleted_at DESC"
        with self.database.transaction() as db:
            return [Deletion(*row) for row in db.execute(query, {"owner": owner})]

    def restore(self, thing_id: str, owner: str | None) -> None:
        """Undo a deletion. Raises `NotFoundError`."""
        key = {"id": thing_id, "owner": owner}
        with self.database.on_reserve(), self.database.transaction(writing=True) as db:
            if not db.execute(f"DELETE FROM bin WHERE id = :id AND {owned(owner)}", key).rowcount:
                raise NotFoundError(NOT_IN_THE_BIN)
            touch_sheet(db, thing_id)

    def empty(self, owner: str | None, ids: list[str]) -> None:
        """Erase these deletions for good. They are named, so that nothing goes that its owner has not seen there."""

        def choose(db: sqlite3.Connection) -> Doomed:
            deletions = set(ids) & {each.id for each in self.contents(owner)}
            queries = (f"SELECT id FROM {table} WHERE binned = ?" for table in _DELETABLE)
            things = {thing for query in queries for each in deletions for (thing,) in db.execute(query, (each,))}
            return dict.fromkeys((*_DELETABLE, "bin"), deletions | things)

        erase(self.database, self.photos, choose)
