"""All that can be done with kept piles. Every method blocks, so the routes call them from worker threads."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from referee.errors import NoGameError, NotFoundError, RefereeError, UsageError
from referee.game.board import PLAYERS
from referee.pile.entries import Decision, Entry, Play
from referee.pile.finding import natural_order
from referee.pile.seats import Seat, tidy
from referee.pile.standings import Pile
from referee.report.failure import Failure
from referee.web import settings
from referee.web.games import Ruled, Settings, new_id
from referee.web.library import Library
from referee.web.pile.records import KeptPile, Records, Sheet
from referee.web.store.database import now
from referee.web.wording import for_page

HELD_GAMES = 2000  # ruled and summed up, at some 40 kB each; ruling a whole pile after each change would take seconds
SETTINGS = ("rules", "unseen", "extra_shot", "touch")
USUAL_TITLE = "Results"


@dataclass(frozen=True)
class Scored:
    """A kept pile, scored. Its sheets are in the order of its results."""

    kept: KeptPile
    pile: Pile
    sights: tuple[str | None, ...]  # by sheet; it changes when the sheet's picture does


class Piles:
    """The piles of one library. Whoever changes one holds `lock` from loading it to saving it."""

    def __init__(self, library: Library) -> None:
        self.library, self.records, self.lock = library, Records(library.folder / "piles"), threading.Lock()
        self._found = lru_cache(HELD_GAMES)(self._find)

    def start(self, owner: str) -> KeptPile:
        """Keep a new, empty pile."""
        self.records.save(pile := KeptPile(new_id(), owner, USUAL_TITLE, now()))
        return pile

    def current(self, pile_id: str, owner: str | None) -> KeptPile:
        """A pile, less the games that have been deleted from the kept games."""
        pile, games = self.records.load(pile_id, owner), self.library.database.ids()
        return replace(pile, sheets=tuple(sheet for sheet in pile.sheets if sheet.failure or sheet.id in games))

    def put(self, pile: KeptPile, sheet: Sheet) -> None:
        """Save a pile with one of its sheets changed."""
        self.records.save(replace(pile, sheets=tuple(sheet if s.id == sheet.id else s for s in pile.sheets)))

    def score(self, pile_id: str, owner: str | None) -> Scored:
        """Score a pile's games as they stand."""
        kept = self.current(pile_id, owner)
        kept = replace(kept, sheets=tuple(sorted(kept.sheets, key=lambda sheet: natural_order(sheet.label))))
        changed_at = {entry.id: entry.changed_at for entry in self.library.database.entries(kept.owner)}
        entries, sights = [], []
        for sheet in kept.sheets:
            try:
                found, sight = (
                    (sheet.failure, None) if sheet.failure else self._found(sheet.id, changed_at.get(sheet.id))
                )
            except RefereeError as error:  # one damaged game does not hide the others
                found, sight = Failure.of(error), None
            entries.append(Entry(sheet.label, found, sheet.notes, sheet.copies))
            sights.append(sight)
        pile = Pile.of(entries)
        return Scored(kept, replace(pile, notices=tuple(map(for_page, pile.notices))), tuple(sights))

    def change(self, pile_id: str, owner: str | None, changes: Mapping[str, Any]) -> KeptPile:
        """Change a pile's title, or the settings that its games start with. Raises `UsageError`."""
        chosen = {key: value for key, value in changes.items() if key in SETTINGS}
        settings.changed(Settings(), chosen)
        with self.lock:
            pile = self.current(pile_id, owner)
            title = _typed(changes.get("title", pile.title), "title") or USUAL_TITLE
            self.records.save(pile := replace(pile, title=title, settings={**pile.settings, **chosen}))
        return pile

    def rule_again(self, pile: KeptPile, sheet: Sheet) -> None:
        """Give one game its pile's settings."""
        with suppress(NotFoundError):
            self.library.change_settings(self.library.database.game(sheet.id, None), pile.settings)

    def change_sheet(self, pile_id: str, owner: str | None, sheet_id: str, changes: Mapping[str, Any]) -> None:
        """Take the organiser's `names`, `result` or `use` for one sheet. Raises `UsageError`."""
        with self.lock:
            pile = self.current(pile_id, owner)
            sheet = pile.sheet(sheet_id)
            notes = sheet.notes
            if "result" in changes:
                notes = replace(notes, decision=_decision(changes["result"]))
            if "use" in changes:
                if not isinstance(changes["use"], bool | None):
                    raise UsageError('"use" must be true, false or null.')
                notes = replace(notes, use=changes["use"])
            if "names" in changes:
                notes = replace(notes, seats=self._name(sheet, changes["names"]))
            self.put(pile, replace(sheet, notes=notes))

    def remove_sheet(self, pile_id: str, owner: str | None, sheet_id: str) -> None:
        """Take a sheet out of its pile, and delete its game."""
        with self.lock:
            pile = self.current(pile_id, owner)
            self._delete_game(pile.sheet(sheet_id))
            self.records.save(replace(pile, sheets=tuple(sheet for sheet in pile.sheets if sheet.id != sheet_id)))

    def delete(self, pile_id: str, owner: str | None) -> None:
        """Forget a pile and its games."""
        with self.lock:
            for sheet in self.current(pile_id, owner).sheets:
                self._delete_game(sheet)
            self.records.delete(pile_id)

    def _delete_game(self, sheet: Sheet) -> None:
        with suppress(NotFoundError):
            self.library.delete(sheet.id, None)

    def _name(self, sheet: Sheet, typed: object) -> tuple[Seat, ...]:
        """Name the halves of a game, and return the names that still have no half."""
        if not isinstance(typed, list) or len(typed) != 2:
            raise UsageError('"names" must be a list of two names.')
        names = [_typed(name, "name") for name in typed]
        game = None if sheet.failure else self.library.database.game(sheet.id, None)
        if game is None or not game.step.sight.has_game:
            return tuple(Seat(name) for name in names if name)
        self.library.change_settings(game, {"names": {p: name for p, name in zip(PLAYERS, names, strict=True) if name}})
        return () if all(names) else sheet.notes.seats

    def _find(self, game_id: str, _changed_at: str | None) -> tuple[Play | Failure, str]:
        ruled = Ruled.of(self.library.database.game(game_id, None))
        sight = ruled.game.step.sight
        if ruled.case is None:
            return Failure(NoGameError.code, for_page(str(sight.reading.why_no_game))), sight.id
        play = Play.of(ruled.case)
        warnings = tuple(replace(warning, message=for_page(warning.message)) for warning in play.warnings)
        return replace(play, warnings=warnings), sight.id


def decision_word(decision: Decision | None) -> str:
    """A decision as the page holds it."""
    if decision is None or decision.kind != "won":
        return decision.kind if decision else ""
    return f"half:{decision.half}" if decision.half else f"name:{decision.winner}"


def _decision(word: object) -> Decision | None:
    known = [None, Decision("draw"), Decision("as-played"), *(Decision("won", half=half) for half in PLAYERS)]
    if isinstance(word, str) and word.startswith("name:"):
        return Decision("won", _typed(word.removeprefix("name:"), "name"))
    for decision in known:
        if decision_word(decision) == word:
            return decision
    raise UsageError("There is no such result.")


def _typed(text: object, noun: str) -> str:
    if not isinstance(text, str) or len(tidy(text)) > settings.LONGEST_NAME:
        raise UsageError(f"A {noun} may have up to {settings.LONGEST_NAME} characters.")
    return tidy(text)
