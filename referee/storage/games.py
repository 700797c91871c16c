"""Kept games, each with the steps that undo and redo move through."""

from contextlib import suppress
from dataclasses import dataclass, replace

from referee.common.errors import NotFoundError, RefereeError, StaleError, UsageError
from referee.game.corrections import Corrections
from referee.storage.codec import pack, unpack
from referee.storage.database import Database
from referee.storage.expiry import GAME_USED_AT, expires_at, first_use
from referee.storage.piles import UNOPENED, touch_sheet
from referee.storage.records import KeptGame, KeptPile, Observation, Settings, Step, Summary, now
from referee.storage.schema import owned

NO_SUCH_GAME = "There is no such game. It may have been deleted."
_THIS = "This game"
UNREAD = Summary("A game whose summary cannot be read")


@dataclass(frozen=True)
class StepRecord:
    """A step less its observation, which many steps share."""

    action: str
    corrections: Corrections
    pending: tuple[str, ...]


@dataclass(frozen=True)
class Listing:
    """A game as a list shows it."""

    id: str
    owner: str
    source: str | None
    added_at: str
    changed_at: str
    summary: Summary
    pile: str | None  # the title of the one that it is in
    expires_at: str | None


@dataclass(frozen=True)
class GameStore:
    """Where an `owner` is given, the games of other owners are as if they did not exist. So are those in the bin."""

    database: Database

    def ids(self, owner: str | None = None) -> set[str]:
        """The id of every game, in the bin too."""
        with self.database.transaction() as db:
            return {
                game_id for (game_id,) in db.execute(f"SELECT id FROM games WHERE {owned(owner)}", {"owner": owner})
            }

    def has(self, game_id: str) -> bool:
        """Whether there is such a game, if only in the bin."""
        with self.database.transaction() as db:
            return db.execute("SELECT 1 FROM games WHERE id = ?", (game_id,)).fetchone() is not None

    def listings(self, owner: str | None) -> list[Listing]:
        """The games, the last changed first."""
        return self._listings(f"{owned(owner)} AND +binned IS NULL ORDER BY changed_at DESC", owner=owner)

    def listing(self, game_id: str, owner: str | None) -> Listing:
        """One game, even if it cannot be opened. Raises `NotFoundError`."""
        for listing in self._listings(_one(owner), id=game_id, owner=owner):
            return listing
        raise NotFoundError(NO_SUCH_GAME)

    def without_summary(self) -> list[str]:
        """The ids of the games whose summary cannot be read."""
        return [listing.id for listing in self.listings(None) if listing.summary is UNREAD]

    def _listings(self, condition: str, **values: str | None) -> list[Listing]:
        pile = "SELECT piles.record FROM sheets JOIN piles ON piles.id = pile WHERE sheets.id = games.id"
        columns = f"id, owner, source, added_at, changed_at, summary, ({pile}), {GAME_USED_AT}"
        with self.database.transaction() as db:
            rows = db.execute(f"SELECT {columns} FROM games WHERE {condition}", values).fetchall()
        titles = {record: record and _title(record) for record in {row[6] for row in rows}}
        return [
            Listing(
                game_id, owner, source, added, changed, _summary(summary), titles[of], expires_at(self.database, used)
            )
            for game_id, owner, source, added, changed, summary, of, used in rows
        ]

    def load(self, game_id: str, owner: str | None, *, onward: int = 0) -> KeptGame:
        """A game as it stands, or so many steps on. Raises `NotFoundError`, `NewerFormatError` or `StorageError`."""
        with self.database.transaction() as db:
            query = f"SELECT owner, source, added_at, settings, depth, revision FROM games WHERE {_one(owner)}"
            row = db.execute(query, {"id": game_id, "owner": owner}).fetchone()
            if row is None:
                raise NotFoundError(NO_SUCH_GAME)
            depth, query = row[4] + onward, "SELECT record, observation FROM steps WHERE game = ? AND depth = ?"
            this, undone = (db.execute(query, (game_id, each)).fetchone() for each in (depth, depth + 1))
            if this is None:
                raise UsageError(f"There is nothing to {'redo' if onward > 0 else 'undo'}.")
            query = "SELECT record FROM observations WHERE game = ? AND id = ?"
            (observed,) = db.execute(query, (game_id, this[1])).fetchone()
        observation, said = unpack(observed, Observation, _THIS), unpack(this[0], StepRecord, _THIS)
        step = Step(said.action, observation, said.corrections, said.pending)
        game = KeptGame(game_id, row[0], row[1], row[2], unpack(row[3], Settings, _THIS), step, depth)
        return replace(game, redo=undone and unpack(undone[0], StepRecord, _THIS).action, revision=row[5])

    def save(self, game: KeptGame, summary: Summary, *, new: bool = False) -> KeptGame:
        """Make this the game as it stands, and give it with its new revision.

        Unless it has a step to redo, those beyond its depth are forgotten. Raises `StaleError` if the game has been
        saved since it was loaded.
        """
        step, changes = game.step, (now(), pack(game.settings), pack(summary), game.depth, game.revision + 1)
        with self.database.transaction(writing=True) as db:
            if new:
                row = game.id, game.owner, game.source, game.added_at, *changes, first_use(self.database)
                db.execute("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?)", row)
            else:
                query = "UPDATE games SET changed_at = ?, settings = ?, summary = ?, depth = ?, revision = ?"
                query += " WHERE id = ? AND revision = ? AND binned IS NULL"
                if not db.execute(query, (*changes, game.id, game.revision)).rowcount:
                    self.listing(game.id, None)
                    raise StaleError(_THIS)
            key = step.observation.id, game.id
            if not db.execute("SELECT 1 FROM observations WHERE id = ? AND game = ?", key).fetchone():
                db.execute("INSERT INTO observations VALUES (?, ?, ?)", (*key, pack(step.observation)))
            if game.redo is None:
                db.execute("DELETE FROM steps WHERE game = ? AND depth > ?", (game.id, game.depth))
            record = pack(StepRecord(step.action, step.corrections, step.pending))
            db.execute("REPLACE INTO steps VALUES (?, ?, ?, ?)", (game.id, game.depth, step.observation.id, record))
            used = "SELECT observation FROM steps WHERE game = :id"
            db.execute(f"DELETE FROM observations WHERE game = :id AND id NOT IN ({used})", {"id": game.id})
            touch_sheet(db, game.id)
        return replace(game, revision=game.revision + 1)


def _one(owner: str | None) -> str:
    return f"id = :id AND {owned(owner)} AND binned IS NULL"


def _title(record: str) -> str:
    with suppress(RefereeError):
        return unpack(record, KeptPile, "This pile").title
    return UNOPENED


def _summary(text: str) -> Summary:
    """One game that cannot be read does not hide the others."""
    with suppress(RefereeError):
        return unpack(text, Summary, _THIS)
    return UNREAD
