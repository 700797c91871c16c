"""The photos of kept games: a folder a game, written whole or not at all."""

import os
import shutil
import threading
import time
from collections import OrderedDict
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from referee.errors import RefereeError, StorageError
from referee.files import save_over
from referee.photo import Photo, load_photo
from referee.photo.stripping import stripped
from referee.storage.records import KeptPhoto, new_id

HELD_PHOTOS = 3  # decoded, at up to 110 MB each: those being read, and the one whose evidence is being looked at
ABANDONED_S = 3600  # a folder with no game that is older than this was left by a kill, and is no upload under way


class Photos:
    """Keeps photos, and holds the last few decoded. It may be used from several threads."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._held: OrderedDict[Path, Photo] = OrderedDict()
        self._lock = threading.Lock()

    def add(self, game_id: str, content: bytes) -> KeptPhoto:
        """Keep an uploaded file, stripped. Raises `UnreadableError` or `TooLargeError` if it is no usable picture."""
        photo = load_photo(content)
        clean, suffix = stripped(content, photo)
        kept = KeptPhoto(new_id() + suffix, photo.size_px)
        save_over([clean], self.path(game_id, kept))
        self._hold(self.path(game_id, kept), Photo(photo.pixels, kept.size_px, kept.name))
        return kept

    def path(self, game_id: str, kept: KeptPhoto) -> Path:
        """Where a photo's file is."""
        return self._folder / game_id / kept.name

    def load(self, game_id: str, kept: KeptPhoto) -> Photo:
        """A photo's pixels, with its kept name as its source."""
        path = self.path(game_id, kept)
        with self._lock:
            photo = self._held.get(path)
        try:
            return self._hold(path, photo or Photo(load_photo(path).pixels, kept.size_px, kept.name))
        except RefereeError as error:
            raise StorageError("This game's photo is missing from the data folder, or damaged.") from error

    def remove(self, game_id: str, names: Iterable[str]) -> None:
        """Delete some of a game's photos."""
        for name in names:
            with suppress(OSError):
                (self._folder / game_id / name).unlink()

    def remove_others(self, game_id: str, kept: KeptPhoto) -> None:
        """Delete all of a game's photos but one."""
        self.remove(game_id, [path.name for path in (self._folder / game_id).iterdir() if path.name != kept.name])

    def remove_game(self, game_id: str) -> None:
        """Delete all of a game's photos."""
        shutil.rmtree(self._folder / game_id, ignore_errors=True)

    def sweep(self, game_ids: Collection[str]) -> None:
        """Delete what a kill left behind: drafts, and the folders of games that were never saved or half deleted."""
        for path in [*self._folder.glob("*/*.part"), *self._folder.glob("[0-9a-f]" * len(new_id()))]:
            with suppress(OSError):
                if path.name not in game_ids and time.time() - path.stat().st_mtime > ABANDONED_S:
                    (shutil.rmtree if path.is_dir() else os.unlink)(path)

    def _hold(self, path: Path, photo: Photo) -> Photo:
        with self._lock:
            self._held[path] = photo
            self._held.move_to_end(path)
            while len(self._held) > HELD_PHOTOS:
                self._held.popitem(last=False)
        return photo
