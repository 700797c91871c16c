"""All that is done for one photo or page of a pile, in whichever process takes it."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from referee.common.errors import UsageError
from referee.game.corrections import Corrections
from referee.game.terms import Terms
from referee.photo import load_photo
from referee.photo.backs import load_front
from referee.photo.pages import load_page
from referee.photo.reading import Hints, Reading
from referee.profile import Profile
from referee.profile.reading import UndistortedPhoto, undistorted
from referee.report.case import Case
from referee.report.data import verdict_of
from referee.report.failure import Failure
from referee.report.pile_pictures import Pictures, draw_pictures
from referee.service.ruling import rule
from referee.storage.records import Notes
from referee.tournament.entries import Entry, Play
from referee.tournament.inputs import PileInput, stamp_of
from referee.tournament.reading_cache import ReadingCache
from referee.tournament.seats import place_names


@dataclass(frozen=True)
class Method:
    """How every photo of a pile is judged."""

    terms: Terms
    hints: Hints
    profile: Profile | None
    cache: ReadingCache | None = None
    wants_verdict: bool = False
    wants_pictures: bool = False


@dataclass(frozen=True)
class Job:
    """A photo, what the organiser says of it, and how to judge it."""

    source: PileInput
    notes: Notes
    method: Method


@dataclass(frozen=True)
class Judged:
    """What came of a job."""

    entry: Entry
    verdict: str | None = None  # as JSON, which takes a tenth of the memory
    pictures: Pictures | None = None
    recalled: bool = False
    kept: bool = False  # whether the next run will recall it


def judge_source(job: Job) -> Judged:
    """Read a photo unless its reading is remembered, and rule on it. Any failure becomes part of the result."""
    source, recalled, kept = job.source, False, False
    if source.failure:
        return failed(job, source.failure)

    @cache
    def photo() -> UndistortedPhoto:
        if source.page:  # a scan has no lens to undo
            return undistorted((load_page if job.notes.use else load_front)(source.path, source.page), None)
        return undistorted(load_photo(source.path), job.method.profile)

    try:
        reading = job.method.cache.recall(source) if job.method.cache else None
        recalled = kept = reading is not None
        if reading is None:
            reading = photo().read_straight(job.method.hints)
            kept = _remember(job, reading)
        case, notes = _ruled(job, photo().restore(reading) if job.method.profile else reading)
        verdict = json.dumps(verdict_of(case).to_dict()) if job.method.wants_verdict else None
        pictures = draw_pictures(photo().photo, case) if job.method.wants_pictures else None
        return Judged(_entry(source, Play.of(case), notes), verdict, pictures, recalled, kept)
    except Exception as error:
        return replace(failed(job, Failure.of(error)), recalled=recalled, kept=kept)


def failed(job: Job, failure: Failure) -> Judged:
    """The result of a job that gave no verdict."""
    return Judged(_entry(job.source, failure, job.notes))


def _entry(source: PileInput, found: Play | Failure, notes: Notes) -> Entry:
    return Entry(source.label, found, notes, tuple(copy.label for copy in source.copies))


def _remember(job: Job, reading: Reading) -> bool:
    with suppress(OSError):
        # A file that was still being copied may no longer be what its digest says.
        if job.method.cache and stamp_of(job.source.path) == job.source.stamp:
            job.method.cache.keep(job.source, reading)
            return True
    return False


def _ruled(job: Job, reading: Reading) -> tuple[Case, Notes]:
    notes, terms = job.notes, replace(job.method.terms, names=place_names(reading, job.notes.seats))
    try:
        return rule(
            reading, replace(terms, corrections=Corrections(notes.calls)), job.method.hints, job.source.name
        ), notes
    except UsageError as error:
        return rule(reading, terms, job.method.hints, job.source.name), replace(
            notes, faults=(*notes.faults, str(error))
        )
