"""The page's piles, and their sheets. A sheet has its pile's revision from when it, or its game, last changed."""

import sqlite3
from contextlib import suppress
from dataclasses import dataclass

from referee.common.errors import NotFoundError, RefereeError
from referee.storage.codec import pack, unpack
from referee.storage.database import Database
from referee.storage.expiry import expires_at, first_use, renew
from referee.storage.records import KeptPile, PileSheet
from referee.storage.schema import owned

NO_SUCH_PILE = "There is no such pile. It may have been deleted."
NO_SUCH_SHEET = "This sheet is no longer in the pile. It may be in the bin."
UNOPENED = "Cannot be opened"


def touch_sheet(db: sqlite3.Connection, sheet_id: str) -> None:
    """Give a sheet, if there is one of this id, and its pile a new revision. Any change is also a use."""
    renew(db, sheet_id)
    key = {"id": sheet_id}
    db.execute("UPDATE piles SET revision = revision + 1 WHERE id = (SELECT pile FROM sheets WHERE id = :id)", key)
    db.execute("UPDATE sheets SET revision = (SELECT revision FROM piles WHERE id = pile) WHERE id = :id", key)


@dataclass(frozen=True)
class PileListing:
    """A pile as a list shows it."""

    pile: KeptPile
    sheets: int
    expires_at: str | None


@dataclass(frozen=True)
class PileStore:
    """The kept piles, less those in the bin. Where an `owner` is given, other owners' are hidden."""

    database: Database

    def load(self, pile_id: str, owner: str | None) -> KeptPile:
        """A pile. Raises `NotFoundError`, `NewerFormatError` or `StorageError`."""
        query = f"SELECT record FROM piles WHERE id = :id AND {owned(owner)} AND binned IS NULL"
        with self.database.transaction() as db:
            if (row := db.execute(query, {"id": pile_id, "owner": owner}).fetchone()) is None:
                raise NotFoundError(NO_SUCH_PILE)
        return unpack(row[0], KeptPile, "This pile")

    def holding(self, sheet_id: str) -> tuple[KeptPile, int] | None:
        """The pile that has a sheet, with that sheet's revision, though either be in the bin."""
        query = "SELECT piles.record, sheets.revision FROM sheets JOIN piles ON piles.id = pile WHERE sheets.id = ?"
        with self.database.transaction() as db:
            row = db.execute(query, (sheet_id,)).fetchone()
        return row and (unpack(row[0], KeptPile, "This pile"), row[1])

    def every(self, owner: str | None) -> list[PileListing]:
        """List the piles, the newest first. One that cannot be opened is listed as such."""
        sheets = "SELECT count(*) FROM sheets WHERE pile = piles.id AND binned IS NULL"
        query = f"SELECT id, owner, record, ({sheets}), used_at FROM piles WHERE {owned(owner)} AND binned IS NULL"
        piles = []
        with self.database.transaction() as db:
            for pile_id, own, record, count, used_at in db.execute(query, {"owner": owner}):
                pile = KeptPile(pile_id, own, UNOPENED, "")
                with suppress(RefereeError):
                    pile = unpack(record, KeptPile, "This pile")
                piles.append(PileListing(pile, count, expires_at(self.database, used_at)))
        return sorted(piles, key=lambda each: each.pile.added_at, reverse=True)

    def revision(self, pile_id: str) -> int:
        """Give a pile's revision, which rises with every change to it, its sheets or their games."""
        with self.database.transaction() as db:
            return int(db.execute("SELECT max(revision) FROM piles WHERE id = ?", (pile_id,)).fetchone()[0] or 0)

    def save(self, pile: KeptPile) -> None:
        """Make this the pile as it stands."""
        with self.database.transaction(writing=True) as db:
            update = "ON CONFLICT DO UPDATE SET record = excluded.record, revision = revision + 1"
            row = pile.id, pile.owner, pack(pile), first_use(self.database)
            db.execute(f"INSERT INTO piles (id, owner, record, used_at) VALUES (?, ?, ?, ?) {update}", row)
            renew(db, pile.id)

    def revisions(self, pile_id: str) -> dict[str, int]:
        """Give the revision of each of a pile's sheets by its id, in the order of their adding."""
        query = "SELECT id, revision FROM sheets WHERE pile = ? AND binned IS NULL ORDER BY rowid"
        with self.database.transaction() as db:
            return dict(db.execute(query, (pile_id,)))

    def sheets(self, pile_id: str, *, binned: bool = False) -> list[PileSheet]:
        """List the sheets that are in a pile, or those that went from it to the bin."""
        query = f"SELECT id, record FROM sheets WHERE pile = ? AND binned IS {'NOT ' * binned}NULL ORDER BY rowid"
        with self.database.transaction() as db:
            return [_sheet(*row) for row in db.execute(query, (pile_id,))]

    def sheet(self, pile_id: str, sheet_id: str) -> tuple[PileSheet, int]:
        """One sheet, and its revision. Raises `NotFoundError`."""
        query = "SELECT record, revision FROM sheets WHERE pile = ? AND id = ? AND binned IS NULL"
        with self.database.transaction() as db:
            if (row := db.execute(query, (pile_id, sheet_id)).fetchone()) is None:
                raise NotFoundError(NO_SUCH_SHEET)
        return _sheet(sheet_id, row[0]), row[1]

    def put(self, pile_id: str, sheet: PileSheet) -> None:
        """Add a sheet, or make this the sheet as it stands."""
        with self.database.transaction(writing=True) as db:
            update = "ON CONFLICT DO UPDATE SET record = excluded.record"
            db.execute(
                f"INSERT INTO sheets (id, pile, record) VALUES (?, ?, ?) {update}", (sheet.id, pile_id, pack(sheet))
            )
            touch_sheet(db, sheet.id)


def _sheet(sheet_id: str, record: str) -> PileSheet:
    """One that cannot be read does not hide the others."""
    with suppress(RefereeError):
        return unpack(record, PileSheet, "This sheet")
    return PileSheet(sheet_id, "A sheet whose record is damaged", sheet_id)
