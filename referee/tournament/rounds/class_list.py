"""The players' names, from a typed list or from a table as a school's system exports it."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from statistics import median_low

from referee.common.errors import UsageError
from referee.game.wording import counted
from referee.service.settings import LONGEST_NAME
from referee.tournament.rounds.list_words import NOT_A_PUPIL, SECTION, SUFFIX, TITLE, TRAIT, heading_of
from referee.tournament.seats import folded, tidy
from referee.tournament.spreadsheet import (
    MOST_COLUMNS,
    SAVE_AS,
    SEPARATORS,
    decode,
    is_workbook,
    require_closed_quotes,
    rows_of,
    workbook_tables,
)

MOST_PLAYERS, MOST_BYTES, MOST_ROWS, MOST_CELLS = 500, 2_000_000, 3000, 200_000
TITLE_ROWS = 15  # an export may begin with the school's name, the class and the date
MOST_SET_OFF = 3  # rows that a blank one may set off as a title
MOST_BLOCKS = 4  # of one list, side by side
USUAL = 0.7  # of a column's cells must be of one sort for it to be a column of that sort
TOO_LONG = f"A players' file may have up to 2 MB and {MOST_ROWS:,} rows. Keep only the class's names in it."
_NUMBERING = re.compile(r"^(?:#?\d{1,3}\s*[-–.):]\s*|\d{1,3}\s+|[-*•]\s+)(?=\D)")
_ADDRESS = re.compile(r" ?<[^<>@\s]+@[^<>@\s]+>")  # after a name, as a mail program writes it
_NAME = re.compile(rf"(?=.*[^\W\d_])(?!(?:[A-Z]|(?i:{TRAIT}))$)[^\d@/]+")  # a lone capital is a sex or a grade
_ID = re.compile(r".*(@|\d{3}|[^\W\d]\d).*")  # or an address, or a birthday

Table = list[list[str]]


@dataclass(frozen=True)
class ClassList:
    """A list as it was read, for the teacher to check."""

    names: tuple[str, ...]  # namesakes have their classes, if those are given and differ
    left_out: tuple[str, ...] = ()  # the rows that were taken for no pupil
    columns: tuple[str, ...] = ()  # each by its heading, or by its first pupil's cell
    used: tuple[int, ...] = ()  # those that make a name, in their order, counted from 1


def read_class_list(content: bytes | str, columns: Sequence[int] = ()) -> ClassList:
    """Read a file or typed text, by the given columns or else by those that hold names. Raises `UsageError`."""
    raw = content.encode(errors="replace") if isinstance(content, str) else content
    if raw.startswith((b"%PDF", b"\xff\xd8\xff", b"\x89PNG")):
        raise UsageError(f"The players' file must be a list, a CSV file or a workbook. {SAVE_AS}")
    if len(raw) > MOST_BYTES:
        raise UsageError(TOO_LONG)
    if is_workbook(raw):
        sheets = [[list(map(tidy, cells)) for _, cells in sheet] for sheet in workbook_tables(raw, MOST_ROWS)]
        # The first that has headings, or else the longest.
        chosen = max(sheets, key=lambda sheet: bool(_heading_row(sheet)) * MOST_ROWS or len(sheet), default=[])
        return _read(chosen, columns)
    if max(raw.count(b"\n"), raw.count(b"\r")) > MOST_ROWS or max(map(raw.count, SEPARATORS.encode())) > MOST_CELLS:
        raise UsageError(TOO_LONG)
    return _read(_table_in(content if isinstance(content, str) else decode(content)[0]), columns)


def _table_in(text: str) -> Table:
    """Cut text into cells, by the separator that parts the most lines."""
    text = re.sub(r"\Asep=.\n", "", "\n".join(text.lstrip("\ufeff").splitlines()))
    text = _ADDRESS.sub("", text)
    tables = {each: [list(map(tidy, cells)) for _, cells in rows_of(text, each)] for each in (*SEPARATORS[1:], ",")}
    separator = max(tables, key=lambda each: (bool(_heading_row(tables[each])), sum(len(r) > 1 for r in tables[each])))
    require_closed_quotes(text, separator)
    rows = [cells for row in tables[separator] if (cells := [c for c in row if c and not SUFFIX.fullmatch(c)])]
    parted = [row for row in rows if len(row) > 1]
    is_typed = separator == "," and not re.search(r'[^\s,"],[^\s,"]|",', text)  # a program puts no space after a comma
    is_along = 3 * sum(len(row) > 2 or all(" " in cell for cell in row) for row in parted) > len(parted)
    start = _heading_row(tables[separator])
    is_under_one = start and is_typed and not is_along and len(tables[separator][start - 1]) == 1  # as "Lee, Ben"
    are_names = all(_NAME.fullmatch(_NUMBERING.sub("", cell)) for row in parted for cell in row)
    if (start and not is_under_one) or not are_names or _is_kind([row[-1] for row in parted]):
        return tables[separator]
    if len(rows) == 1 or (is_typed and is_along):
        return [[cell] for row in tables[separator] for cell in row]
    return [[", ".join(filter(None, row))] for row in tables[separator]] if is_typed else tables[separator]


def _heading_row(table: Table) -> int:
    """Count the rows down to the headings, or give 0 if there are none. A title such as "Pupils" is not one."""
    known = [
        (sum(map(bool, keys)), -number)
        for number, keys in enumerate(([*map(heading_of, row)] for row in table[:TITLE_ROWS]), 1)
        if {"first", "last", "name"} & set(keys)
    ]
    return -max(known, default=(0, 0))[1]


def _read(table: Table, chosen: Sequence[int]) -> ClassList:
    if (width := max(map(len, table), default=0)) > MOST_COLUMNS:
        raise UsageError(f"A players' file may have up to {MOST_COLUMNS} columns. Keep only the class's names in it.")
    table = [row + [""] * (width - len(row)) for row in table]
    if not all(type(number) is int and 1 <= number <= width for number in chosen):
        raise UsageError(f"The list has {width} columns, so give numbers from 1 to {width}.")
    start = (known := _heading_row(table)) or _unknown_headings(table)
    headings, body = table[start - 1] if start else [""] * width, [row for row in table[start:] if any(row)]
    body = [row for row in body if row != headings]
    body += [] if chosen else _alongside(headings, body)
    keys, cells = list(map(heading_of, headings)), [[row[index] for row in body] for index in range(width)]
    used = [number - 1 for number in chosen] or _name_columns(keys, cells)
    spare = [] if chosen else [index for index, key in enumerate(keys) if key == "first" and index not in used]
    names = [_name(row, used, spare) for row in body]
    pupils = _pupils(names, body, [index for index in range(width) if index not in used and _tells_apart(cells[index])])
    if not start and len(pupils) > 2:
        pupils = pupils[bisect_left(pupils, _title_rows(table, [cells[index] for index in used])) :]
    above = table[: start - bool(known)]  # headings that were only guessed are listed, since they may be a pupil
    others = [*above, *(row for index, row in enumerate(body) if index not in pupils)]
    groups = [row[keys.index("group")] if "group" in keys else "" for row in body]
    facts = [cells[index] for index in range(width) if index not in used and keys[index] != "group"]
    listed, pupils = len(pupils), _first_rows(pupils, names, groups, facts)
    others += [[f"{counted(listed - len(pupils), 'further row')} of the same pupils"]] * (listed > len(pupils))
    classes = Counter(folded(name) for name, _ in {(names[index], groups[index]) for index in pupils})
    return ClassList(
        tuple(names[i] + f" ({groups[i]})" * bool(groups[i] and classes[folded(names[i])] > 1) for i in pupils),
        tuple(", ".join(filter(None, row)) for row in others if any(row)),
        tuple(heading or (body[pupils[0]][index] if pupils else "") for index, heading in enumerate(headings)),
        tuple(index + 1 for index in used),
    )


def _alongside(headings: Sequence[str], body: Table) -> Table:
    """Give the rows of a list's further blocks, where all its headings are repeated to the right to save paper."""
    filled = [index for index, heading in enumerate(headings) if heading]
    starts = [index for index in filled if headings[index] == headings[filled[0]]]
    size = starts[1] - starts[0] if 1 < len(starts) <= MOST_BLOCKS else 0
    if not size or any(headings[index] != headings[index - size] for index in filled if index >= starts[1]):
        return []
    blocks = ([""] * starts[0] + row[start : start + size] for start in starts[1:] for row in body)
    return [row + [""] * (len(headings) - len(row)) for row in blocks if any(row)]


