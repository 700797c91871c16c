"""Scoring files: who played each, the work shared out, and the results put back in order."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from referee.game.wording import listed
from referee.report.failure import Failure
from referee.service.processes import map_in_processes
from referee.service.sheets import sheet_name
from referee.storage.records import Notes, Seat
from referee.tournament.inputs import PileInput
from referee.tournament.judging import Job, Judged, Method, failed, judge_source
from referee.tournament.pile import Pile
from referee.tournament.roster import Roster
from referee.tournament.seats import names_of, seats_in_file_names, tidy

DIED = Failure.internal("its process ended, perhaps for want of memory")


def notes_for(source: PileInput, from_roster: Notes | None, usual: Sequence[Seat]) -> Notes:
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


def score_inputs(
    sources: Sequence[PileInput],
    roster: Roster | None,
    method: Method,
    processes: int,
    on_done: Callable[[], None] = lambda: None,
) -> tuple[Pile, list[Judged]]:
    """The pile, and what came of each sheet, in their order."""
    from_roster, notices = (roster or Roster(())).match(sources)
    usual = [Seat(tidy(name), side) for side, name in method.options.names.items()]
    jobs = []
    for index, source in enumerate(sources):
        rows = {sheet: notes for (own, sheet), notes in from_roster.items() if own == index}
        nameless = PileInput(Path(), "", "")  # a file's name cannot tell who played on which of its sheets
        by_sheet = {sheet: notes_for(nameless, notes, usual) for sheet, notes in (rows | {None: None}).items()}
        jobs.append(Job(source, notes_for(source, rows.get(None), usual), by_sheet, method))
    done = {}
    with closing(map_in_processes(judge_source, jobs, min(processes, len(jobs)))) as results:
        for index, result in results:
            done[index] = result or [failed(jobs[index], DIED)]
            on_done()
    for index, sheet in from_roster:
        if sheet not in [each.sheet for each in done[index]]:
            name = sources[index].label if sheet is None else sheet_name(sources[index].label, sheet)
            labels = listed([f'"{each.entry.label}"' for each in done[index]], "or")
            notices.append(f"The roster's row for \"{name}\" is not used. Call that photo's game {labels}.")
    judged = [each for index in range(len(jobs)) for each in done[index]]
    return Pile.of([each.entry for each in judged], notices), judged
