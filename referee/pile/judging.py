"""All that is done for one photo or page of a pile, in whichever process takes it."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from referee.errors import UsageError
from referee.game.corrections import Corrections
from referee.photo import load_photo
from referee.photo.pdf import load_page
from referee.pile.entries import Entry, Notes, Play
from referee.pile.finding import Source, stamp_of
from referee.pile.memory import Memory
from referee.pile.seats import place_names
from referee.profile import Profile
from referee.profile.looking import Look, look_at
from referee.reading import Hints, Reading
from referee.report.case import Case, Terms, rule
from referee.report.data import verdict_of
from referee.report.failure import Failure
from referee.report.pile_pictures import Pictures, draw_pictures


@dataclass(frozen=True)
class Job:
    """A photo, and how to judge it."""

    source: Source
    notes: Notes
    terms: Terms
    hints: Hints
    profile: Profile | None
    memory: Memory | None
    wants_verdict: bool = False
    wants_pictures: bool = False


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
    def look() -> Look:
        if source.page:  # a scan has no lens to undo
            return look_at(load_page(source.path, source.page), None)
        return look_at(load_photo(source.path), job.profile)

    try:
        reading = job.memory.recall(source) if job.memory else None
        recalled = kept = reading is not None
        if reading is None:
            reading = look().read_straight(job.hints)
            kept = _remember(job, reading)
        case, notes = _ruled(job, look().restore(reading) if job.profile else reading)
        verdict = json.dumps(verdict_of(case).to_dict()) if job.wants_verdict else None
        pictures = draw_pictures(look().photo, case) if job.wants_pictures else None
        return Judged(_entry(source, Play.of(case), notes), verdict, pictures, recalled, kept)
    except Exception as error:
        return replace(failed(job, Failure.of(error)), recalled=recalled, kept=kept)


def failed(job: Job, failure: Failure) -> Judged:
    """The result of a job that gave no verdict."""
    return Judged(_entry(job.source, failure, job.notes))


def _entry(source: Source, found: Play | Failure, notes: Notes) -> Entry:
    return Entry(source.label, found, notes, tuple(copy.label for copy in source.copies))


def _remember(job: Job, reading: Reading) -> bool:
    with suppress(OSError):
        # A file that was still being copied may no longer be what its digest says.
        if job.memory and stamp_of(job.source.path) == job.source.stamp:
            job.memory.keep(job.source, reading)
            return True
    return False


def _ruled(job: Job, reading: Reading) -> tuple[Case, Notes]:
    notes, terms = job.notes, replace(job.terms, names=place_names(reading, job.notes.seats))
    try:
        return rule(reading, replace(terms, corrections=Corrections(notes.calls)), job.hints, job.source.name), notes
    except UsageError as error:
        return rule(reading, terms, job.hints, job.source.name), replace(notes, faults=(*notes.faults, str(error)))
