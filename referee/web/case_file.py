"""The file that "This ruling is wrong" saves: a zip of the photo and of what people say it shows."""

import io
import json
import zipfile
from importlib.metadata import version

import numpy as np

from referee.errors import NoGameError
from referee.keeping.terms import corrections_json
from referee.web.documents import pending_list, verdict_dict
from referee.web.games import Ruled
from referee.web.store.photos import Photos
from referee.web.store.records import photo_json, pointers_json, settings_json

CASE_VERSION = 2
CASE_RECORD = "case.json"
LONGEST_NOTE = 1000  # characters; it travels in the address of a download


def case_file(ruled: Ruled, photos: Photos, note: str) -> bytes:
    """The file's bytes. It names no player and no file, since it is made to be sent to strangers."""
    game, case, sight = ruled.game, ruled.case, ruled.game.step.sight
    if case is None:
        raise NoGameError("There is no ruling on a game to report. Place the corners or the fold first.")
    settings = settings_json(game.settings)
    del settings["names"]
    verdict = verdict_dict(ruled)
    record = {
        "version": CASE_VERSION,
        "referee": version("paper-referee"),
        "note": note[:LONGEST_NOTE],
        "photo": photo_json(sight.photo),
        "px_per_mm": round(sight.reading.sheet_map.px_per_mm(np.divide(sight.reading.size_mm, 2)), 2),
        "settings": settings,
        "corrections": {**corrections_json(case.terms.corrections), **pointers_json(sight.pointers)},
        "changes": verdict["changes"],
        "pending": pending_list(ruled),
        "corrected": {
            **{key: verdict[key] for key in ("sheet", "fold", "shapes", "shots")},
            "outcome": {key: verdict["outcome"][key] for key in ("state", "winner")},
        },
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", strict_timestamps=False) as archive:
        archive.writestr(CASE_RECORD, json.dumps(record), zipfile.ZIP_DEFLATED)
        for photo in (sight.photo, *sight.pointers.closer):
            archive.write(photos.path(game.id, photo), photo.name)
    return content.getvalue()
