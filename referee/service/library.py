"""All that can be done with kept games. Every method blocks, so the routes call them from worker threads."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from referee.common.errors import NotFoundError, RefereeError, StorageError, UsageError
from referee.photo import Photo
from referee.service import edits, settings
from referee.service.games import RuledGame, summary_of, with_settled_names, with_settled_rules
from referee.service.processes import Isolated, in_place
from referee.service.rereading import PhotoReader
from referee.service.trimming import Unkept, taken, trimmed
from referee.storage import preconditions
from referee.storage.backups import back_up
from referee.storage.bin import Bin
from referee.storage.erasing import erase_expired, erase_owner
from referee.storage.expiry import renew_on_opening
from referee.storage.games import GameStore, Header
from referee.storage.log import KeptGame, Step
from referee.storage.photos import Photos, Upload
from referee.storage.piles import PileStore
from referee.storage.preconditions import UNCONDITIONAL, Preconditions
from referee.storage.records import KeptPhoto, Observation, Settings, new_id, now
from referee.storage.repair import open_database

FIRST_PHOTO = "the first photo"
PhotoUse: TypeAlias = Callable[[KeptGame, PhotoReader, KeptPhoto], Step]


class Library:
    """The games in one data folder. Raises `StorageError` or `NewerFormatError` if the folder cannot be used."""

    def __init__(self, folder: Path, life: timedelta | None = None) -> None:
        """With a `life` it is a public server's: it keeps no room, lets what it takes in expire, and trusts no file."""
        self.life, self._unkept = life, Unkept()
        self.decoding = Isolated() if life else in_place
        self.folder, self.photos = folder, Photos(folder / "photos")
        self.database = open_database(folder, self.photos, life)
        self.games, self.bin = GameStore(self.database), Bin(self.database, self.photos)
        for game_id in self.games.without_summary():
            with suppress(RefereeError):
                self.games.save_summary(game_id, summary_of(RuledGame.of(self.games.load(game_id, None))))

    def tend(self) -> None:
        """The chores, which are done at the start, now and then, and at the end."""
        self.database.hold_reserve()
        self.photos.sweep()
        with suppress(StorageError), self.database.transaction(writing=True) as db:
            preconditions.forget_old(db)
        if self.life:
            self._unkept.forget_old()
            with suppress(StorageError):  # a backup that was left has its notice, and the rest is tried again
                erase_expired(self.database, self.photos, self.life)
            self.photos.stored = self.photos.bytes_of(self.photos.game_ids())
        back_up(self.database)

    def open(self, game_id: str, owner: str | None) -> RuledGame:
        """Rule on a game that someone has opened, which is a use of it. Raises `NotFoundError`."""
        game = self.games.load(game_id, owner)
        renew_on_opening(self.database, game_id)
        return RuledGame.of(game)

    def take(self, content: bytes) -> Upload:
        """Decode a photo. Raises `UnreadableError` or `TooLargeError`."""
        return self.decoding(partial(taken if self.life else Upload.of, content))

    def to_keep(self, upload: Upload, observation: Observation) -> Upload:
        """What is stored of a photo that has been read."""
        if not self.life:
            return upload
        if not (observation.has_game or observation.spot):
            self._unkept.hold(upload)
        return trimmed(upload, observation)

    def _as_stored(self, step: Step) -> Step:
        """A trimmed photo shows one sheet, whichever of several that was."""
        seen = step.observation
        if self.life and seen.pointers.sheet:
            return replace(step, observation=replace(seen, pointers=replace(seen.pointers, sheet=0)))
        return step

    def reader(self, game_id: str, chosen: Settings, upload: Upload | None = None) -> PhotoReader:
        """What loads and reads a game's photos, and one that is not kept yet."""

        def load(kept: KeptPhoto) -> Photo:
            held = upload if upload and kept == upload.kept else self._unkept.get(kept)
            return held.photo if held else self.photos.load(game_id, kept)

        return PhotoReader(load, chosen.paper_mm)

    def start(
        self,
        content: bytes,
        owner: str,
        source: str | None,
        chosen: Settings,
        conditions: Preconditions = UNCONDITIONAL,
    ) -> RuledGame:
        """Keep a game for each played sheet of a photo, and give the first.

        A photo that shows no game is kept too, since people may yet point it out.
        """
        game_id = conditions.new_id()
        if not self.games.has(game_id):
            games = self.read(game_id, upload := self.take(content), owner, source, chosen)
            seen = self.reader(game_id, chosen, upload).as_close_up(games[0].step.observation)
            games[0] = games[0].at(replace(games[0].step, observation=seen))
            uploads = [self.to_keep(upload, game.step.observation) for game in games]
            with self.database.transaction(writing=True):
                if not self.games.has(game_id):
                    first, *_ = map(self.add, games, uploads)
                    return first
        return RuledGame.of(self.games.load(game_id, owner))

    def read(self, game_id: str, upload: Upload, owner: str, source: str | None, chosen: Settings) -> list[KeptGame]:
        """Read the games in a photo, without keeping them. The first has the given id."""
        seen = self.reader(game_id, chosen, upload).played(upload.kept)
        ids = (game_id, *(new_id() for _ in seen[1:]))
        steps = (Step(FIRST_PHOTO, replace(each, neighbours=ids if seen[1:] else ())) for each in seen)
        return [KeptGame(own, owner, source, now(), chosen, (step,)) for own, step in zip(ids, steps, strict=True)]

    def add(self, game: KeptGame, upload: Upload) -> RuledGame:
        """Keep a new game. Its photo is saved within the transaction, so that nobody finds it unclaimed meanwhile."""
        with self.database.transaction(writing=True):
            ruled = self.save(game.at(self._as_stored(game.step)), new=True)
            self.photos.put(game.id, upload)
        return ruled

    def change(
        self, game_id: str, owner: str | None, conditions: Preconditions, edit: Callable[[KeptGame], KeptGame]
    ) -> RuledGame:
        """Make an edit once, however often it is sent. Raises `StaleError` if the game has changed unseen."""
        with self.database.transaction() as db:
            game = self.games.load(game_id, owner)
            is_made = conditions.is_used(db)
        if not is_made:
            conditions.require_seen(game.revision, "This game")
            game = edit(game)
            with self.database.transaction(writing=True) as db:
                if conditions.use(db):
                    return self.save(game)
        return RuledGame.of(self.games.load(game_id, owner))

    def with_photo(self, game: KeptGame, content: bytes, use: PhotoUse) -> KeptGame:
        """The game after a step with a further photo."""
        upload = self.take(content)
        step = use(game, self.reader(game.id, game.settings, upload), upload.kept)
        self.photos.put(game.id, self.to_keep(upload, step.observation))
        return game.after(self._as_stored(step))

    def corrected(self, game: KeptGame, correction: edits.Correction) -> KeptGame:
        """The game after a correction."""
        game = game.after(edits.entry_for(game, self.reader(game.id, game.settings), correction))
        seen = game.step.observation
        if (seen.has_game or seen.spot) and (held := self._unkept.get(seen.photo)):
            self.photos.put(game.id, trimmed(held, seen))
            if seen.has_game:
                self._unkept.forget({seen.photo.name})
        return game

    def undone(self, game: KeptGame) -> KeptGame:
        """The game with its log one entry shorter. Raises `UsageError`."""
        if game.depth and not game.can_undo:
            raise UsageError("Shots that were seen at the table cannot be undone together. Drop the one that is wrong.")
        return replace(self.games.load(game.id, None, onward=-1), revision=game.revision)

    def redone(self, game: KeptGame) -> KeptGame:
        """The game with the entry that was last undone."""
        return replace(self.games.load(game.id, None, onward=1), revision=game.revision)

    def delete(self, game_id: str, owner: str | None) -> None:
        """Move a game to the bin. Raises `NotFoundError`."""
        entry = self.games.listing(game_id, owner)
        title = ", ".join(filter(None, (entry.summary.headline, " v ".join(entry.summary.players), entry.source)))
        self.bin.take(game_id, entry.owner, title)

    def erase(self, owner: str) -> None:
        """All that is one visitor's, for good."""
        self._unkept.forget({path.name for game_id in self.games.ids(owner) for path in self.photos.files(game_id)})
        erase_owner(self.database, self.photos, owner)

    def restore(self, thing_id: str, owner: str | None) -> None:
        """Take something out of the bin. A pile's game gets any rules that the pile was given meanwhile."""
        with self.database.transaction(writing=True):
            held = PileStore(self.database).holding(thing_id)
            self.bin.restore(thing_id, owner)
            if held and held[1] < held[0].changed_in:
                with suppress(NotFoundError):
                    self.save(with_settings(self.games.load(thing_id, None), held[0].settings))

    def save(self, game: KeptGame, *, new: bool = False) -> RuledGame:
        """Rule on a game and then save it, so that one that cannot be ruled is never kept. Raises `StaleError`."""
        ruled = _settled(game)
        return replace(ruled, game=self.games.save(ruled.game, summary_of(ruled), new=new))


def _settled(game: KeptGame) -> RuledGame:
    ruled = RuledGame.of(game := with_settled_names(with_settled_rules(game)))
    applied = ruled.analysis.options.agreement.rules.name if ruled.analysis else game.settings.rules
    return replace(ruled, game=replace(game, settings=replace(game.settings, rules=applied)))


def header_of(game: KeptGame) -> Header:
    """Rule on a game whose settings alone have changed, and give what there is to save."""
    ruled = _settled(game)
    return Header(game.id, game.revision, game.depth, ruled.game.settings, summary_of(ruled))


def with_settings(game: KeptGame, changes: Mapping[str, Any]) -> KeptGame:
    """The game under other rules or names."""
    return replace(game, settings=settings.changed(game.settings, changes))
