"""Judging a reported ruling's photo again with no help, and holding that against what people said it shows."""

import json
import math
import operator
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import shapely

from referee import vision
from referee.common.errors import NewerFormatError, NoGameError, TooLargeError, UnreadableError
from referee.game.aligning import SAME_BLOT_MM
from referee.game.board import PLAYERS
from referee.game.options import GameOptions
from referee.photo import load_photo
from referee.photo.load import open_file
from referee.report.data import verdict_of
from referee.report.verdict import Json
from referee.service.arguments import make_hints, make_options
from referee.service.reporting import CASE_RECORD, CASE_VERSION
from referee.service.ruling import rule

MOST_BYTES = 200_000_000  # of a file within the zip; the largest photo that a server takes is smaller


@dataclass(frozen=True)
class Retest:
    """How the referee does on one reported ruling."""

    faults: Counter[str]  # the ways in which it differs from the corrected game
    is_corrected: bool  # if not, the report has only its note to say what was wrong
    note: str


def retest(path: Path) -> Retest:
    """Judge one file from "This ruling is wrong". Raises a `RefereeError`."""
    try:
        with open_file(path) as file, zipfile.ZipFile(file) as archive:
            if any(entry.file_size > MOST_BYTES for entry in archive.infolist()):
                raise TooLargeError("This file holds more than a photo and its correction.")
            if (record := json.loads(archive.read(CASE_RECORD)))["version"] > CASE_VERSION:
                raise NewerFormatError("This reported ruling", record["version"], CASE_VERSION)
            faults = _faults(record, archive.read(record["photo"]["name"]))
            return Retest(Counter(faults), bool(record["changes"]), str(record["note"]))
    except (zipfile.BadZipFile, KeyError, TypeError, ValueError) as error:
        raise UnreadableError('This is not a whole file from "This ruling is wrong".') from error


def _faults(record: Json, content: bytes) -> Iterator[str]:
    settings, truth, reach_px = record["settings"], record["corrected"], SAME_BLOT_MM * record["px_per_mm"]
    house_rules = settings["unseen"], settings["extra_shot"]
    options = make_options(settings["rules"], None, *house_rules, touch=settings.get("touch", False))
    photo = replace(load_photo(content), size_px=tuple(record["photo"]["size_px"]))  # a huge one was saved smaller
    reading = vision.read(photo, make_hints(settings["paper_mm"]))

    def is_near(point_px: list[float], others: list[Json]) -> list[Json]:
        return [other for other in others if math.dist(point_px, other["dot_px"]) < reach_px]

    to_px = reading.sheet_map.to_px
    fired = tuple(s for s in reading.shots if not is_near(to_px(s.dot.centre_mm).tolist(), record["pending"]))
    try:
        verdict = verdict_of(rule(replace(reading, shots=fired), GameOptions(options.agreement.all_fired))).to_dict()
    except NoGameError:
        yield "lost game"
        return
    found, drawn = ([shapely.Polygon(s["outline_px"]).buffer(0) for s in each["shapes"]] for each in (verdict, truth))
    for fault, own, others in (("lost shape", drawn, found), ("false shape", found, drawn)):
        yield from (fault for one in own if not any((one & o).area > (one | o).area / 2 for o in others))
    for shot in truth["shots"]:
        if not (same := is_near(shot["dot_px"], verdict["shots"])):
            yield "lost shot"
        elif all(other["ruling"] != shot["ruling"] for other in same):
            yield "wrong ruling"
    yield from ("false shot" for shot in verdict["shots"] if not is_near(shot["dot_px"], truth["shots"]))
    if _result(verdict) != _result(truth) and not record["corrections"].get("finished"):
        yield "wrong result"


def _result(verdict: Json) -> tuple[str, bool | None]:
    """Give the state, and whether the winner has the upper or left half, since a kept game's A may have been turned."""
    state, winner = verdict["outcome"]["state"], verdict["outcome"]["winner"]
    (x0, y0), (x1, y1) = verdict["fold"]["line_px"]
    axis = int(abs(x1 - x0) >= abs(y1 - y0))
    halves = ([s["outline_px"][0][axis] for s in verdict["shapes"] if s["owner"] == player] for player in PLAYERS)
    return state, winner and (winner == "A") == operator.lt(*map(fmean, halves))
