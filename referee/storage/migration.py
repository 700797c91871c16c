"""From version 1, where piles, journals and tokens were files, to today's database, after a backup."""

import json
import sqlite3
import zipfile
from contextlib import suppress
from pathlib import Path

from referee.errors import StorageError
from referee.files import save_over
from referee.verdict import Json

BACKUP = "backup-version-1"
_UNREADABLE = (AttributeError, KeyError, TypeError, ValueError, zipfile.BadZipFile)  # it then stays in the backup
# Advice that named a flag is now a remedy.
_CORNERS = ", or give them with --corners."
_FOLD = ", or give the fold with --fold. To ask about one mark in a close-up, point at it with --spot."


def set_aside_tables(db: sqlite3.Connection, path: Path) -> None:
    """Copy the database, and rename its tables for `take_in`."""
    try:
        save_over([db.serialize()], path.parent / BACKUP / path.name)
    except OSError as error:
        raise StorageError.of(error) from error
    for name in ("games", "steps"):
        db.execute(f"ALTER TABLE {name} RENAME TO old_{name}")


def take_in(db: sqlite3.Connection, folder: Path, *, has_tables: bool) -> None:
    """Fill today's tables from the old ones, and from the old files."""
    if has_tables:
        db.create_function("upgraded", 1, _upgraded)
        depth = "(SELECT max(depth) FROM old_steps WHERE game = id)"
        games = f"id, owner, source, added_at, changed_at, upgraded(settings), upgraded(summary), {depth}"
        db.execute(f"INSERT INTO games SELECT {games} FROM old_games")
        db.execute("INSERT INTO observations SELECT id, game, upgraded(record) FROM sights")
        db.execute("INSERT INTO steps SELECT game, depth, sight, upgraded(record) FROM old_steps")
        for name in ("old_steps", "sights", "old_games"):
            db.execute(f"DROP TABLE {name}")
    try:
        _take_in_files(db, folder)
    except OSError as error:
        raise StorageError.of(error) from error


def set_aside_files(folder: Path) -> None:
    """Move the old files to the backup. They are no longer read, so it is no harm if that fails."""
    for name in ("piles", "live"):
        with suppress(OSError):
            if (folder / name).is_dir():
                (folder / BACKUP).mkdir(exist_ok=True)
                (folder / name).rename(folder / BACKUP / name)


def _take_in_files(db: sqlite3.Connection, folder: Path) -> None:
    for path in folder.glob("piles/*.json"):
        with suppress(*_UNREADABLE):
            pile = json.loads(path.read_bytes()) | {"id": path.stem}
            db.execute("INSERT INTO piles VALUES (?, ?, ?)", (path.stem, pile["owner"], _upgraded(json.dumps(pile))))
    for path in folder.glob("live/*.zip"):
        with suppress(*_UNREADABLE), zipfile.ZipFile(path) as archive:
            record, ink, scan = map(archive.read, ("game.json", "ink.png", "sheet.jpg"))
            db.execute("INSERT INTO journals VALUES (?, ?, ?, ?)", (path.stem, _upgraded(record.decode()), ink, scan))
    for path in folder.glob("live/scoreboards.json"):
        with suppress(*_UNREADABLE):
            db.executemany("INSERT INTO scoreboards VALUES (?, ?)", json.loads(path.read_bytes())["tokens"].items())


def _upgraded(text: str) -> str:
    """A record of version 1 as one of version 2. Any other is left as it is, to say what is wrong when it is opened."""
    with suppress(*_UNREADABLE):
        if (record := json.loads(text, object_hook=_upgrade))["version"] == 1:
            return json.dumps(record | {"version": 2}, separators=(",", ":"))
    return text


def _upgrade(part: Json) -> Json:
    """Each object of a record, the innermost first. Its keys tell what it is."""
    for old, new in (("fold_mm", "fold"), ("hinge_mm", "hinge")):
        if old in part:
            part[new] = (ends := part.pop(old)) and {"start_mm": ends[0], "end_mm": ends[1]}
    if "where_mm" in part and _CORNERS in part["message"]:
        part |= {"message": part["message"].replace(_CORNERS, "."), "remedies": ["corners"]}
    if "stray_blots" in part and part["why_no_game"]:
        part["why_no_game"] = part["why_no_game"].replace(_FOLD, ".")
    if "pointers" in part:
        names = [photo["name"] for photo in part["pointers"]["closer"]]
        for view in part["reading"]["closer"]:
            view["index"] = names.index(view.pop("photo")["name"])
    if "extra_shot" in part and "names" in part:
        assumed = part.pop("assumed", None)
        part["rules_from"] = "people" if not assumed else "board" if assumed["from_board"] else "default"
    if "calls" in part and "dropped" in part:
        part["corrections"] = {key: part.pop(key) for key in ("calls", "dropped")}
    if "fouls" in part:
        part["settings"] = {key: part.pop(key) for key in ("rules", "unseen", "extra_shot", "rules_from", "names")}
    if "seats" in part:
        part["notes"] = {key: part.pop(key) for key in ("seats", "decision", "use")}
    return part
