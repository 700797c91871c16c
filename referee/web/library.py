"""All that can be done with kept games. Every method blocks, so the routes call them from worker threads."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from referee.errors import StorageError
from referee.web import edits, settings
from referee.web.documents import summary_dict
from referee.web.games import Game, KeptPhoto, Ruled, Settings, Step, new_id, with_settled_names, with_settled_rules
from referee.web.looking import Reader, first_look
from referee.web.store.database import Database, now
from referee.web.store.photos import Photos


class Library:
    """The games in one data folder. Raises `StorageError` or `NewerFormatError` if the folder cannot be used."""

    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"The data folder {folder} cannot be made ({error.strerror}).") from error
        self.folder = folder
        self.database = Database(folder / "games.sqlite")
        self.photos = Photos(folder / "photos")
        if game_ids := self.database.ids():  # with none, the database may have been lost, and the photos are all
            self.photos.sweep(game_ids)

    def reader(self, game_id: str, chosen: Settings) -> Reader:
        """What loads and reads a game's photos."""
        return Reader(partial(self.photos.load, game_id), chosen.paper_mm)

    def start(self, content: bytes, owner: str, source: str | None, chosen: Settings) -> Ruled:
        """Keep a new game, even if none is found in its photo, since people may yet point it out."""
        game_id = new_id()
        try:
            step = first_look(self.reader(game_id, chosen), self.photos.add(game_id, content))
            return self._save(Game(game_id, owner, source, now(), chosen, step), new=True)
        except Exception:
            self.photos.remove_game(game_id)
            raise

    def keep(self, game_id: str, content: bytes, game_with: Callable[[KeptPhoto], Game]) -> None:
        """Keep a game that was followed live, with its one picture, in place of any earlier state of it."""
        photo = self.photos.add(game_id, content)
        self._save(game_with(photo), new=game_id not in self.database.ids())
        self.photos.remove_others(game_id, photo)

    def add_photo(self, game: Game, content: bytes, edit: Callable[[Game, Reader, KeptPhoto], Step]) -> Ruled:
        """Take a step with a further photo."""
        photo = self.photos.add(game.id, content)
        try:
            return self._advance(game, edit(game, self.reader(game.id, game.settings), photo))
        except Exception:
            self.photos.remove(game.id, [photo.name])
            raise

    def correct(self, game: Game, request: edits.Request) -> Ruled:
        """Take a step with a correction."""
        return self._advance(game, edits.correct(game, self.reader(game.id, game.settings), request))

    def undo(self, game: Game) -> Ruled:
        """Go back one step."""
        before = self._save(self.database.game(game.id, None, back=1))
        self.photos.remove(game.id, game.step.sight.photos - before.game.step.sight.photos)
        return before

    def change_settings(self, game: Game, changes: Mapping[str, Any]) -> Ruled:
        """Rule again under other rules or names."""
        return self._save(replace(game, settings=settings.changed(game.settings, changes)))

    def delete(self, game_id: str, owner: str | None) -> None:
        """Forget a game and its photos."""
        self.database.delete(game_id, owner)
        self.photos.remove_game(game_id)

    def _advance(self, game: Game, step: Step) -> Ruled:
        return self._save(replace(game, step=step, depth=game.depth + 1))

    def _save(self, game: Game, *, new: bool = False) -> Ruled:
        # Ruled first, so that a game that cannot be ruled is never kept.
        ruled = Ruled.of(with_settled_names(with_settled_rules(game)))
        self.database.save(ruled.game, summary_dict(ruled), new=new)
        return ruled
