"""Scoring files: who played each, the work shared out, and the results put back in order."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace

from referee.pile.crew import share_out
from referee.pile.entries import Notes
from referee.pile.finding import Source
from referee.pile.judging import Job, Judged, failed, judge_source
from referee.pile.seats import Seat, names_of, seats_in_file_names
from referee.report.failure import Failure

DIED = Failure.internal("its process ended, perhaps for want of memory")


def notes_for(source: Source, from_roster: Notes | None, usual: Sequence[Seat]) -> Notes:
    """The notes on a photo. Its players are the roster's, or else its file name's, or else the usual ones."""
    notes = from_roster or Notes()
    named = seats_in_file_names(each.path.name for each in (source, *source.copies))
    if named is None:
        fault = "The names of its identical files disagree on who played where."
        return notes if notes.seats else replace(notes, faults=(*notes.faults, fault))
    told = [seats for seats in (notes.seats, named, tuple(usual)) if seats]
    # Where the first word on the players gives no side, a later one about the same two may.
    with_sides = (seats for seats in told if names_of(seats) == names_of(told[0]) and any(s.side for s in seats))
    return replace(notes, seats=next(with_sides, told[0] if told else ()))


def judge_all(jobs: Sequence[Job], processes: int, on_done: Callable[[Judged], None]) -> list[Judged]:
    """The result of each job, in the jobs' order."""
    judged = {}
    with closing(share_out(judge_source, jobs, min(processes, len(jobs)))) as results:
        for index, result in results:
            judged[index] = result or failed(jobs[index], DIED)
            on_done(judged[index])
    return [judged[index] for index in range(len(jobs))]
