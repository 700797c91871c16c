"""Kept games, each with the steps that undo and redo move through."""

from contextlib import suppress
from dataclasses import dataclass, replace

from referee.errors import NotFoundError, RefereeError, UsageError
from referee.game.corrections import Corrections
from referee.storage.codec import pack, unpack
from referee.storage.database import Database
from referee.storage.records import KeptGame, Observation, Settings, Step, Summary, now

NO_SUCH_GAME = "There is no such game. It may have been deleted."
_THIS = "This game"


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
    source: str | None
    added_at: str
    changed_at: str
    summary: Summary


@dataclass(frozen=True)
class GameStore:
    """Where an `owner` is given, the games of other owners are as if they did not exist."""

    database: Database

    def ids(self) -> set[str]:
        """The id of every game."""
        with self.database.transaction() as db:
            return {game_id for (game_id,) in db.execute("SELECT id FROM games")}

    def listings(self, owner: str | None) -> list[Listing]:
        """The games, the last changed first."""
        query = "SELECT id, source, added_at, changed_at, summary FROM games WHERE owner = coalesce(?, owner)"
        with self.database.transaction() as db:
            rows = db.execute(query + " ORDER BY changed_at DESC", (owner,)).fetchall()
        return [Listing(row[0], row[1], row[2], row[3], _summary(row[4])) for row in rows]

    def load(self, game_id: str, owner: str | None, *, onward: int = 0) -> KeptGame:
        """A game as it stands, or so many steps on. Raises `NotFoundError`, `NewerFormatError` or `StorageError`."""
        with self.database.transaction() as db:
            query = "SELECT owner, source, added_at, settings, depth FROM games"
            row = db.execute(query + " WHERE id = ? AND owner = coalesce(?, owner)", (game_id, owner)).fetchone()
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
        return replace(game, redo=undone and unpack(undone[0], StepRecord, _THIS).action)

    def save(self, game: KeptGame, summary: Summary, *, new: bool = False) -> None:
        """Make this the game as it stands. Unless it has a step to redo, those beyond its depth are forgotten."""
        step, changes = game.step, (now(), pack(game.settings), pack(summary), game.depth)
        with self.database.transaction(writing=True) as db:
            if new:
                row = game.id, game.owner, game.source, game.added_at, *changes
                db.execute("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
            else:
                query = "UPDATE games SET changed_at = ?, settings = ?, summary = ?, depth = ? WHERE id = ?"
                if not db.execute(query, (*changes, game.id)).rowcount:
                    raise NotFoundError(NO_SUCH_GAME)
            key = step.observation.id, game.id
            if not db.execute("SELECT 1 FROM observations WHERE id = ? AND game = ?", key).fetchone():
                db.execute("INSERT INTO observations VALUES (?, ?, ?)", (*key, pack(step.observation)))
            if game.redo is None:
                db.execute("DELETE FROM steps WHERE game = ? AND depth > ?", (game.id, game.depth))
            record = pack(StepRecord(step.action, step.corrections, step.pending))
            db.execute("REPLACE INTO steps VALUES (?, ?, ?, ?)", (game.id, game.depth, step.observation.id, record))
            used = "SELECT observation FROM steps WHERE game = :id"
            db.execute(f"DELETE FROM observations WHERE game = :id AND id NOT IN ({used})", {"id": game.id})

    def delete(self, game_id: str, owner: str | None) -> None:
        """Forget a game. Raises `NotFoundError`."""
        with self.database.transaction(writing=True) as db:
            query = "DELETE FROM games WHERE id = ? AND owner = coalesce(?, owner)"
            if not db.execute(query, (game_id, owner)).rowcount:
                raise NotFoundError(NO_SUCH_GAME)


def _summary(text: str) -> Summary:
    """One game that cannot be read does not hide the others."""
    with suppress(RefereeError):
        return unpack(text, Summary, _THIS)
    return Summary("Cannot be opened by this release")
