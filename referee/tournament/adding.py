"""Adding a file to a pile: a photo becomes a kept game, and so does each page of a scanner's file."""

import hashlib
import itertools
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeAlias

import cv2

from referee.common.errors import (
    BackOfSheetError,
    NoGameError,
    NotFoundError,
    TooLargeError,
    UnreadableError,
    UsageError,
)
from referee.photo import Photo
from referee.photo.backs import load_front
from referee.photo.formats import HEAD_BYTES, is_pdf
from referee.photo.pages import MOST_PAGES, count_pages, page_name
from referee.report.failure import Failure
from referee.service.library import Library, with_settings
from referee.service.settings import LONGEST_NAME
from referee.service.sheets import sheet_name, split_sheet_name
from referee.storage.log import KeptGame
from referee.storage.photos import Upload
from referee.storage.records import KeptPile, Notes, PagedFile, PileSheet, Seat, Settings, new_id
from referee.tournament.piles import Piles
from referee.tournament.seats import names_of, place_names, seats_in_file_names

# From a sheet that has been read to how it is kept, with its game's names; or None if it is not worth keeping.
Placing: TypeAlias = Callable[[PileSheet, Photo, KeptGame], tuple[PileSheet, dict[str, str]] | None]

MOST_SHEETS = 1000  # a school's whole afternoon
PHOTOS_A_MATCH = 3  # a sheet, its back, and a better photo
TAKEN_OUT = "The organiser took this photo out, so it was not added again. Ask them about it."


def most_sheets(pile: KeptPile) -> int:
    """Say how many sheets a pile may hold. A tournament has room for every match that it has paired."""
    return max(MOST_SHEETS, PHOTOS_A_MATCH * sum(map(len, pile.tournament.rounds if pile.tournament else ())))


def begin_file(piles: Piles, pile_id: str, name: str, content: bytes, most_pages: int = MOST_PAGES) -> PagedFile | None:
    """A file of pages is noted as unfinished until `end_file`. None for any other, and for one that is unreadable."""
    try:
        pages = piles.library.decoding(partial(count_pages, content))
    except UnreadableError:
        return None
    if pages and pages > most_pages:
        raise TooLargeError(f"This file has {pages} pages, and this server takes up to {most_pages}. Split it.")
    file = PagedFile(name, hashlib.sha256(content).hexdigest(), pages) if pages else None
    if file and most_pages > 1:  # else a guest's page that is refused would stay noted for good
        _note_unfinished(piles, pile_id, file.digest, (file,))
    return file


def end_file(piles: Piles, pile_id: str, file: PagedFile) -> None:
    """All its pages are in."""
    _note_unfinished(piles, pile_id, file.digest, ())


def _note_unfinished(piles: Piles, pile_id: str, digest: str, files: tuple[PagedFile, ...]) -> None:
    with piles.changing():
        pile = piles.records.load(pile_id, None)
        piles.records.save(replace(pile, unfinished=(*(f for f in pile.unfinished if f.digest != digest), *files)))


def add_sheet(
    piles: Piles,
    pile_id: str,
    name: str,
    content: bytes,
    page: int | None,
    place: Placing | None = None,
    *,
    from_guest: bool = False,
) -> str | None:
    """Add each played sheet of a photo or of one page. One that cannot be read is listed with the cause.

    One that is there already is not read, and the label that it has there is returned. A guest's file that cannot be
    read raises its error instead, and nothing of a guest's comes back from the bin.
    """
    library, label = piles.library, page_name(name, page) if page else name
    first = PileSheet(new_id(), label, content_of(content, page), notes=Notes(_seats(name)))
    with piles.changing():
        owner = piles.records.load(pile_id, None).owner
        if same := _joined_to_copy(piles, pile_id, first, from_guest=from_guest):
            return same
    found: list[tuple[PileSheet, tuple[KeptGame, Upload] | None]] = []
    try:
        if not page and is_pdf(content[:HEAD_BYTES]):  # it has no pages, and this says why
            library.decoding(partial(count_pages, content))
        upload = library.take(library.decoding(partial(_page_file, content, page)) if page else content)
        games = library.read(first.id, upload, owner, label, Settings())
        for game in games:
            sheet, seen = first, game.step.observation
            if games[1:]:  # a file's name cannot tell who played on which of its sheets
                sheet = PileSheet(game.id, sheet_name(label, seen.pointers.sheet), first.content)
            if placed := place(sheet, upload.photo, game) if place else (sheet, _names(game, sheet.notes.seats)):
                found.append((placed[0], (with_settings(game, {"names": placed[1]}), library.to_keep(upload, seen))))
    except (UnreadableError, TooLargeError, BackOfSheetError) as error:
        if from_guest and isinstance(error, BackOfSheetError):
            raise NoGameError(f"It was not sent on. {error}") from error
        if from_guest:
            raise
        found = [(replace(first, failure=Failure.of(error)), None)]
    with piles.changing():  # the pile may have changed while the photo was read
        settings = piles.records.load(pile_id, None).settings
        if same := _joined_to_copy(piles, pile_id, first, from_guest=from_guest):
            return same
        for sheet, kept in found:
            piles.records.put(pile_id, replace(sheet, label=_free_label(piles.records.sheets(pile_id), sheet.label)))
            if kept:
                library.add(with_settings(kept[0], settings), kept[1])
    return None


