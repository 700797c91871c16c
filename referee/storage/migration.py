"""From earlier versions to today's database, after a backup.

Version 1 had piles, journals and tokens as files. In version 2 a pile's sheets were within its record.
Version 3 did not say what a public server took in, so all that it holds is kept for good. Each of its steps is
a whole position, which is what a log's entry for a reading is, so they stand as they are.
"""

import json
import re
import sqlite3
import zipfile
from contextlib import suppress
from pathlib import Path

from referee.common.errors import StorageError
from referee.common.files import save_over
from referee.game.wording import counted
from referee.report.verdict import Json
from referee.storage import schema
from referee.storage.notices import tell
from referee.storage.records import HOST, now

BACKUP = "backup-version-{}"
_UNREADABLE = (AttributeError, KeyError, TypeError, ValueError, zipfile.BadZipFile)  # it then stays in the backup
_SHEETS, _COMMA = re.compile(r',\s*"sheets":\s*\[\s*'), re.compile(r"\s*,?\s*")
# Advice that named a flag is now a remedy.
_CORNERS = ", or give them with --corners."
_FOLD = ", or give the fold with --fold. To ask about one mark in a close-up, point at it with --spot."


def upgrade(db: sqlite3.Connection, path: Path, version: int) -> None:
    """Bring a database up from a version, or from 0 if it is new. Raises `StorageError`."""
    try:
        if version:
            save_over([db.serialize()], path.parent / BACKUP.format(version) / path.name)
        for name in ("games", "steps") if version == 1 else ():
            db.execute(f"ALTER TABLE {name} RENAME TO old_{name}")
        if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'tickets'").fetchone():
            db.execute("ALTER TABLE tickets RENAME TO idempotency_keys")
        schema.build(db)
        if version == 1:
            _take_in_tables(db)
        if version <= 1:
            _take_in_files(db, path.parent)
    except OSError as error:
        raise StorageError.of(error) from error
    split_piles(db)
    db.execute(f"PRAGMA user_version = {schema.DATABASE_VERSION}")


def split_piles(db: sqlite3.Connection) -> None:
    """Give each sheet a row of its own. One whose game was deleted had left its pile."""
    query = """SELECT id, owner, record FROM piles WHERE instr(record, '"sheets":')"""
    for pile_id, owner, text in db.execute(query).fetchall():
        with suppress(*_UNREADABLE):
            pile = _pile_in(db, text, pile_id, owner)
            for sheet in pile.pop("sheets"):
                if sheet.get("failure") or db.execute("SELECT 1 FROM games WHERE id = ?", (sheet["id"],)).fetchone():
                    row = sheet["id"], pile_id, json.dumps({"version": pile["version"], **sheet})
                    db.execute("INSERT OR IGNORE INTO sheets (id, pile, record) VALUES (?, ?, ?)", row)
            db.execute("UPDATE piles SET record = ? WHERE id = ?", (json.dumps(pile), pile_id))


def _pile_in(db: sqlite3.Connection, text: str, pile_id: str, owner: str, version: int = 2) -> Json:
    """A pile's record. Of one that is cut short, the sheets before the cut."""
    with suppress(ValueError):
        return dict(json.loads(text), id=pile_id)
    pile: Json = {"version": version, "owner": owner, "title": "Recovered pile", "added_at": now(), "sheets": []}
    if found := _SHEETS.search(text):
        with suppress(ValueError):
            pile |= json.loads(text[: found.start()] + "}")
        with suppress(ValueError):
            while found:
                sheet, end = json.JSONDecoder().raw_decode(text, found.end())
                pile["sheets"].append(sheet)
                found = _COMMA.match(text, end)
    tell(
        db,
        f"The record of the pile “{pile['title']}” was cut short, and is kept as it was in the folder "
        f"{BACKUP.format(version)}. The pile has the {counted(len(pile['sheets']), 'sheet')} before the cut. "
        "Its other games are among the kept games.",
    )
    return pile | {"id": pile_id}


def _take_in_tables(db: sqlite3.Connection) -> None:
    db.create_function("upgraded", 1, lambda content: _upgraded((content or b"").decode(errors="replace")))
    depth = "(SELECT coalesce(max(depth), 0) FROM old_steps WHERE game = id)"
    records = "upgraded(CAST(settings AS BLOB)), upgraded(CAST(summary AS BLOB))"
    games = f"id, owner, source, added_at, changed_at, {records}, {depth}, 0, NULL, NULL"
    db.execute(f"INSERT INTO games SELECT {games} FROM old_games")
    db.execute("INSERT INTO observations SELECT id, game, upgraded(CAST(record AS BLOB)) FROM sights")
    db.execute("INSERT INTO steps SELECT game, depth, sight, upgraded(CAST(record AS BLOB)) FROM old_steps")
    for name in ("old_steps", "sights", "old_games"):
        db.execute(f"DROP TABLE {name}")


def set_aside_files(folder: Path) -> None:
    """Move the old files to the backup. They are no longer read, so it is no harm if that fails."""
    for name in ("piles", "live"):
        with suppress(OSError):
            if (folder / name).is_dir():
                (folder / BACKUP.format(1)).mkdir(exist_ok=True)
                (folder / name).rename(folder / BACKUP.format(1) / name)


def _take_in_files(db: sqlite3.Connection, folder: Path) -> None:
    for path in folder.glob("piles/*.json"):
        with suppress(*_UNREADABLE):
            pile = _pile_in(db, path.read_text("utf-8", "replace"), path.stem, HOST, version=1)
            row = path.stem, pile["owner"], _upgraded(json.dumps(pile))
            db.execute("INSERT INTO piles (id, owner, record) VALUES (?, ?, ?)", row)
    for path in folder.glob("live/*.zip"):
        with suppress(*_UNREADABLE), zipfile.ZipFile(path) as archive:
            record, ink, scan = map(archive.read, ("game.json", "ink.png", "sheet.jpg"))
            db.execute(
                "INSERT INTO journals (name, record, ink, scan) VALUES (?, ?, ?, ?)",
                (path.stem, _upgraded(record.decode()), ink, scan),
            )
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
