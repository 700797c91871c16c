"""Who played, and on which half. A half is never guessed."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from referee.common.printable import printable
from referee.game.board import PLAYERS, Player, opponent
from referee.photo.reading import Reading
from referee.report.names import name_players
from referee.storage.records import Seat

PENS = ("black", "blue", "brown", "green", "orange", "pencil", "pink", "purple", "red", "yellow")
PLACES = ("top", "bottom", "left", "right")
SIDES = (*PENS, *PLACES, "a", "b")

_WORD = "|".join((*PENS, *PLACES))
_VERSUS = re.compile(r"[\s_-]+(?:vs\.?|versus)[\s_-]+", re.IGNORECASE)
_SHORT_VERSUS = re.compile(r"[\s_]+v\.?[\s_]+")
# In "Ana Green", "Ana_Green" and "Sam-B" the last word may be a surname, so none of them gives a half.
# Of two such words in a row, the last is the side: "Jo Smith-Green-blue".
_SEAT = re.compile(rf"(.+?)(?:\s*[-–(\[]\s*((?i:{_WORD}))|_({_WORD}))(?!-(?i:{_WORD})\b)(?:[\W_\d].*)?")
_SPARE_SIDE = re.compile(rf"[-_](?:{_WORD})$")  # what "Ana-blue-top" leaves on the name
_SURNAME = re.compile(r"[^\W\d][ _][^\W\d_]+-(?:Black|Brown|Green)$")  # "Ana Lloyd-Green"
_NUMBERING = re.compile(r"^(?:.* - |(?:(?:round|game|table|board|img)?[\s_]*\d+[\s_.:)-]+)+)(?=\S)", re.IGNORECASE)
_UNSEEN = re.compile("[\0\xad\u200b\u200e\u200f\ufeff]")  # pasted in unseen, they would make two players of one
_COPY = re.compile(r"(?:\s*\(\d+\)|(?: -)? copy(?: \d+)?)+$", re.IGNORECASE)


def tidy(text: str) -> str:
    """Typed text with single spaces, and with its accents in one form."""
    return printable(" ".join(_UNSEEN.sub("", unicodedata.normalize("NFC", text)).split()))


@lru_cache(maxsize=8192)
def folded(text: str) -> str:
    """What two spellings of one name have in common."""
    return tidy(text).casefold().replace("’", "'")


def seats_in_file_name(name: str) -> tuple[Seat, ...]:
    """The players in a name such as `Ana-blue vs Ben-red.jpg`, or none."""
    stem = _COPY.sub("", re.sub(r"\.\w{2,4}$", "", name))
    parts = (_VERSUS if _VERSUS.search(stem) else _SHORT_VERSUS).split(stem)
    if len(parts) != 2:
        return ()
    matches = [_SEAT.fullmatch(part) for part in parts]
    if not all(matches):  # a lone side places both players, so it must surely be one
        matches = [None if _SURNAME.search(part) else found for part, found in zip(parts, matches, strict=True)]
    seats = []
    for index, (part, found) in enumerate(zip(parts, matches, strict=True)):
        words, side = (_SPARE_SIDE.sub("", found[1]), (found[2] or found[3]).lower()) if found else (part, None)
        seats.append(Seat(tidy((words if index else _NUMBERING.sub("", words)).replace("_", " ")), side))
    return tuple(seats) if all(seat.name for seat in seats) else ()


def seats_in_file_names(names: Iterable[str]) -> tuple[Seat, ...] | None:
    """The most that the names of identical files tell of the players, or None if they disagree."""
    told = [seats for name in names if (seats := seats_in_file_name(name))]
    fullest = max(told, key=lambda seats: len(_sides(seats)), default=())
    agreed = all(names_of(seats) == names_of(fullest) and _sides(seats) <= _sides(fullest) for seats in told)
    return fullest if agreed else None


def names_of(seats: Sequence[Seat]) -> set[str]:
    """Who played, however their names were spelt."""
    return {folded(seat.name) for seat in seats}


def _sides(seats: Sequence[Seat]) -> set[tuple[str, str]]:
    return {(folded(seat.name), seat.side) for seat in seats if seat.side}


def half_at(reading: Reading, side: str) -> Player | None:
    """The one half that a pen colour, a place or a letter stands for, if there is one."""
    names = name_players(reading, reading.board().fold, {side: ""}).names
    return next((player for player in PLAYERS if not names[player]), None)


def place_names(reading: Reading, seats: Sequence[Seat]) -> dict[str, str]:
    """The names under `a` and `b`, for those seats that surely have a half.

    Of two players, one for whom no side is given has the half that the other leaves.
    """
    halves = [half_at(reading, seat.side) if seat.side else None for seat in seats]
    if len(seats) == 2:
        halves = [
            opponent(other) if other and not seat.side else own
            for seat, own, other in zip(seats, halves, halves[::-1], strict=True)
        ]
    placed = zip(seats, halves, strict=True)
    return {half.lower(): seat.name for seat, half in placed if half and halves.count(half) == 1}