def _page_file(content: bytes, page: int) -> bytes:
    """A page of a scan as a picture's file. Raises a `RefereeError`."""
    return cv2.imencode(".bmp", load_front(content, page).pixels)[1].tobytes()


def content_of(content: bytes, page: int | None) -> str:
    """What a sheet is known by."""
    return f"{hashlib.sha256(content).hexdigest()}#{page or 0}"


def _seats(*labels: str) -> tuple[Seat, ...]:
    """The players in the labels of identical files, or none if they disagree."""
    seats = seats_in_file_names(re.sub(r"(#page=\d+)?( \(\d+\))?$", "", label) for label in labels)
    return tuple(seat for seat in seats or () if len(seat.name) <= LONGEST_NAME)


def _names(game: KeptGame, seats: tuple[Seat, ...]) -> dict[str, str]:
    distinct = len(names_of(seats)) == len(seats)
    return place_names(game.step.observation.reading, seats) if distinct and game.step.observation.has_game else {}


def _joined_to_copy(piles: Piles, pile_id: str, sheet: PileSheet, *, from_guest: bool) -> str | None:
    """The label of the same file, if the pile has it. It comes back from the bin. Raises `TooLargeError`."""
    sheets = piles.records.sheets(pile_id)
    is_there = any(other.content == sheet.content for other in sheets)
    for removed in piles.records.sheets(pile_id, binned=True):
        if removed.content == sheet.content and not is_there:
            if from_guest:
                raise UsageError(TAKEN_OUT)
            piles.library.restore(removed.id, None)
            sheets.append(removed)
    same = next((other for other in sheets if other.content == sheet.content), None)
    is_of_several = same and split_sheet_name(same.label)[1] is not None
    if same and not (is_of_several or from_guest) and sheet.label not in (same.label, *same.copies):
        piles.records.put(pile_id, _with_copy(piles.library, same, sheet.label))
    if not same and len(sheets) >= (most := most_sheets(piles.records.load(pile_id, None))):
        raise TooLargeError(f"This pile holds up to {most} sheets. Remove some, or start another for the rest.")
    return same.label if same else None


def _with_copy(library: Library, sheet: PileSheet, label: str) -> PileSheet:
    """The copy's name may tell who played, or put it in doubt. Names that people typed stand."""
    was, now = _seats(sheet.label, *sheet.copies), _seats(sheet.label, *sheet.copies, label)
    sheet = replace(sheet, copies=(*sheet.copies, label))
    if was == now or sheet.notes.seats != was:
        return sheet
    with suppress(NotFoundError):
        game = library.games.load(sheet.id, None)
        if game.settings.names != _names(game, was):
            return sheet
        library.save(with_settings(game, {"names": _names(game, now)}))
    return replace(sheet, notes=replace(sheet.notes, seats=now))


def _free_label(sheets: list[PileSheet], label: str) -> str:
    """Some phones call every photo image.jpg."""
    taken = {sheet.label for sheet in sheets}
    labels = itertools.chain([label], (f"{label} ({number})" for number in itertools.count(2)))
    return next(each for each in labels if each not in taken)
