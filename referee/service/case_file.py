"""The file that "This ruling is wrong" saves: a zip of the photo and of what people say it shows."""

import io
import json
import zipfile
from importlib.metadata import version

import numpy as np

from referee.common.errors import NoGameError
from referee.service.documents import pending_list, verdict_dict
from referee.service.games import Ruled
from referee.storage.codec import as_json
from referee.storage.photos import Photos

CASE_VERSION = 2
CASE_RECORD = "case.json"
LONGEST_NOTE = 1000  # characters; it travels in the address of a download


def case_file(ruled: Ruled, photos: Photos, note: str) -> bytes:
    """The file's bytes. It names no player and no file, since it is made to be sent to strangers."""
    game, case, observation = ruled.game, ruled.case, ruled.game.step.observation
    if case is None:
        raise NoGameError("There is no ruling on a game to report. Place the corners or the fold first.")
    settings = as_json(game.settings)
    del settings["names"]
    verdict = verdict_dict(ruled)
    record = {
        "version": CASE_VERSION,
        "referee": version("paper-referee"),
        "note": note[:LONGEST_NOTE],
        "photo": as_json(observation.photo),
        "px_per_mm": round(observation.reading.sheet_map.px_per_mm(np.divide(observation.reading.size_mm, 2)), 2),
        "settings": settings,
        "corrections": {**as_json(case.terms.corrections), **as_json(observation.pointers)},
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
        for photo in (observation.photo, *observation.pointers.closer):
            archive.write(photos.path(game.id, photo), photo.name)
    return content.getvalue()
