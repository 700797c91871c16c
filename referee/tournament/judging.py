"""All that is done for one photo or page of a pile, in whichever process takes it."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import starmap

from referee.common.errors import UsageError
from referee.game.corrections import Corrections, Overrule
from referee.game.options import GameOptions
from referee.photo import load_photo
from referee.photo.backs import load_front
from referee.photo.pages import load_page
from referee.photo.reading import Hints, Reading
from referee.profile import Profile
from referee.profile.reading import UndistortedPhoto, undistorted
from referee.report.analysis import Analysis
from referee.report.data import verdict_of
from referee.report.failure import Failure
from referee.report.pile_pictures import Pictures, draw_pictures
from referee.service.ruling import rule
from referee.service.sheets import played_sheets, sheet_name
from referee.storage.records import Notes
from referee.tournament.entries import Entry, Play
from referee.tournament.inputs import PileInput, stamp_of
from referee.tournament.reading_cache import ReadingCache
from referee.tournament.seats import place_names


@dataclass(frozen=True)
class Method:
    """How every photo of a pile is judged."""

    options: GameOptions
    hints: Hints
    profile: Profile | None
    cache: ReadingCache | None = None
    wants_verdict: bool = False
    wants_pictures: bool = False


@dataclass(frozen=True)
class Job:
    """A photo, what the organiser says of it, and how to judge it."""

    source: PileInput
    notes: Notes  # if it shows one game
    sheet_notes: Mapping[int | None, Notes]  # if it shows several: by each one's index, and under None for the rest
    method: Method


@dataclass(frozen=True)
class Judged:
    """What came of one sheet."""

    source: PileInput
    entry: Entry
    verdict: str | None = None  # as JSON, which takes a tenth of the memory
    pictures: Pictures | None = None
    recalled: bool = False
    kept: bool = False  # whether the next run will recall it
    sheet: int | None = None  # its index, if its photo shows several games


def judge_source(job: Job) -> list[Judged]:
    """Rule on each played sheet of a photo, which is read unless that is remembered. A failure becomes the result."""
    source, method, recalled, kept = job.source, job.method, [], []
    if source.failure:
        return [failed(job, source.failure)]

    @cache
    def photo() -> UndistortedPhoto:
        if source.page:  # a scan has no lens to undo
            return undistorted((load_page if job.notes.use else load_front)(source.path, source.page), None)
        return undistorted(load_photo(source.path), method.profile)

    def read(hints: Hints) -> Reading:
        known = method.cache.recall(source, hints.sheet) if method.cache else None
        reading = known or photo().read_straight(hints)
        recalled.append(bool(known))
        kept.append(bool(known) or _remember(job, hints.sheet, reading))
        return photo().restore(reading) if method.profile else reading

    def judged(index: int, reading: Reading, *, is_alone: bool) -> Judged:
        notes = job.notes if is_alone else job.sheet_notes.get(index, job.sheet_notes[None])
        analysis, notes = _ruled(job, reading, replace(method.hints, sheet=index), notes)
        verdict = json.dumps(verdict_of(analysis).to_dict()) if method.wants_verdict else None
        pictures = draw_pictures(photo().photo, analysis) if method.wants_pictures else None
        entry = _entry(source, Play.of(analysis), notes)
        if is_alone:
            return Judged(source, entry, verdict, pictures)
        return Judged(source, replace(entry, label=sheet_name(entry.label, index)), verdict, pictures, sheet=index)

    try:
        readings = played_sheets(read, method.hints)
        results = [judged(index, reading, is_alone=len(readings) == 1) for index, reading in readings.items()]
    except Exception as error:
        results = [failed(job, Failure.of(error))]
    return [replace(each, recalled=all(recalled or [False]), kept=all(kept or [False])) for each in results]


def failed(job: Job, failure: Failure) -> Judged:
    """The result of a job that gave no verdict."""
    return Judged(job.source, _entry(job.source, failure, job.notes))


def _entry(source: PileInput, found: Play | Failure, notes: Notes) -> Entry:
    return Entry(source.label, found, notes, tuple(copy.label for copy in source.copies))


def _remember(job: Job, sheet: int, reading: Reading) -> bool:
    with suppress(OSError):
        # A file that was still being copied may no longer be what its digest says.
        if job.method.cache and stamp_of(job.source.path) == job.source.stamp:
            job.method.cache.keep(job.source, sheet, reading)
            return True
    return False


def _ruled(job: Job, reading: Reading, hints: Hints, notes: Notes) -> tuple[Analysis, Notes]:
    options, name = replace(job.method.options, names=place_names(reading, notes.seats)), job.source.name
    try:
        said = Corrections.of(starmap(Overrule, notes.calls.items()))
        return rule(reading, replace(options, corrections=said), hints, name), notes
    except UsageError as error:
        return rule(reading, options, hints, name), replace(notes, faults=(*notes.faults, str(error)))
