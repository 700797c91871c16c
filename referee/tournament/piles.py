"""The changes to kept piles. Each is made whole or not at all, and once. They block, so routes call them in threads."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import msgspec

from referee.common.errors import NewerFormatError, NotFoundError
from referee.service import settings
from referee.service.library import Library, header_of, with_settings
from referee.service.requests import checked
from referee.storage.expiry import renew_on_opening
from referee.storage.games import Header
from referee.storage.piles import PileStore
from referee.storage.preconditions import UNCONDITIONAL, Preconditions
from referee.storage.records import KeptPile, PileSheet, Settings, now
from referee.tournament.notes import renamed, typed, with_names_of, with_result
from referee.tournament.scorer import Scored, Scorer

SETTINGS = ("rules", "unseen", "extra_shot", "touch")
USUAL_TITLE = "Results"


class SheetChange(msgspec.Struct):
    """What the organiser can say of one sheet. What is not given stays as it is."""

    names: tuple[str | None, str | None] = (None, None)
    seen: tuple[list[str] | None, list[str] | None] | None = None  # for each half, the names that the typist knows of
    swap: bool = False
    result: str = ""
    use: bool | None = None
    distinct: bool = False


class Piles:
    """The piles of one library. Whoever changes one is `changing` from loading it to saving it and its games."""

    def __init__(self, library: Library) -> None:
        self.library, self.records = library, PileStore(library.database)
        self.changing = partial(library.database.transaction, writing=True)
        self.score = Scorer(library, self.records).score

    def start(self, owner: str, conditions: Preconditions = UNCONDITIONAL) -> KeptPile:
        """Keep a new, empty pile."""
        pile = KeptPile(conditions.new_id(), owner, USUAL_TITLE, now())
        with self.changing() as db:
            if conditions.use(db):
                self.records.save(pile)
            return self.records.load(pile.id, owner)

    def open(self, pile_id: str, owner: str | None) -> Scored:
        """Score a pile that someone has opened, which is a use of it."""
        scored = self.score(pile_id, owner)
        renew_on_opening(self.library.database, pile_id)
        return scored

    def once(
        self, pile_id: str, owner: str | None, conditions: Preconditions, change: Callable[[KeptPile], object]
    ) -> None:
        """Make a change in one transaction, unless it has been made."""
        with self.changing() as db:
            pile = self.records.load(pile_id, owner)
            if conditions.use(db):
                change(pile)

    def change(self, pile_id: str, owner: str | None, conditions: Preconditions, changes: Mapping[str, Any]) -> None:
        """Change a pile's title, or the settings of it and all its games. Raises `UsageError` or `StaleError`."""
        chosen = {key: value for key, value in changes.items() if key in SETTINGS}
        settings.changed(Settings(), chosen)

        def ruled_anew(sheet_id: str, pile: KeptPile) -> Header | None:
            with suppress(NotFoundError, NewerFormatError):
                return header_of(with_settings(self.library.games.load(sheet_id, None), pile.settings | chosen))
            return None

        # Ruling a whole pile takes long, so it is done first, and again under the lock only for what changed meanwhile.
        seen = self.records.load(pile_id, owner)
        ready = {each: ruled_anew(each, seen) for each in (self.records.revisions(pile_id) if chosen else ())}

        def change(pile: KeptPile) -> None:
            conditions.require_seen(pile.changed_in, "This pile")
            title = typed(changes.get("title", pile.title), "title") or USUAL_TITLE
            revision, games = self.records.revision(pile_id) + 1, self.library.games
            self.records.save(replace(pile, title=title, settings={**pile.settings, **chosen}, changed_in=revision))
            for sheet_id in self.records.revisions(pile_id) if chosen else ():
                header = ready.get(sheet_id) if pile.settings == seen.settings else None
                if not header or header.revision != games.revision(sheet_id):
                    header = ruled_anew(sheet_id, pile)
                if header:
                    games.save_header(header)

        self.once(pile_id, owner, conditions, change)

    def change_sheet(
        self, pile_id: str, owner: str | None, conditions: Preconditions, sheet_id: str, changes: Mapping[str, Any]
    ) -> None:
        """Take a `SheetChange`, as JSON. Raises `UsageError` or `StaleError`.

        It merges with whatever was done unseen to other sheets. Names that say which were `seen` merge with all else.
        """
        asked = checked(changes, SheetChange, "This change makes no sense")
        rivals = self.score(pile_id, owner).twins_of(sheet_id) if asked.use else ()

        def seen(each: str) -> PileSheet:
            sheet, revision = self.records.sheet(pile_id, each)
            conditions.require_seen(revision, "This sheet")
            return sheet

        def change(_: KeptPile) -> None:
            is_by_name = set(changes) == {"names", "seen"}
            sheet = self.records.sheet(pile_id, sheet_id)[0] if is_by_name else seen(sheet_id)
            if "names" in changes or asked.swap:
                sheet = renamed(self.library, sheet, asked.names, asked.seen or (), swap=asked.swap)
            if "result" in changes:
                sheet = with_result(self.library, sheet, asked.result)
            marks = {key: changes[key] for key in ("use", "distinct") if key in changes}
            for rival in rivals:
                sheet = with_names_of(self.library, sheet, self.records.sheet(pile_id, rival)[0])
                if self.records.sheet(pile_id, rival)[0].notes.use and not (other := seen(rival)).notes.distinct:
                    self.records.put(pile_id, replace(other, notes=replace(other.notes, use=None)))
            self.records.put(pile_id, replace(sheet, notes=replace(sheet.notes, **marks)))

        self.once(pile_id, owner, conditions, change)

    def remove_sheet(self, pile_id: str, owner: str | None, sheet_id: str) -> None:
        """Move a sheet and its game to the bin."""
        pile, (sheet, _) = self.records.load(pile_id, owner), self.records.sheet(pile_id, sheet_id)
        self.library.bin.take(sheet_id, pile.owner, f"{sheet.label}, from the pile “{pile.title}”")

    def delete(self, pile_id: str, owner: str | None) -> None:
        """Move a pile and its games to the bin, even one that cannot be opened."""
        for listed in self.records.every(owner):
            if listed.pile.id == pile_id:
                kind = "tournament" if listed.pile.tournament else "pile"
                self.library.bin.take(pile_id, listed.pile.owner, f"The {kind} “{listed.pile.title}”")
                return
        self.records.load(pile_id, owner)  # which says that there is none
