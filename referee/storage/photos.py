"""The photos of kept games: a folder a game, each file written whole or not at all."""

import os
import shutil
import threading
import time
from collections import OrderedDict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from referee.common.errors import RefereeError, StorageError
from referee.common.files import DRAFTS, save_over
from referee.photo import Photo, load_photo
from referee.photo.stripping import stripped
from referee.storage.records import KeptPhoto, new_id

HELD_PHOTOS = 3  # decoded, at up to 110 MB each: those being read, and the one whose evidence is being looked at
ABANDONED_S = 3600  # a draft that is older than this was left by a kill


@dataclass(frozen=True, eq=False)
class Upload:
    """A photo that is not kept yet."""

    kept: KeptPhoto
    photo: Photo
    content: bytes  # stripped

    @classmethod
    def of(cls, content: bytes) -> Self:
        """Decode a file and strip its metadata. Raises `UnreadableError` or `TooLargeError`."""
        photo = load_photo(content)
        clean, suffix = stripped(content, photo)
        kept = KeptPhoto(new_id() + suffix, photo.size_px)
        return cls(kept, replace(photo, source=kept.name), clean)


class Photos:
    """Keeps photos, and holds the last few decoded. It may be used from several threads."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._held: OrderedDict[Path, Photo] = OrderedDict()
        self._lock = threading.Lock()
        self.stored = 0  # bytes, if they have been counted, and those that were put or removed since

    def put(self, game_id: str, upload: Upload) -> None:
        """Keep a photo. Raises `StorageError`."""
        try:
            save_over([upload.content], path := self.path(game_id, upload.kept))
        except OSError as error:
            with suppress(OSError):
                (self._folder / game_id).rmdir()
            raise StorageError.of(error) from error
        self.stored += len(upload.content)
        self._hold(path, Photo(upload.photo.pixels, upload.kept.size_px, upload.kept.name))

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

    def game_ids(self) -> list[str]:
        """The games that have a folder."""
        return [path.name for path in self._folder.glob("[0-9a-f]" * len(new_id()))]

    def holders(self, kept: KeptPhoto) -> list[str]:
        """List the games that have a copy of a photo."""
        return [path.parent.name for path in self._folder.glob(f"*/{kept.name}")]

    def files(self, game_id: str) -> list[Path]:
        """All of a game's photos, the oldest first."""
        return sorted(self._folder.glob(f"{game_id}/[!.]*.[jp][pn]g"), key=lambda path: path.stat().st_mtime_ns)

    def remove(self, game_id: str, kept: KeptPhoto) -> None:
        """Delete a picture that the referee made itself, and has made anew."""
        with suppress(OSError):
            self.path(game_id, kept).unlink()

    def remove_game(self, game_id: str) -> None:
        """Delete all of a game's photos."""
        self.stored -= self.bytes_of([game_id])
        shutil.rmtree(self._folder / game_id, ignore_errors=True)
        with self._lock:
            for path in [path for path in self._held if path.parent.name == game_id]:
                del self._held[path]

    def bytes_of(self, game_ids: Iterable[str]) -> int:
        """How much room these games' photos take."""
        total = 0
        for game_id in game_ids:
            with suppress(OSError), os.scandir(self._folder / game_id) as files:
                total += sum(file.stat().st_size for file in files)
        return total

    def sweep(self) -> None:
        """Delete the drafts that a kill left behind."""
        for path in self._folder.glob(f"*/{DRAFTS}"):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > ABANDONED_S:
                    path.unlink()

    def _hold(self, path: Path, photo: Photo) -> Photo:
        with self._lock:
            self._held[path] = photo
            self._held.move_to_end(path)
            while len(self._held) > HELD_PHOTOS:
                self._held.popitem(last=False)
        return photo