def _share(cells: Sequence[str], pattern: str | re.Pattern[str]) -> float:
    filled = [_NUMBERING.sub("", cell) for cell in cells if cell]
    return sum(bool(re.fullmatch(pattern, cell)) for cell in filled) / max(1, len(filled))


def _is_kind(cells: Sequence[str]) -> bool:
    """Whether a column holds a few values again and again, such as houses, and so no names."""
    return 0 < 3 * len(set(cells)) <= len(cells)


def _unknown_headings(table: Table) -> int:
    """Find headings in any language: a full row of words, of which one is unlike the column under it."""
    usual = median_low([sum(map(bool, row)) for row in table if any(row)] or [0])
    for number, row in enumerate(table[:TITLE_ROWS], 1):
        filled = {index: cell for index, cell in enumerate(row) if cell}
        if len(filled) < max(2, usual - 1) or any(cell.endswith(":") for cell in filled.values()):
            continue  # a title, such as "Teacher:" and a name
        if not any(re.search(r"^\d|@", cell) for cell in row) and any(
            _is_heading(cell, [each[index] for each in table[number:] if each[index]]) for index, cell in filled.items()
        ):
            return number
        if len(filled) >= usual:
            break
    return 0


def _is_heading(cell: str, column: Sequence[str]) -> bool:
    """Whether a cell is a known heading, or a word over numbers, addresses, letters or sexes."""
    is_unlike = _NAME.fullmatch(cell) and column and _share(column, _NAME) < 1 - USUAL
    return bool(heading_of(cell) or is_unlike) and cell not in column


