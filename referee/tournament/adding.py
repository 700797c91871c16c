"""Adding a file to a pile: a photo becomes a kept game, and so does each page of a PDF."""

import hashlib
import itertools
import re
from dataclasses import replace

import cv2

from referee.errors import TooLargeError, UnreadableError
from referee.failure import Failure
from referee.photo.formats import HEAD_BYTES, is_pdf
from referee.photo.pdf import count_pages, load_page, page_name
from referee.service.library import Library
from referee.service.settings import LONGEST_NAME
from referee.storage.records import KeptGame, KeptPile, Notes, PileSheet, Seat, Settings, new_id
from referee.tournament.piles import Piles
from referee.tournament.seats import names_of, place_names, seats_in_file_names

MOST_SHEETS = 1000  # a school's whole tournament


def count_sheets(content: bytes) -> int | None:
    """The pages of a PDF, or None for any other file, and for a PDF that `add_sheet` will list as unreadable."""
    try:
        return count_pages(content) if is_pdf(content[:HEAD_BYTES]) else None
    except UnreadableError:
        return None


def add_sheet(piles: Piles, pile_id: str, name: str, content: bytes, page: int | None) -> None:
    """Add a photo or one page. One that cannot be read is listed with the cause, and one already there is not read."""
    label = page_name(name, page) if page else name
    sheet = PileSheet(new_id(), label, f"{hashlib.sha256(content).hexdigest()}#{page or 0}")
    with piles.changing():
        pile = piles.current(pile_id, None)
        if _joined_to_copy(piles, pile, sheet):
            return
    if len(pile.sheets) >= MOST_SHEETS:
        raise TooLargeError(f"A pile holds up to {MOST_SHEETS} sheets. Start another for the rest.")
    seats = _seats(name)
    try:
        photo = _page_file(content, page or 1) if is_pdf(content[:HEAD_BYTES]) else content
        game = piles.library.start(photo, pile.owner, label, Settings()).game
    except (UnreadableError, TooLargeError) as error:
        _keep(piles, pile_id, replace(sheet, failure=Failure.of(error), notes=Notes(seats)), None)
        return
    kept = False
    try:
        kept = _keep(piles, pile_id, replace(sheet, id=game.id, notes=Notes(seats)), game)
    finally:
        if not kept:
            piles.library.delete(game.id, None)


def _page_file(content: bytes, page: int) -> bytes:
    return cv2.imencode(".bmp", load_page(content, page).pixels)[1].tobytes()


def _keep(piles: Piles, pile_id: str, sheet: PileSheet, game: KeptGame | None) -> bool:
    """The pile is loaded again, since it may have changed while the photo was read."""
    with piles.changing():
        pile = piles.current(pile_id, None)
        if _joined_to_copy(piles, pile, sheet):
            return False
        if game:
            piles.library.change_settings(game, {**pile.settings, "names": _names(game, sheet.notes.seats)})
        piles.records.save(replace(pile, sheets=(*pile.sheets, replace(sheet, label=_free_label(pile, sheet.label)))))
        return True


def _seats(*labels: str) -> tuple[Seat, ...]:
    """The players in the labels of identical files, or none if they disagree."""
    seats = seats_in_file_names(re.sub(r"(#page=\d+)?( \(\d+\))?$", "", label) for label in labels)
    return tuple(seat for seat in seats or () if len(seat.name) <= LONGEST_NAME)


def _names(game: KeptGame, seats: tuple[Seat, ...]) -> dict[str, str]:
    distinct = len(names_of(seats)) == len(seats)
    return place_names(game.step.observation.reading, seats) if distinct and game.step.observation.has_game else {}


def _joined_to_copy(piles: Piles, pile: KeptPile, sheet: PileSheet) -> bool:
    same = next((other for other in pile.sheets if other.content == sheet.content), None)
    if same and sheet.label not in (same.label, *same.copies):
        piles.put(pile, _with_copy(piles.library, same, sheet.label))
    return same is not None


def _with_copy(library: Library, sheet: PileSheet, label: str) -> PileSheet:
    """The copy's name may tell who played, or put it in doubt. Names that people typed stand."""
    was, now = _seats(sheet.label, *sheet.copies), _seats(sheet.label, *sheet.copies, label)
    sheet = replace(sheet, copies=(*sheet.copies, label))
    if was == now or sheet.notes.seats != was:
        return sheet
    if not sheet.failure:
        game = library.games.load(sheet.id, None)
        if game.settings.names != _names(game, was):
            return sheet
        library.change_settings(game, {"names": _names(game, now)})
    return replace(sheet, notes=replace(sheet.notes, seats=now))


def _free_label(pile: KeptPile, label: str) -> str:
    """Some phones call every photo image.jpg."""
    taken = {sheet.label for sheet in pile.sheets}
    labels = itertools.chain([label], (f"{label} ({number})" for number in itertools.count(2)))
    return next(each for each in labels if each not in taken)
