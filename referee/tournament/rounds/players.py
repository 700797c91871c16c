"""The players' names, from a bare list or from a table as a school's system exports it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from referee.common.errors import UsageError
from referee.service.settings import LONGEST_NAME
from referee.tournament.seats import folded, tidy
from referee.tournament.spreadsheet import SEPARATORS, decode, rows_of

MOST_PLAYERS, MOST_BYTES = 500, 2_000_000
TITLE_ROWS = 10  # an export may begin with the school's name, the class and the date
_WHO = "(?:student|pupil|player|learner|child|legal|preferred)?s?"
HEADINGS = {
    "first": rf"{_WHO}(?:(?:first|given|fore|christian)names?|first)|preferredname|vorname|rufname|pr[eé]nom|voornaam",
    "last": rf"{_WHO}(?:(?:last|family|sur)name|last)|nachname|familienname|nom(?:defamille)?|apellidos?|achternaam",
    "name": rf"{_WHO}(?:(?:full|display)?names?)?|nombre|naam",
    "group": r"class|form|reg(?:group)?|group|year(?:group)?|grade|homeroom|klasse|classe",
}
_NUMBERING = re.compile(r"^(?:\d{1,3}[.)]\s*|\d{1,3}\s+|[-*•]\s+)(?=\D)")


def players_in_file(content: bytes) -> list[str]:
    """Raises `UsageError`."""
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")) or len(content) > MOST_BYTES:
        raise UsageError("The players' file must be a list or a CSV file of up to 2 MB. Save it as CSV UTF-8.")
    return players_in(decode(content)[0])


def players_in(text: str) -> list[str]:
    """The names in their order. Namesakes are told apart by their classes, if those are given and differ."""
    text = re.sub(r"\Asep=.\n", "", "\n".join(text.lstrip("\ufeff").splitlines()))
    tables = [[cells for _, row in rows_of(text, each) if any(cells := list(map(tidy, row)))] for each in SEPARATORS]
    tables.sort(key=lambda rows: -sum(len(row) > 1 for row in rows))
    named = next((found for rows in tables if (found := _under_headings(rows)) is not None), None)
    if named is None:
        is_typed_along = len(tables[0]) == 1 or re.search(r"(?m)^[^\d,\n]+(, [^\d,\n]+){2,},?$", text)
        rows = [[cell] for row in tables[0] for cell in row] if is_typed_along else tables[0]
        named = [(_bare_name(row), "") for row in rows]
    named = [(name, group) for name, group in named if name]
    groups = Counter(folded(name) for name, _ in set(named))
    return [f"{name} ({group})" if group and groups[folded(name)] > 1 else name for name, group in named]


def _under_headings(rows: list[list[str]]) -> list[tuple[str, str]] | None:
    for place, cells in enumerate(rows[:TITLE_ROWS]):
        words = [re.sub(r"[\W_]", "", folded(cell)) for cell in cells]
        keys = [
            next((key for key, form in HEADINGS.items() if word and re.fullmatch(form, word)), "") for word in words
        ]
        if {"first", "last", "name"} & set(keys):
            return [_headed_name(keys, row) for row in rows[place + 1 :] if row != cells]
    return None


def _headed_name(keys: Sequence[str], row: Sequence[str]) -> tuple[str, str]:
    """A name and a class. Of several columns for one part, the first that has more than a number is used."""
    said = {key: cell for key, cell in zip(keys, row, strict=False) if key == "group"}
    for key, cell in zip(keys, row, strict=False):
        if re.search(r"[^\W\d]", cell) and not re.fullmatch(r"\w?\d{3,}", cell):
            said.setdefault(key, cell)
    first, last, name = (said.get(key, "") for key in ("first", "last", "name"))
    parts = (first, last or name) if first else (name,) if last in name else (name, last)
    return tidy(" ".join(parts)), said.get("group", "")


def _bare_name(cells: Sequence[str]) -> str:
    """Of a row with no headings, the first cell or two together that are no number, address or lone letter."""
    if len(filled := list(filter(None, cells))) > 1:
        runs = groupby(filled, lambda cell: not re.search(r"^\d|@|^[A-Z]$", cell))
        filled = next((list(run)[:2] for is_name, run in runs if is_name), [])
    return _NUMBERING.sub("", " ".join(filled))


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
