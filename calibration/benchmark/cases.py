"""Files saved by "This ruling is wrong", as cases: each photo is judged unaided, and held against its correction."""

import json
import math
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2

from calibration.benchmark.tables import share, table
from calibration.marking import SAME_DOT_MM, mark_game
from calibration.trials import verdict_or_none
from referee import RefereeError, TooLargeError, UnreadableError
from referee.common.errors import NewerFormatError
from referee.common.printable import printable
from referee.photo import load_photo
from referee.service.reporting import CASE_RECORD, CASE_VERSION
from referee.web.bodies import MOST_PHOTO_BYTES

CALLED_MM = 100.0  # the margin given to a shot that people called, so that no doubt excuses another ruling


@dataclass(frozen=True)
class ReportedCase:
    """A photo, and what people say it shows, in the terms of the renderer's truth."""

    photo: bytes
    size_px: tuple[int, int]  # which the points refer to; a huge photo that was no JPEG is kept smaller
    options: dict[str, Any]
    truth: dict[str, Any]
    pending_px: list[list[float]]
    px_per_mm: float
    corrected: bool
    note: str


def read_case(path: Path) -> ReportedCase:
    """Read one file. Raises a `RefereeError` if it is not one, or is of a newer format."""
    try:
        with zipfile.ZipFile(path) as archive:
            if any(entry.file_size > 2 * MOST_PHOTO_BYTES for entry in archive.infolist()):
                raise TooLargeError("This file holds more than a photo and its correction.")
            record = json.loads(archive.read(CASE_RECORD))
            if record["version"] > CASE_VERSION:
                raise NewerFormatError("This case", record["version"], CASE_VERSION)
            settings = record["settings"]
            return ReportedCase(
                photo=archive.read(record["photo"]["name"]),
                size_px=tuple(record["photo"]["size_px"]),
                options={key: settings[key] for key in ("rules", "unseen", "extra_shot")}
                | {"paper": settings["paper_mm"], "touch": settings.get("touch", False)},
                truth=_truth(record),
                pending_px=[dot["dot_px"] for dot in record["pending"]],
                px_per_mm=record["px_per_mm"],
                corrected=bool(record["changes"]),
                note=record["note"],
            )
    except (OSError, zipfile.BadZipFile, KeyError, TypeError, ValueError) as error:
        raise UnreadableError('This is not a whole file from "This ruling is wrong".') from error


def _truth(record: dict[str, Any]) -> dict[str, Any]:
    corrected, called = record["corrected"], record["corrections"]["calls"]
    shots = [
        shot
        | {"px_per_mm": record["px_per_mm"], "nearest": shot["target"] or shot["nearest"]}
        | {"margin_mm": CALLED_MM if shot["id"] in called or shot["margin_mm"] is None else shot["margin_mm"]}
        | {"mark_px": shot["mark_px"] or shot["dot_px"]}
        for shot in corrected["shots"]
    ]
    return {**corrected, "fold_px": corrected["fold"]["line_px"], "shots": shots, "pens": {"A": "", "B": ""}}


def faults_of(case: ReportedCase) -> list[str]:
    """Where the referee, with no help, still differs from the corrected game."""
    photo: Any = case.photo
    if (loaded := load_photo(photo)).size_px != case.size_px:
        photo = cv2.resize(loaded.pixels, case.size_px)[..., ::-1]
    verdict = verdict_or_none(photo, **case.options)
    if verdict and case.pending_px:  # a lone photo takes every dot to have been fired, and these were not
        reach = SAME_DOT_MM * case.px_per_mm
        waiting = [s.id for s in verdict.shots if any(math.dist(s.dot_px, dot) < reach for dot in case.pending_px)]
        verdict = verdict_or_none(photo, **case.options, drop=waiting)
    return mark_game(case.truth, verdict).faults


def measure_cases(paths: Iterable[Path]) -> None:
    """Judge each file, and each zip in each folder."""
    rows, right = [], []
    for path in (file for given in paths for file in (sorted(given.glob("*.zip")) if given.is_dir() else [given])):
        try:
            case = read_case(path)
            faults = faults_of(case)
        except RefereeError as error:
            rows.append((path.name, f"not read: {error}", ""))
            continue
        right += [not faults] * case.corrected
        result = ", ".join(faults) or "right" if case.corrected else "no correction was made; see the note"
        rows.append((path.name, result, printable(case.note)))
    table(["Reported ruling", "Judged again with no help", "Note"], [*rows, ("All corrected", share(right), "")])
