"""The file that "This ruling is wrong" saves: a zip of the sheet's picture and of what people say it shows."""

import io
import json
import zipfile
from collections.abc import Callable
from dataclasses import replace
from importlib.metadata import version
from pathlib import PurePosixPath

import numpy as np

from referee.common.errors import NoGameError
from referee.photo import Photo
from referee.service.documents import verdict_dict
from referee.service.games import RuledGame
from referee.service.trimming import trimmed
from referee.storage.codec import as_json
from referee.storage.photos import Upload
from referee.storage.records import KeptPhoto

CASE_VERSION = 2
CASE_RECORD = "case.json"
LONGEST_NOTE = 1000  # characters; it travels in the address of a download


def report_file(ruled: RuledGame, load: Callable[[KeptPhoto], Photo], note: str) -> bytes:
    """Give the file's bytes. It is for strangers, so it has no typed name, no file's name, and nothing of the room."""
    game, analysis, observation = ruled.game, ruled.analysis, ruled.game.step.observation
    if analysis is None:
        raise NoGameError("There is no ruling on a game to report. Place the corners or the fold first.")
    settings = as_json(game.settings)
    del settings["names"]
    verdict = verdict_dict(ruled)
    pointers = replace(observation.pointers, closer=tuple(map(_renamed, observation.pointers.closer)))
    record = {
        "version": CASE_VERSION,
        "referee": version("paper-referee"),
        "note": note[:LONGEST_NOTE],
        "photo": as_json(_renamed(observation.photo)),
        "px_per_mm": round(observation.reading.sheet_map.px_per_mm(np.divide(observation.reading.size_mm, 2)), 2),
        "settings": settings,
        "corrections": {**as_json(analysis.options.corrections), **as_json(pointers)},
        "changes": verdict["changes"],
        "pending": verdict["pending"],
        "corrected": {
            **{key: verdict[key] for key in ("sheet", "fold", "shapes", "shots")},
            "outcome": {key: verdict["outcome"][key] for key in ("state", "winner")},
        },
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", strict_timestamps=False) as archive:
        archive.writestr(CASE_RECORD, json.dumps(record), zipfile.ZIP_DEFLATED)
        for photo in (observation.photo, *observation.pointers.closer):
            archive.writestr(_renamed(photo).name, trimmed(Upload(photo, load(photo), b""), observation).content)
    return content.getvalue()


def _renamed(photo: KeptPhoto) -> KeptPhoto:
    return replace(photo, name=str(PurePosixPath(photo.name).with_suffix(".jpg")))