def _name_columns(keys: Sequence[str | None], columns: Sequence[Sequence[str]]) -> list[int]:
    """Choose by the headings among the columns that hold names, and with no headings the first one or two."""
    worded = [index for index, cells in enumerate(columns) if _share(cells, _NAME) >= 0.5]
    capitalised = [index for index in worded if not all(cell.islower() for cell in columns[index] if cell)]
    first, last, name = (
        next((i for group in (capitalised, worded) for i in group if keys[i] == key), None)
        for key in ("first", "last", "name")
    )
    if name is not None and name not in capitalised and last in capitalised:  # a login
        name = None
    if first is not None:
        return [index for index in (first, name if last is None else last) if index is not None]
    if name is not None or last is not None:
        return [index for index in (name, last) if index is not None]
    variety = {index: len(set(columns[index]) - {""}) for index in capitalised or worded if not keys[index]}
    varied = [index for index, count in variety.items() if 2 * count > max(variety.values())]
    if not varied:
        return [max(range(len(columns)), key=lambda index: _share(columns[index], r".*[^\W\d].*"))] if columns else []
    is_whole = _share(columns[varied[0]], r".*\S \S.*") > USUAL
    return [varied[0], varied[0] + 1] if varied[0] + 1 in varied and not is_whole else varied[:1]


def _name(row: Sequence[str], used: Sequence[int], spare: Sequence[int]) -> str:
    """Join a row's parts. A spare first name stands in for a preferred one that is not given."""
    parts = [row[index] for index in used]
    if parts and not parts[0]:
        parts[0] = next((row[index] for index in spare if row[index]), "")
    if len(parts) == 2 and f" {parts[1]}" in parts[0]:  # the first is whole already
        parts.pop()
    written = [tidy(part) for part in _NUMBERING.sub("", " ".join(parts)).split(",")]
    suffixes, words = ([p for p in written if p and bool(SUFFIX.fullmatch(p)) == is_suffix] for is_suffix in (1, 0))
    return " ".join([*(words[::-1] if len(words) == 2 and len(parts) == 1 else words), *suffixes])


def _tells_apart(cells: Sequence[str]) -> bool:
    """Whether a column holds ids or addresses, which every pupil has and no row of totals."""
    filled = list(filter(None, cells))
    return len(set(filled)) == len(filled) >= len(cells) / 2 and _share(cells, _ID) > USUAL


