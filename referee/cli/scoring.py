"""The steps of `referee score`, apart from its options so that they are imported only when it runs."""

import argparse
import locale
import os
import textwrap
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

import platformdirs

from referee.api.options import make_hints, make_profile, make_terms
from referee.cli.arguments import pairs
from referee.cli.batch import failure_status
from referee.cli.console import FAILED, complain, text_width
from referee.cli.progress import Progress
from referee.errors import NotFoundError
from referee.game.wording import counted, listed
from referee.pile.crew import usable_cores
from referee.pile.finding import Source, find_sources
from referee.pile.judging import Job, Judged
from referee.pile.memory import Memory
from referee.pile.own_files import check_files, real_name
from referee.pile.page import report_html
from referee.pile.roster import Roster, read_roster
from referee.pile.run import judge_all, notes_for
from referee.pile.seats import Seat, tidy
from referee.pile.standings import Pile
from referee.pile.tables import ROSTER_HELP, roster_template, standings_csv
from referee.pile.text import json_line, pile_text
from referee.profile import Profile
from referee.reading import Hints
from referee.report.failure import Failure
from referee.report.files import save_new, save_over
from referee.report.printable import printable

MOST_NAMED = 3  # of the files that were passed over


def score(options: argparse.Namespace) -> int:
    """Score the pile, and return the highest status."""
    names = pairs(options.names, "--names", "blue=Ana,red=Ben")
    terms = make_terms(options.rules, names, options.unseen, options.extra_shot, {}, (), touch=options.touch)
    hints, profile = make_hints(options.paper, None, None, shapes=options.shapes), make_profile(options.profile)
    own_files = check_files(options.roster, options.csv, options.html)
    roster = read_roster(options.roster) if options.roster and os.path.lexists(options.roster) else None
    sources = _find(options.photos, own_files)
    from_roster, notices = (roster or Roster(())).match(sources)
    usual = [Seat(tidy(name), side) for side, name in terms.names.items()]
    shared = terms, hints, profile, _memory(options, hints, profile), options.json, bool(options.html)
    jobs = [Job(source, notes_for(source, from_roster.get(i), usual), *shared) for i, source in enumerate(sources)]
    judged = _judge(jobs, options.jobs or usable_cores())
    pile = Pile.of([each.entry for each in judged], notices)

    status, saved = 0, []
    for source, each in zip(sources, judged, strict=True):
        if isinstance(failure := each.entry.found, Failure):
            complain(f"{source.name}: {failure.message}")
            status = max(status, failure_status(failure))
    files: list[tuple[str, Path, Iterable[bytes]]] = []
    if options.csv:
        files.append(("Spreadsheet", options.csv, [standings_csv(pile, _separator())]))
    if options.html:
        files.append(("Report", options.html, report_html(pile, [each.pictures for each in judged], "Results")))
    for title, path, parts in files:
        try:
            save_over(parts, path)
            saved.append(f"{title}: {path}")
        except OSError as error:
            status = max(status, _not_saved(path, error))
    if options.roster and roster is None:
        try:
            path = save_new(roster_template(pile, _separator()), options.roster)
            complain(f"A template of the roster was written to {path}. Fill it in, and run the same command again.")
        except OSError as error:
            status = max(status, _not_saved(options.roster, error))

    if options.json:
        for notice in pile.notices:
            complain(notice)
        for source, each, result in zip(sources, judged, pile.results, strict=True):
            print(json_line(result, each.verdict, source.name, source.page))
    else:
        width = text_width()
        print(
            "\n".join([pile_text(pile, width), *textwrap.wrap(_advice(pile, options), width), *map(printable, saved)])
        )
    print(end="", flush=True)
    return status


def _find(paths: Sequence[str], own_files: set[str]) -> Sequence[Source]:
    found = find_sources(paths)
    if others := [path.name for path in found.passed_over if real_name(path) not in own_files]:
        more = [counted(len(others) - MOST_NAMED, "other")] if len(others) > MOST_NAMED else []
        complain(f"Passed over, as not photos of games: {listed(others[:MOST_NAMED] + more)}.")
    if not found.sources:
        raise NotFoundError(f"There is no photo or PDF in {listed(paths, 'or')}.")
    return found.sources


def _memory(options: argparse.Namespace, hints: Hints, profile: Profile | None) -> Memory | None:
    folder = options.cache or platformdirs.user_cache_path("paper-referee", appauthor=False) / "readings"
    try:
        return Memory.at(folder, hints, profile)
    except OSError as error:
        complain(f"Readings cannot be remembered in {folder} ({error.strerror}). Choose a folder with --cache.")
        return None


def _judge(jobs: Sequence[Job], processes: int) -> list[Judged]:
    try:
        with closing(Progress(len(jobs))) as progress:
            judged = judge_all(jobs, processes, lambda _: progress.advance())
    except KeyboardInterrupt:
        complain("Stopped. Run the same command again to go on from here.")
        raise
    if recalled := sum(each.recalled for each in judged):
        complain(f"{recalled} of {len(jobs)} had been read before, and needed no second look.")
    if jobs[0].memory and (lost := sum(bool(each.entry.play) and not each.kept for each in judged)):
        complain(f"{counted(lost, 'reading')} could not be remembered in {jobs[0].memory.folder}. Check its disk.")
    return judged


def _advice(pile: Pile, options: argparse.Namespace) -> str:
    if not pile.having("set-apart"):
        return ""
    if not options.roster:
        return "To name players and settle games, add --roster roster.csv, which writes a template to fill in."
    return f"Name players and settle games in {printable(str(options.roster))}. {ROSTER_HELP}"


def _not_saved(path: Path, error: OSError) -> int:
    complain(f"{path} cannot be saved ({error.strerror}). Close it if it is open, or choose another folder.")
    return FAILED


def _separator() -> str:
    """Where the decimal sign is a comma, spreadsheets expect semicolons."""
    before = locale.setlocale(locale.LC_NUMERIC)
    try:
        locale.setlocale(locale.LC_NUMERIC, "")
        return ";" if locale.localeconv()["decimal_point"] == "," else ","
    except locale.Error:
        return ","
    finally:
        locale.setlocale(locale.LC_NUMERIC, before)
