"""The game on one table, on disk. It is one zip file, so a kill leaves it as it was or as it became."""

import io
import json
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from referee.errors import NewerFormatError, StorageError
from referee.keeping.disk import write_whole
from referee.keeping.readings import Json, blot_from, blot_json, reading_from, reading_json, shape_from, shape_json
from referee.keeping.terms import agreement_from, agreement_json, corrections_from, corrections_json
from referee.live.finding import Anchor
from referee.live.game import Foul, LiveGame, Waiting
from referee.live.paper import Flat, PaperColour
from referee.live.pose import Pose
from referee.live.scan import Scan
from referee.live.sheet import Sheet
from referee.live.steps import State
from referee.report.case import Terms

JOURNAL_VERSION = 2
RECORD, INK, SCAN = "game.json", "ink.png", "sheet.jpg"
DAMAGED = "The saved game in {} is damaged, so it was set aside. The referee joins the game from the sheet."


@dataclass(frozen=True)
class Saved:
    """What a journal held."""

    state: State
    events: list[Json]


class Journal:
    """One file, which is made when there is first a game to hold."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def write(self, state: State, events: Sequence[Json]) -> None:
        """Replace what it holds. Raises `StorageError`."""
        sheet, content = state.sheet, io.BytesIO()
        record = {"version": JOURNAL_VERSION, "game": _game_json(state.game), "events": list(events)}
        record |= {"sheet": _sheet_json(sheet), "scan_px_per_mm": state.scan.px_per_mm}
        # The anchor above the firm ink. The fourth colour has two bits: the paper was seen, and was drawn on in play.
        ink = np.vstack(
            [np.dstack([flat.dark, flat.shown + 2 * sheet.drawn]) for flat in (sheet.anchor.flat, sheet.firm)]
        )
        with zipfile.ZipFile(content, "w", strict_timestamps=False) as archive:
            archive.writestr(RECORD, json.dumps(record, separators=(",", ":")))
            archive.writestr(INK, cv2.imencode(".png", ink)[1].tobytes())
            archive.writestr(SCAN, state.scan.jpeg)
        try:
            write_whole(self.path, content.getvalue())
        except OSError as error:
            raise StorageError.of(error) from error

    def read(self) -> Saved | None:
        """What it holds, if anything. Raises `NewerFormatError`, or `StorageError` after it sets a bad file aside."""
        try:
            with zipfile.ZipFile(self.path) as archive:
                record = json.loads(archive.read(RECORD))
                if record["version"] > JOURNAL_VERSION:
                    raise NewerFormatError(f"The live game in {self.path}", record["version"], JOURNAL_VERSION)
                game, jpeg = _game_from(record["game"]), archive.read(SCAN)
                sheet = _sheet_from(record["sheet"], archive.read(INK), game)
                return Saved(State(game, sheet, Scan(record["scan_px_per_mm"], lambda: jpeg)), record["events"])
        except FileNotFoundError:
            return None
        except OSError as error:
            raise StorageError.of(error) from error
        except (zipfile.BadZipFile, KeyError, TypeError, ValueError, cv2.error) as error:
            self.path.replace(self.path.with_suffix(".damaged"))
            raise StorageError(DAMAGED.format(self.path)) from error

    def clear(self) -> None:
        """Forget the game."""
        self.path.unlink(missing_ok=True)


def _game_json(game: LiveGame) -> Json:
    terms = game.terms
    return {
        "id": game.id,
        "reading": reading_json(game.reading),
        **agreement_json(terms.agreement),
        "names": dict(terms.names),
        **corrections_json(terms.corrections),
        "joined": game.joined,
        "waiting": [
            {"by": w.by, "dot": blot_json(w.dot), "folded": w.folded, "old": w.old, "withdrawn": w.withdrawn}
            for w in game.waiting
        ],
        "fouls": [
            {
                "code": foul.code,
                "by": foul.by,
                "dot": foul.dot and blot_json(foul.dot),
                "shape": foul.shape and shape_json(foul.shape),
                "decided": foul.decided,
            }
            for foul in game.fouls
        ],
        "first": game.first,
        "ended": game.ended,
        "shapes_each": game.shapes_each,
    }


def _game_from(data: Json) -> LiveGame:
    return LiveGame(
        id=data["id"],
        reading=reading_from(data["reading"]),
        terms=Terms(agreement_from(data), data["names"], corrections_from(data)),
        joined=data["joined"],
        waiting=tuple(
            Waiting(w["by"], blot_from(w["dot"]), w["folded"], w["old"], w["withdrawn"]) for w in data["waiting"]
        ),
        fouls=tuple(
            Foul(
                f["code"],
                f["by"],
                f["dot"] and blot_from(f["dot"]),
                f["shape"] and shape_from(f["shape"]),
                f["decided"],
            )
            for f in data["fouls"]
        ),
        first=data["first"],
        ended=data["ended"],
        shapes_each=data.get("shapes_each"),
    )


def _sheet_json(sheet: Sheet) -> Json:
    colour = sheet.colour
    return {
        "px_per_mm": sheet.anchor.flat.px_per_mm,
        "warmth": list(colour.warmth),
        "tint": colour.tint,
        "dimmest": colour.dimmest,
        "grainiest": colour.grainiest,
        "spoilt": sorted(sheet.spoilt),
    }


def _sheet_from(data: Json, png: bytes, game: LiveGame) -> Sheet:
    inks = np.vsplit(np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED)), 2)
    flat, firm = (Flat(ink[..., :3].copy(), ink[..., 3] & 1, data["px_per_mm"]) for ink in inks)
    reading = game.reading
    anchor = Anchor(flat, reading.board().fold, reading.size_mm, reading.shapes)
    colour = PaperColour(tuple(data["warmth"]), data["tint"], data["dimmest"], data["grainiest"])
    pose = Pose.of(reading.sheet_map.to_px, reading.size_mm)
    return Sheet(anchor, colour, pose, flat, firm, inks[0][..., 3] >> 1, spoilt=frozenset(data["spoilt"]))
