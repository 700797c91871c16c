"""All that can be done with kept piles. Every method blocks, so the routes call them from worker threads."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

from referee.errors import NotFoundError, RefereeError, UsageError
from referee.failure import Failure
from referee.game.board import PLAYERS
from referee.service import settings
from referee.service.games import Ruled
from referee.service.library import Library
from referee.storage.piles import PileStore
from referee.storage.records import Decision, KeptPile, PileSheet, Seat, Settings, new_id, now
from referee.tournament.entries import Entry, Play
from referee.tournament.inputs import natural_order
from referee.tournament.seats import tidy
from referee.tournament.standings import Pile

HELD_GAMES = 2000  # ruled and summed up, at some 40 kB each; ruling a whole pile after each change would take seconds
SETTINGS = ("rules", "unseen", "extra_shot", "touch")
USUAL_TITLE = "Results"


@dataclass(frozen=True)
class Scored:
    """A kept pile, scored. Its sheets are in the order of its results."""

    kept: KeptPile
    pile: Pile
    observations: tuple[str | None, ...]  # by sheet; it changes when the sheet's picture does


class Piles:
    """The piles of one library. Whoever changes one is `changing` from loading it to saving it and its games."""

    def __init__(self, library: Library) -> None:
        self.library, self.records = library, PileStore(library.database)
        self.changing = partial(library.database.transaction, writing=True)
        self._found = lru_cache(HELD_GAMES)(self._find)

    def start(self, owner: str) -> KeptPile:
        """Keep a new, empty pile."""
        self.records.save(pile := KeptPile(new_id(), owner, USUAL_TITLE, now()))
        return pile

    def current(self, pile_id: str, owner: str | None) -> KeptPile:
        """A pile, less the games that have been deleted from the kept games."""
        pile, games = self.records.load(pile_id, owner), self.library.games.ids()
        return replace(pile, sheets=tuple(sheet for sheet in pile.sheets if sheet.failure or sheet.id in games))

    def put(self, pile: KeptPile, sheet: PileSheet) -> None:
        """Save a pile with one of its sheets changed."""
        self.records.save(replace(pile, sheets=tuple(sheet if s.id == sheet.id else s for s in pile.sheets)))

    def score(self, pile_id: str, owner: str | None) -> Scored:
        """Score a pile's games as they stand."""
        kept = self.current(pile_id, owner)
        kept = replace(kept, sheets=tuple(sorted(kept.sheets, key=lambda sheet: natural_order(sheet.label))))
        changed_at = {entry.id: entry.changed_at for entry in self.library.games.listings(kept.owner)}
        entries, observations = [], []
        for sheet in kept.sheets:
            try:
                found, observation = (
                    (sheet.failure, None) if sheet.failure else self._found(sheet.id, changed_at.get(sheet.id))
                )
            except RefereeError as error:  # one damaged game does not hide the others
                found, observation = Failure.of(error), None
            entries.append(Entry(sheet.label, found, sheet.notes, sheet.copies))
            observations.append(observation)
        return Scored(kept, Pile.of(entries), tuple(observations))

    def change(self, pile_id: str, owner: str | None, changes: Mapping[str, Any]) -> None:
        """Change a pile's title, or the settings of it and all its games. Raises `UsageError`."""
        chosen = {key: value for key, value in changes.items() if key in SETTINGS}
        settings.changed(Settings(), chosen)
        with self.changing():
            pile = self.current(pile_id, owner)
            title = _typed(changes.get("title", pile.title), "title") or USUAL_TITLE
            self.records.save(pile := replace(pile, title=title, settings={**pile.settings, **chosen}))
            for sheet in pile.sheets if chosen else ():
                with suppress(NotFoundError):
                    self.library.change_settings(self.library.games.load(sheet.id, None), pile.settings)

    def change_sheet(self, pile_id: str, owner: str | None, sheet_id: str, changes: Mapping[str, Any]) -> None:
        """Take the organiser's `names`, `result` or `use` for one sheet. Raises `UsageError`."""
        with self.changing():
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
        with self.changing():
            pile = self.current(pile_id, owner)
            self._delete_games([pile.sheet(sheet_id)])
            self.records.save(replace(pile, sheets=tuple(sheet for sheet in pile.sheets if sheet.id != sheet_id)))
        self.library.photos.remove_game(sheet_id)

    def delete(self, pile_id: str, owner: str | None) -> None:
        """Forget a pile and its games."""
        with self.changing():
            self._delete_games(sheets := self.current(pile_id, owner).sheets)
            self.records.delete(pile_id)
        for sheet in sheets:
            self.library.photos.remove_game(sheet.id)

    def _delete_games(self, sheets: Iterable[PileSheet]) -> None:
        for sheet in sheets:
            if not sheet.failure:
                self.library.games.delete(sheet.id, None)

    def _name(self, sheet: PileSheet, typed: object) -> tuple[Seat, ...]:
        """Name the halves of a game, and return the names that still have no half."""
        if not isinstance(typed, list) or len(typed) != 2:
            raise UsageError('"names" must be a list of two names.')
        names = [_typed(name, "name") for name in typed]
        game = None if sheet.failure else self.library.games.load(sheet.id, None)
        if game is None or not game.step.observation.has_game:
            return tuple(Seat(name) for name in names if name)
        self.library.change_settings(game, {"names": {p: name for p, name in zip(PLAYERS, names, strict=True) if name}})
        return () if all(names) else sheet.notes.seats

    def _find(self, game_id: str, _changed_at: str | None) -> tuple[Play | Failure, str]:
        ruled = Ruled.of(self.library.games.load(game_id, None))
        observation = ruled.game.step.observation
        return Play.of(ruled.case) if ruled.case else Failure.of(observation.reading.no_game()), observation.id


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