def _pupils(names: Sequence[str], body: Table, id_columns: Sequence[int]) -> list[int]:
    """List the rows that are pupils'. Titles and totals stand above them and below them."""
    has_numbers = _share(names, _NAME) < 0.5  # as in Player 1 and Player 2
    are_whole = _share(names, r".*\S \S.*") >= 0.5

    def is_rim(index: int) -> bool:
        lacks_ids = bool(id_columns) and not any(body[index][column] for column in id_columns)
        # A pupil who has just joined is last, and has no id or address yet.
        is_new = index > len(names) / 2 and names[index].istitle() and (" " in names[index]) == are_whole
        return (lacks_ids and not is_new and (len(id_columns) > 1 or " " not in names[index])) or bool(
            not has_numbers and TITLE.search(folded(names[index]))
        )

    rows = [i for i, name in enumerate(names) if re.search(r"[^\W\d]|[^\x00-\x7f]", name)]
    rows = [index for index in rows if not NOT_A_PUPIL.fullmatch(folded(names[index]))]
    rows = [index for index in rows if has_numbers or not SECTION.fullmatch(folded(names[index]))]
    rim = {*takewhile(is_rim, rows), *takewhile(is_rim, reversed(rows))}
    return [index for index in rows if index not in rim or len(rim) == len(rows)]


def _title_rows(table: Table, name_columns: Table) -> int:
    """Count the rows of a title: those with one cell above a table, or a few that a blank row sets off."""
    counts = [sum(map(bool, row)) for row in table]
    filled = list(filter(None, counts))
    lone = len(list(takewhile((1).__eq__, filled)))
    first, are_whole = name_columns[0][0], _share(name_columns[0], r".*\S \S.*") >= 0.5
    is_pupil = len(name_columns) == 1 and first and (" " in first) == are_whole  # of whom nothing more is said
    if 0 < 2 * lone < len(filled) and min(filled[lone:]) > 1 and not is_pupil:
        return lone
    parts = "".join("x" if count else " " for count in counts).split()
    is_title = len(parts) == 2 and len(parts[0]) <= MOST_SET_OFF and len(parts[1]) > 8 * (len(parts[0]) - 1)
    return len(parts[0]) if is_title else 0


def _first_rows(rows: Sequence[int], names: list[str], groups: list[str], facts: Table) -> list[int]:
    """Keep one row of each pupil, where a list has one for each of their subjects. `facts` are its other columns.

    Rows of one name are one pupil's if they share an id, or if most names are repeated. Otherwise they are namesakes'.
    """
    if len(counts := Counter(names[row] for row in rows)) == len(rows):
        return list(rows)

    def is_steady(cells: Sequence[str]) -> bool:
        values = Counter(name for name, _ in {(names[row], cells[row]) for row in rows})
        return 2 * list(values.values()).count(1) >= len(counts)

    ids = [c for c in facts if _share(c, _ID) > USUAL and len(set(c)) > USUAL * len(counts) and is_steady(c)]
    repeats = any(map(any, facts)) and sum(count > 1 for count in counts.values()) > max(1, len(counts) / 2)
    marks = [names, *(ids or ([groups] if is_steady(groups) else []))]
    first: dict[object, int] = {}
    for row in rows:
        is_known = repeats or any(cells[row] for cells in ids)
        first.setdefault(tuple(cells[row] for cells in marks) if is_known else row, row)
    return list(first.values())


def told_apart(names: Sequence[str], present: Sequence[str] = ()) -> list[str]:
    """New names, with a number after each that is taken. Raises `UsageError`."""
    if len(names) + len(present) > MOST_PLAYERS:
        raise UsageError(f"A tournament takes up to {MOST_PLAYERS} players.")
    taken, distinct = set(map(folded, present)), []
    for name in names:
        if not 0 < len(name) <= LONGEST_NAME - len(" (99)"):
            raise UsageError(
                f"A name may have 1 to {LONGEST_NAME - 5} characters, unlike “{name[:30]}”. Give one a line."
            )
        spellings = (name, *(f"{name} ({number})" for number in range(2, len(taken) + 2)))
        distinct.append(next(each for each in spellings if folded(each) not in taken))
        taken.add(folded(distinct[-1]))
    return distinct
