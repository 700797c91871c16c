"""Everything that is kept, as one zip file that another machine takes in."""

import json
import re
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from referee.common.errors import NewerFormatError, UnreadableError
from referee.common.files import save_over
from referee.storage.copying import copy_missing
from referee.storage.database import NAME, Database
from referee.storage.expiry import make_lasting
from referee.storage.links import own_links_kept
from referee.storage.piles import touch_sheet
from referee.storage.records import now

FORMAT, ARCHIVE_VERSION, LABEL = "paper-referee-export", 1, "export.json"
NOT_AN_EXPORT = "This is not a file from referee export, or it is cut short or damaged. Export or copy it again."
_PHOTO, _PROFILE = re.compile(r"photos/[0-9a-f]+/\w+\.\w+", re.ASCII), re.compile(r"profiles/\w[\w .-]*\.json")


@dataclass(frozen=True)
class Moved:
    """How much an archive was given, or gave."""

    games: int
    piles: int
    photos: int
    profiles: int
    differing: int = 0  # games, piles and sheets that were there already in another state
    lacking: tuple[str, ...] = ()  # the games, by their sources, of which a photo was missing


def write_archive(database: Database, profiles: Path | None, owner: str | None, file: BinaryIO) -> Moved:
    """All of one owner's, or of the whole folder, with the bin. Raises `StorageError` or `OSError`."""
    folder = database.folder
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        with (copy := Database(Path(scratch))).transaction(writing=True) as db, database.transaction(writing=True):
            copied = copy_missing(database.path, db, owner, with_links=True)
            if owner is not None:  # it is going home
                make_lasting(db)
            lacking = _lacking_photos(db, folder)
            game_ids = ["*"] if owner is None else [game_id for (game_id,) in db.execute("SELECT id FROM games")]
        archive.writestr(LABEL, json.dumps({"format": FORMAT, "version": ARCHIVE_VERSION, "photo_missing": lacking}))
        archive.write(copy.path, NAME, zipfile.ZIP_DEFLATED)
        for path in (path for game_id in game_ids for path in folder.glob(f"photos/{game_id}/*")):
            if _PHOTO.fullmatch(name := path.relative_to(folder).as_posix()):
                archive.write(path, name)
        for path in profiles.glob("*.json") if profiles else ():
            archive.write(path, f"profiles/{path.name}")
        photos, saved = (sum(bool(form.fullmatch(name)) for name in archive.namelist()) for form in (_PHOTO, _PROFILE))
    return Moved(copied["games"], copied["piles"], photos, saved, lacking=lacking)


def _lacking_photos(db: sqlite3.Connection, folder: Path) -> tuple[str, ...]:
    """Name the games whose readings are of a photo that is not in the folder."""
    query = """SELECT game, coalesce(source, game), json_extract(record, '$.photo.name', '$.pointers.closer')
        FROM observations JOIN games ON games.id = game"""
    lacking = {}
    for game_id, source, photos in db.execute(query):
        name, closer = json.loads(photos)
        if not all((folder / "photos" / game_id / each).is_file() for each in (name, *(c["name"] for c in closer))):
            lacking[game_id] = source
    return tuple(lacking.values())


def take_archive(file: BinaryIO, database: Database, profiles: Path, *, replaces: bool = False) -> Moved:
    """Add what the folder lacks. What it has in another state is replaced only if asked, and after a backup.

    Raises a `RefereeError` or `OSError`.
    """
    try:
        with zipfile.ZipFile(file) as archive, tempfile.TemporaryDirectory() as scratch:
            label = json.loads(archive.read(LABEL))
            if label["format"] != FORMAT:
                raise UnreadableError(NOT_AN_EXPORT)
            if label["version"] > ARCHIVE_VERSION:
                raise NewerFormatError("This export", label["version"], ARCHIVE_VERSION)
            with archive.open(NAME) as packed, Path(scratch, NAME).open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
            with (source := Database(Path(scratch))).transaction() as db:
                offered = _states(db)
            photos = sum(_unpack(archive, _PHOTO, database.folder))  # first, so that no game lacks its photo
            saved = sum(_unpack(archive, _PROFILE, profiles.parent))
            if replaces:
                database.copy_to(database.folder / "backups" / f"before-import-{now()[:19].replace(':', '-')}.sqlite")
            with database.transaction(writing=True) as db, own_links_kept(db):
                differing = [key for key, state in _states(db).items() if offered.get(key, state) != state]
                for table, key in differing if replaces else ():
                    if table == "piles":  # its sheets stay
                        db.execute("UPDATE piles SET record = ? WHERE id = ?", (offered[table, key], key))
                    else:
                        db.execute(f"DELETE FROM {table} WHERE id = ?", (key,))
                copied = copy_missing(source.path, db, with_links=True)
                newest = "SELECT coalesce(max(revision), 0) FROM sheets WHERE pile = piles.id"
                db.execute(f"UPDATE piles SET revision = 1 + max(revision, ({newest}))")
                for _, key in differing:
                    touch_sheet(db, key)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise UnreadableError(NOT_AN_EXPORT) from error
    return Moved(copied["games"], copied["piles"], photos, saved, len(differing))


def _states(db: sqlite3.Connection) -> dict[tuple[str, str], str]:
    """What tells two copies of a game, a pile or a sheet apart, by its table and id."""
    columns = {"games": "changed_at", "piles": "record", "sheets": "record"}
    return {
        (t, key): state for t, column in columns.items() for key, state in db.execute(f"SELECT id, {column} FROM {t}")
    }


def _unpack(archive: zipfile.ZipFile, form: re.Pattern[str], folder: Path) -> Iterator[int]:
    for name in filter(form.fullmatch, archive.namelist()):
        if not (folder / name).exists():
            save_over([archive.read(name)], folder / name)
            yield 1
