"""Readings remembered between runs, a file each, so that no photo is looked at twice."""

import gzip
import hashlib
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
import numpy as np
import shapely

from referee.common.errors import RefereeError
from referee.common.files import DRAFTS, save_over
from referee.photo.reading import Hints, Reading
from referee.profile import Profile
from referee.storage.codec import pack, unpack
from referee.tournament.inputs import PileInput

PACKAGE = Path(__file__).parents[1]
# Every other part is taken to bear on a reading, so that a new one cannot be forgotten.
NO_PART_IN_READING = ("api", "cli", "live", "play", "report", "service", "tournament", "web")
KEPT_S = 90 * 86400  # after its last use; a term's piles are scored again within the term
SUFFIX = ".reading.gz"


def reader_digest(package: Path = PACKAGE) -> str:
    """A digest of the code, the models and the libraries that turn a photo into a reading."""
    digest = hashlib.sha256(f"{cv2.__version__} {np.__version__} {shapely.__version__}".encode())
    for part in sorted(part for part in package.iterdir() if part.name not in NO_PART_IN_READING):
        for path in sorted(part.rglob("*")) if part.is_dir() else [part]:
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(path.relative_to(package).as_posix().encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()


@dataclass(frozen=True)
class ReadingCache:
    """The readings in a folder that were made by this reader, with these hints and through this lens."""

    folder: Path
    reader: str

    @classmethod
    def at(cls, folder: Path, hints: Hints, profile: Profile | None) -> Self:
        """Open a folder, and clear it of what has long gone unused. Raises `OSError`."""
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for path in (*folder.glob(f"*{SUFFIX}"), *folder.glob(DRAFTS)):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > KEPT_S:
                    path.unlink()
        return cls(folder, f"{reader_digest()} {hints.paper_mm} {hints.shapes_each} {profile and profile.distortion}")

    def recall(self, source: PileInput, sheet: int) -> Reading | None:
        """The reading of a file with these bytes, unless there is none or it is damaged."""
        path = self._path(source, sheet)
        try:
            reading = unpack(gzip.decompress(path.read_bytes()), Reading, "A reading")
        except (OSError, EOFError, zlib.error, RefereeError):
            return None
        with suppress(OSError):
            path.touch()
        return reading

    def keep(self, source: PileInput, sheet: int, reading: Reading) -> None:
        """Remember a reading. Raises `OSError`."""
        save_over([gzip.compress(pack(reading).encode(), 1)], self._path(source, sheet))

    def _path(self, source: PileInput, sheet: int) -> Path:
        key = hashlib.sha256(f"{self.reader} {source.digest} {source.page} {sheet}".encode()).hexdigest()
        return self.folder / f"{key[:40]}{SUFFIX}"
