"""The steps of `referee score`, apart from its options so that they are imported only when it runs."""

import json
import locale
import os
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import platformdirs

from referee.cli.batch import failure_status
from referee.cli.console import complain, text_width, unsaved
from referee.cli.progress import progress
from referee.common.errors import NotFoundError
from referee.common.files import save_new, save_over
from referee.common.printable import printable
from referee.game.wording import counted, listed
from referee.report.failure import Failure
from referee.service.processes import usable_cores
from referee.tournament.inputs import PileInput, find_inputs
from referee.tournament.judging import Judged, Method
from referee.tournament.own_files import check_files, real_name
from referee.tournament.page import report_html
from referee.tournament.pile import Pile
from referee.tournament.reading_cache import ReadingCache
from referee.tournament.roster import Roster, read_roster
from referee.tournament.run import score_inputs
from referee.tournament.tables import ROSTER_HELP, roster_template, standings_csv
from referee.tournament.text import game_dict, pile_text

MOST_NAMED = 3  # of the files that were passed over


@dataclass(frozen=True)
class PileFiles:
    """The files that people named, apart from the photos."""

    roster: Path | None
    csv: Path | None
    html: Path | None
    cache: Path | None


def score_pile(paths: Sequence[str], method: Method, options: PileFiles, jobs: int | None) -> int:
    """Score the pile, and return the highest status."""
    own_files = check_files(options.roster, options.csv, options.html)
    roster = read_roster(options.roster) if options.roster and os.path.lexists(options.roster) else None
    sources = _find(paths, own_files)
    pile, judged = _judge(sources, roster, replace(method, cache=_cache(options.cache, method)), jobs or usable_cores())

    status, saved = 0, []
    for each in judged:
        if isinstance(failure := each.entry.found, Failure) and not each.entry.is_back:
            complain(f"{each.source.name}: {failure.message}")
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
            status = max(status, unsaved(path, error))
    if options.roster and roster is None:
        try:
            path = save_new(roster_template(pile, _separator()), options.roster)
            complain(f"A template of the roster was written to {path}. Fill it in, and run the same command again.")
        except OSError as error:
            status = max(status, unsaved(options.roster, error))

    if method.wants_verdict:
        for notice in pile.notices:
            complain(notice)
        for each, result in zip(judged, pile.results, strict=True):
            print(json.dumps(game_dict(result, each.verdict, each.source.name, each.source.page)))
    else:
        width = text_width()
        print(
            "\n".join([pile_text(pile, width), *textwrap.wrap(_advice(pile, options), width), *map(printable, saved)])
        )
    print(end="", flush=True)
    return status


def _find(paths: Sequence[str], own_files: set[str]) -> Sequence[PileInput]:
    found = find_inputs(paths)
    if others := [path.name for path in found.passed_over if real_name(path) not in own_files]:
        more = [counted(len(others) - MOST_NAMED, "other")] if len(others) > MOST_NAMED else []
        complain(f"Passed over, as not photos of games: {listed(others[:MOST_NAMED] + more)}.")
    if not found.sources:
        raise NotFoundError(f"There is no photo or PDF in {listed(paths, 'or')}.")
    return found.sources


def _cache(folder: Path | None, method: Method) -> ReadingCache | None:
    folder = folder or platformdirs.user_cache_path("paper-referee", appauthor=False) / "readings"
    try:
        return ReadingCache.at(folder, method.hints, method.profile)
    except OSError as error:
        complain(f"Readings cannot be remembered in {folder} ({error.strerror}). Choose a folder with --cache.")
        return None


def _judge(
    sources: Sequence[PileInput], roster: Roster | None, method: Method, processes: int
) -> tuple[Pile, list[Judged]]:
    try:
        with progress(len(sources)) as advance:
            pile, judged = score_inputs(sources, roster, method, processes, advance)
    except KeyboardInterrupt:
        complain("Stopped. Run the same command again to go on from here.")
        raise
    if recalled := sum(each.recalled for each in judged):
        complain(f"{recalled} of {len(judged)} had been read before, so were not read again.")
    if method.cache and (lost := sum(bool(each.entry.play) and not each.kept for each in judged)):
        complain(f"{counted(lost, 'reading')} could not be remembered in {method.cache.folder}. Check its disk.")
    return pile, judged


def _advice(pile: Pile, options: PileFiles) -> str:
    if not (pile.having("set-apart") or pile.to_settle):
        return ""
    if not options.roster:
        return "To name players and settle games, add --roster roster.csv, which writes a template to fill in."
    return f"Name players and settle games in {printable(str(options.roster))}. {ROSTER_HELP}"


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
