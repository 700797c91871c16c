"""Scoring files: who played each, the work shared out, and the results put back in order."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace

from referee.pile.crew import share_out
from referee.pile.entries import Notes
from referee.pile.finding import Source
from referee.pile.judging import Job, Judged, failed, judge_source
from referee.pile.seats import Seat, folded, seats_in_file_name
from referee.report.failure import Failure

DIED = Failure.internal("its process ended, perhaps for want of memory")


def notes_for(source: Source, from_roster: Notes | None, usual: Sequence[Seat]) -> Notes:
    """The notes on a photo. Its players are the roster's, or else its file name's, or else the usual ones."""
    notes = from_roster or Notes()
    named = [seats for each in (source, *source.copies) if (seats := seats_in_file_name(each.path.name))]
    sides = {(folded(seat.name), seat.side) for seats in named for seat in seats if seat.side}
    if len(set(map(_names, named))) > 1 or len(sides) > 2:
        fault = "The names of its identical files disagree on who played where."
        return notes if notes.seats else replace(notes, faults=(*notes.faults, fault))
    told = [seats for seats in (notes.seats, *named, tuple(usual)) if seats]
    # Where the first word on the players gives no side, a later one about the same two may.
    with_sides = (seats for seats in told if _names(seats) == _names(told[0]) and any(seat.side for seat in seats))
    return replace(notes, seats=next(with_sides, told[0] if told else ()))


def _names(seats: Sequence[Seat]) -> frozenset[str]:
    return frozenset(folded(seat.name) for seat in seats)


def judge_all(jobs: Sequence[Job], processes: int, on_done: Callable[[Judged], None]) -> list[Judged]:
    """The result of each job, in the jobs' order."""
    judged = {}
    with closing(share_out(judge_source, jobs, min(processes, len(jobs)))) as results:
        for index, result in results:
            judged[index] = result or failed(jobs[index], DIED)
            on_done(judged[index])
    return [judged[index] for index in range(len(jobs))]
