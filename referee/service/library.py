"""All that can be done with kept games. Every method blocks, so the routes call them from worker threads."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from referee.service import edits, settings
from referee.service.games import Ruled, summary_of, with_settled_names, with_settled_rules
from referee.service.rereading import PhotoReader, first_step
from referee.storage.database import Database
from referee.storage.games import GameStore
from referee.storage.photos import Photos
from referee.storage.records import KeptGame, KeptPhoto, Settings, Step, new_id, now


class Library:
    """The games in one data folder. Raises `StorageError` or `NewerFormatError` if the folder cannot be used."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.database = folder, Database(folder)
        self.games = GameStore(self.database)
        self.photos = Photos(folder / "photos")
        if game_ids := self.games.ids():  # with none, the database may have been lost, and the photos are all
            self.photos.sweep(game_ids)

    def reader(self, game_id: str, chosen: Settings) -> PhotoReader:
        """What loads and reads a game's photos."""
        return PhotoReader(partial(self.photos.load, game_id), chosen.paper_mm)

    def start(self, content: bytes, owner: str, source: str | None, chosen: Settings) -> Ruled:
        """Keep a new game, even if none is found in its photo, since people may yet point it out."""
        game_id = new_id()
        try:
            step = first_step(self.reader(game_id, chosen), self.photos.add(game_id, content))
            return self._save(KeptGame(game_id, owner, source, now(), chosen, step), new=True)
        except Exception:
            self.photos.remove_game(game_id)
            raise

    def keep(self, game_id: str, content: bytes, game_with: Callable[[KeptPhoto], KeptGame]) -> None:
        """Keep a game that was followed live, with its one picture, in place of any earlier state of it."""
        photo = self.photos.add(game_id, content)
        self._save(game_with(photo), new=game_id not in self.games.ids())
        self.photos.remove_others(game_id, photo)

    def add_photo(
        self, game: KeptGame, content: bytes, edit: Callable[[KeptGame, PhotoReader, KeptPhoto], Step]
    ) -> Ruled:
        """Take a step with a further photo."""
        photo = self.photos.add(game.id, content)
        try:
            return self._advance(game, edit(game, self.reader(game.id, game.settings), photo))
        except Exception:
            self.photos.remove(game.id, [photo.name])
            raise

    def correct(self, game: KeptGame, request: edits.Request) -> Ruled:
        """Take a step with a correction."""
        return self._advance(game, edits.correct(game, self.reader(game.id, game.settings), request))

    def undo(self, game: KeptGame) -> Ruled:
        """Go back one step."""
        return self._save(self.games.load(game.id, None, onward=-1))

    def redo(self, game: KeptGame) -> Ruled:
        """Take again the step that was last undone."""
        return self._save(self.games.load(game.id, None, onward=1))

    def change_settings(self, game: KeptGame, changes: Mapping[str, Any]) -> Ruled:
        """Rule again under other rules or names."""
        return self._save(replace(game, settings=settings.changed(game.settings, changes)))

    def delete(self, game_id: str, owner: str | None) -> None:
        """Forget a game and its photos."""
        self.games.delete(game_id, owner)
        self.photos.remove_game(game_id)

    def _advance(self, game: KeptGame, step: Step) -> Ruled:
        return self._save(replace(game, step=step, depth=game.depth + 1, redo=None))

    def _save(self, game: KeptGame, *, new: bool = False) -> Ruled:
        # Ruled first, so that a game that cannot be ruled is never kept.
        ruled = Ruled.of(with_settled_names(with_settled_rules(game)))
        self.games.save(ruled.game, summary_of(ruled), new=new)
        return ruled
