"""Kept games, each with the log that undo and redo move through."""

import sqlite3
from contextlib import suppress
from dataclasses import dataclass, field, replace

from referee.common.errors import DamagedRecordError, NotFoundError, RefereeError, StaleError, UsageError
from referee.game.corrections import AnyCommand, Corrections
from referee.storage.codec import pack, unpack
from referee.storage.database import Database
from referee.storage.expiry import GAME_USED_AT, expires_at, first_use
from referee.storage.log import Entry, KeptGame, Step, replay, step_after
from referee.storage.piles import UNOPENED, touch_sheet
from referee.storage.records import KeptPile, Observation, Settings, Summary, now
from referee.storage.schema import owned

NO_SUCH_GAME = "There is no such game. It may have been deleted."
_THIS = "This game"
UNREAD = Summary("A game whose summary cannot be read")


@dataclass(frozen=True)
class StepRecord:
    """One entry of a log: a command, or else a reading's step less its observation, which has a row of its own."""

    action: str
    corrections: Corrections = field(default_factory=Corrections)
    pending: tuple[str, ...] = ()
    command: AnyCommand | None = None


@dataclass(frozen=True)
class Header:
    """All that is saved of a game but its log, with the revision that it was made from."""

    id: str
    revision: int
    depth: int
    settings: Settings
    summary: Summary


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
    """The kept games, less those in the bin. Where an `owner` is given, other owners' are hidden."""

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
        """The ids of the games whose summary cannot be read, or does not say whether their result is in doubt."""
        summaries = {listing.id: listing.summary for listing in self.listings(None)}
        return [name for name, each in summaries.items() if each is UNREAD or (each.state and each.in_doubt is None)]

    def save_summary(self, game_id: str, summary: Summary) -> None:
        """Change what lists say of a game, which is no change to the game."""
        with self.database.transaction(writing=True) as db:
            db.execute("UPDATE games SET summary = ? WHERE id = ?", (pack(summary), game_id))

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
            depth, query = row[4] + onward, "SELECT record FROM steps WHERE game = ? AND depth = ?"
            this, undone = (db.execute(query, (game_id, each)).fetchone() for each in (depth, depth + 1))
            if this is None:
                raise UsageError(f"There is nothing to {'redo' if onward > 0 else 'undo'}.")
            log = _read_log(db, game_id, depth)
        game = KeptGame(game_id, row[0], row[1], row[2], unpack(row[3], Settings, _THIS), log, depth)
        return replace(game, redo=undone and unpack(undone[0], StepRecord, _THIS).action, revision=row[5])

    def revision(self, game_id: str) -> int | None:
        """Give a game's revision, or None if it is not kept or is in the bin."""
        with self.database.transaction() as db:
            row = db.execute(f"SELECT revision FROM games WHERE {_one(None)}", {"id": game_id}).fetchone()
        return int(row[0]) if row else None

    def save(self, game: KeptGame, summary: Summary, *, new: bool = False) -> KeptGame:
        """Make this the game as it stands, and give it with its new revision.

        Unless it has an entry to redo, those beyond its depth are forgotten. Raises `StaleError` if the game has been
        saved since it was loaded.
        """
        with self.database.transaction(writing=True) as db:
            if new:
                row = game.id, game.owner, game.source, game.added_at, game.revision, first_use(self.database)
                db.execute("INSERT INTO games VALUES (?, ?, ?, ?, '', '', '', 0, ?, NULL, ?)", row)
            self.save_header(Header(game.id, game.revision, game.depth, game.settings, summary))
            _write_log(db, game)
        return replace(game, revision=game.revision + 1)

    def save_header(self, header: Header) -> None:
        """Save a game whose log is unchanged. Raises `StaleError` or `NotFoundError`."""
        query = "UPDATE games SET changed_at = ?, settings = ?, summary = ?, depth = ?, revision = revision + 1"
        row = now(), pack(header.settings), pack(header.summary), header.depth, header.id, header.revision
        with self.database.transaction(writing=True) as db:
            if not db.execute(f"{query} WHERE id = ? AND revision = ? AND binned IS NULL", row).rowcount:
                self.listing(header.id, None)
                raise StaleError(_THIS)
            touch_sheet(db, header.id)


def _read_log(db: sqlite3.Connection, game_id: str, depth: int) -> tuple[Entry, ...]:
    """Read the entries up to a depth, back to the latest reading among them."""
    commands: list[Entry] = []
    query = "SELECT record, observation FROM steps WHERE game = ? AND depth <= ? ORDER BY depth DESC"
    for text, observation_id in db.execute(query, (game_id, depth)):
        if (record := unpack(text, StepRecord, _THIS)).command is None:
            query = "SELECT record FROM observations WHERE game = ? AND id = ?"
            observation = unpack(db.execute(query, (game_id, observation_id)).fetchone()[0], Observation, _THIS)
            return Step(record.action, observation, record.corrections, record.pending), *commands
        commands.insert(0, record.command)
    raise DamagedRecordError(f"{_THIS} has lost its reading, so it cannot be opened.")


def _write_log(db: sqlite3.Connection, game: KeptGame) -> None:
    """Write the entries that a game holds. Each command's row names the observation that it was given on."""
    step = replay(game.log[:1])
    for depth, entry in enumerate(game.log, game.depth + 1 - len(game.log)):
        step = step_after(step, entry)
        if isinstance(entry, Step):
            key, record = (step.observation.id, game.id), StepRecord(step.action, step.corrections, step.pending)
            if not db.execute("SELECT 1 FROM observations WHERE id = ? AND game = ?", key).fetchone():
                db.execute("INSERT INTO observations VALUES (?, ?, ?)", (*key, pack(step.observation)))
        else:
            record = StepRecord(step.action, command=entry)
        db.execute("REPLACE INTO steps VALUES (?, ?, ?, ?)", (game.id, depth, key[0], pack(record)))
    if game.redo is None:
        db.execute("DELETE FROM steps WHERE game = ? AND depth > ?", (game.id, game.depth))
    used = "SELECT observation FROM steps WHERE game = :id"
    db.execute(f"DELETE FROM observations WHERE game = :id AND id NOT IN ({used})", {"id": game.id})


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
