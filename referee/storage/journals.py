"""The game on one live table, so that it can go on after a kill."""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.common.arrays import Image
from referee.common.errors import StorageError
from referee.storage.codec import pack, unpack
from referee.storage.database import Database
from referee.storage.expiry import first_use
from referee.storage.records import JournalRecord, now

DAMAGED = "The saved live game is damaged, so it was set aside. The referee joins the game from the sheet."


@dataclass(frozen=True)
class Journal:
    """One table's saved state, which is replaced whole at each write."""

    database: Database
    name: str

    def write(self, record: JournalRecord, ink: Image, scan_jpeg: bytes) -> None:
        """Replace what it holds. Raises `StorageError`."""
        row = self.name, pack(record), cv2.imencode(".png", ink)[1].tobytes(), scan_jpeg, now()
        with self.database.transaction(writing=True) as db:
            was = db.execute("SELECT used_at FROM journals WHERE name = ?", (self.name,)).fetchone()
            used_at = was[0] and now() if was else first_use(self.database)
            db.execute("REPLACE INTO journals VALUES (?, ?, ?, ?, ?, ?)", (*row, used_at))

    def read(self) -> tuple[JournalRecord, Image, bytes] | None:
        """What it holds, if anything. Raises `NewerFormatError`, or `StorageError` after it sets a bad one aside."""
        with self.database.transaction() as db:
            row = db.execute("SELECT record, ink, scan FROM journals WHERE name = ?", (self.name,)).fetchone()
        if row is None:
            return None
        try:
            record = unpack(row[0], JournalRecord, "The live game")
            if not row[1] or (ink := cv2.imdecode(np.frombuffer(row[1], np.uint8), cv2.IMREAD_UNCHANGED)) is None:
                raise StorageError(DAMAGED)
        except StorageError as error:
            with self.database.transaction(writing=True) as db:
                db.execute("UPDATE OR REPLACE journals SET name = name || ' damaged' WHERE name = ?", (self.name,))
            raise StorageError(DAMAGED) from error
        return record, ink, row[2]

    def clear(self) -> None:
        """Forget the game."""
        with self.database.transaction(writing=True) as db:
            db.execute("DELETE FROM journals WHERE name = ?", (self.name,))
