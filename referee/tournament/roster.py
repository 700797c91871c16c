"""The roster: a spreadsheet in which the organiser says who played each sheet, and settles what the photo cannot."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias, get_args

from referee.common.errors import RefereeError, UsageError
from referee.game.ruling import Call
from referee.photo.load import open_file
from referee.service.sheets import split_sheet_name
from referee.storage.records import Decision, Notes, Seat
from referee.tournament.headings import columns_of
from referee.tournament.inputs import PileInput
from referee.tournament.pile import COLUMNS
from referee.tournament.seats import SIDES, folded, tidy
from referee.tournament.spreadsheet import (
    SEPARATORS,
    decode,
    is_workbook,
    require_closed_quotes,
    rows_of,
    workbook_tables,
)

Place: TypeAlias = tuple[int, int | None]  # the index of a source, and of one of several sheets in it
MOST_BYTES, MOST_ROWS = 5_000_000, 30_000
USES = {"yes": True, "y": True, "x": True, "true": True, "1": True, "no": False, "n": False, "false": False, "0": False}
DIFFERENT = "different"
DRAWS, ACCEPTS = ("draw", "a draw", "drawn", "tie"), ("as played", "as-played", "accept", "accepted")
USUAL_HEADINGS = "Photo, Name 1, Side 1, Name 2, Side 2"
FOR_A_TEMPLATE = "The command writes a template if the roster that you name does not exist yet."


@dataclass(frozen=True)
class Row:
    """What one row says."""

    number: int  # as the spreadsheet shows it
    photo: str
    notes: Notes


@dataclass(frozen=True)
class Roster:
    """A roster's rows, and anything that people should know of how it was read."""

    rows: tuple[Row, ...]
    notices: tuple[str, ...] = ()

    def match(self, sources: Sequence[PileInput]) -> tuple[dict[Place, Notes], list[str]]:
        """Give the notes by their place, and a notice for each row that fits no one photo."""
        exact, loose = defaultdict(set), defaultdict(set)
        for index, source in enumerate(sources):
            for each in (source, *source.copies):
                exact[tidy(each.label)].add(index)
                for name in _names_for(each):
                    loose[name].add(index)
        first_rows: dict[Place, Row] = {}
        notes, notices = {}, list(self.notices)
        for row in self.rows:
            spellings = (row.photo, None), split_sheet_name(row.photo)
            found = [(exact.get(photo) or loose.get(_plain_path(photo), set()), sheet) for photo, sheet in spellings]
            fits, sheet = found[0] if found[0][0] else found[1]
            if len(fits) != 1:
                cause = f"fits {len(fits)} photos; give its folder or page too" if fits else "matches no photo"
                notices.append(f'Row {row.number} of the roster is not used, since "{row.photo}" {cause}.')
                continue
            first = first_rows.setdefault(place := (min(fits), sheet), row)
            if first is row:
                notes[place] = row.notes
            elif first.notes != row.notes:
                clash = f"Rows {first.number} and {row.number} of the roster say different things of it."
                notes[place] = replace(notes[place], faults=(*notes[place].faults, clash))
        return notes, notices


def read_roster(path: Path) -> Roster:
    """Read a roster, however a spreadsheet saved it. Raises `UsageError`."""
    try:
        with open_file(path) as file:
            content = file.read(MOST_BYTES + 1)
    except (RefereeError, OSError) as error:
        raise UsageError(
            f"The roster {path} cannot be read. Give a CSV file or a workbook that you may read."
        ) from error
    if len(content) > MOST_BYTES:
        raise UsageError(f"The roster {path} is larger than the {MOST_BYTES // 10**6} MB that the referee reads.")
    if is_workbook(content):
        tables, text, assumed = workbook_tables(content, MOST_ROWS), "", "utf-8"
    else:
        text, assumed = decode(content)
        tables = [list(rows_of(text, separator)) for separator in SEPARATORS]
    for index, table in enumerate(tables):
        # Their list of games reads like a roster, in which every doubtful verdict would pass for an entered result.
        if any(tuple(cells[: len(COLUMNS)]) == COLUMNS for _, cells in table[:1]):
            raise UsageError(f"{path} holds standings, and is no roster. {FOR_A_TEMPLATE}")
        if (roster := _roster(table)) is None:
            continue
        if text:
            require_closed_quotes(text, SEPARATORS[index])
        rows, notices = roster.rows, list(roster.notices)
        accented = next((seat.name for row in rows for seat in row.notes.seats if not seat.name.isascii()), None)
        if accented and not assumed.lower().startswith("utf"):
            guess = f"The roster was read as {assumed} text."
            notices.append(f'{guess} If a name such as "{accented}" is wrong, save it as CSV UTF-8.')
        if rows and not any(row.notes != Notes() for row in rows):
            notices.append(f"The roster gives no name and no result under headings such as {USUAL_HEADINGS}.")
        return Roster(rows, tuple(notices))
    raise UsageError(f"The roster {path} has no row of headings such as {USUAL_HEADINGS}. {FOR_A_TEMPLATE}")


def _roster(lines: Sequence[tuple[int, list[str]]]) -> Roster | None:
    """The rows under the first line of headings, if there is one."""
    columns, rows = None, []
    for number, cells in lines:
        if headings := columns_of(cells):
            columns = headings
        elif columns:
            pairs = zip(columns.meanings, map(tidy, cells), strict=False)
            if said := {column: cell for column, cell in pairs if column and cell}:
                rows.append(Row(number, said.get("photo", ""), _notes(said)))
    return Roster(tuple(rows), columns.notices) if columns else None


def _notes(said: Mapping[str, str]) -> Notes:
    seats = [Seat(said[f"name {n}"], _side(said.get(f"side {n}", ""))) for n in "12" if f"name {n}" in said]
    seats += [Seat(name, side) for side, name in said.items() if side in SIDES]
    faults = []
    if (use := folded(said.get("use", ""))) and use not in (*USES, DIFFERENT):
        faults.append(f'The roster\'s Use must be yes, no or {DIFFERENT}, not "{said["use"]}".')
    calls: dict[str, Call] = {}
    for item in re.sub(r"\s*[=:]\s*", "=", folded(said.get("calls", ""))).replace(";", " ").replace(",", " ").split():
        shot, _, word = item.partition("=")
        if call := next((call for call in get_args(Call) if call == word), None):
            calls[shot] = call
        else:
            faults.append(f'Write the roster\'s Calls as in b1=miss, not "{item}".')
    return Notes(
        tuple(seats), _decision(said.get("result", ""), seats), USES.get(use), calls, tuple(faults), use == DIFFERENT
    )


def _side(cell: str) -> str | None:
    return re.sub(r" (half|pen|side)$", "", folded(cell)) or None


def _decision(cell: str, seats: Sequence[Seat]) -> Decision | None:
    word = folded(cell)
    if word in [folded(seat.name) for seat in seats]:
        return Decision("won", cell)
    if word in DRAWS or word in ACCEPTS:
        return Decision("draw" if word in DRAWS else "as-played")
    return Decision("won", re.sub(r"(?i) (wins|won)$", "", cell)) if cell else None


def _plain_path(text: str) -> str:
    path = re.sub(r"[\s,#]*(?<![a-z])(?:page|p\.?)[\s=]*(\d+)$", r"#page=\1", folded(text).replace("\\", "/"))
    return re.sub(r"^(\.*/)+", "", path)


def _names_for(source: PileInput) -> Iterator[str]:
    """Each way to write a photo's name: with any number of its folders, and with or without its ending."""
    page = f"#page={source.page}" if source.page else ""
    path = source.path.absolute()
    for start in range(len(path.parts)):
        name = "/".join(path.parts[start:])
        for written in (name, name.removesuffix(path.suffix)):
            yield _plain_path(written)
            yield _plain_path(written + page)
    if source.page:
        yield page
        yield str(source.page)
    elif path.stem.isdecimal():  # a spreadsheet drops the noughts of 007
        yield str(int(path.stem))
