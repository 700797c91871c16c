"""The names and the result that the organiser gives one sheet of a kept pile."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from referee.common.errors import NotFoundError, StaleError, UsageError
from referee.game.board import PLAYERS
from referee.service.games import as_last_played
from referee.service.library import Library, with_settings
from referee.service.settings import LONGEST_NAME
from referee.storage.log import KeptGame
from referee.storage.records import Decision, PileSheet, Seat
from referee.tournament.seats import folded, place_names, tidy


def typed(text: object, noun: str) -> str:
    """Text from a field, tidied. Raises `UsageError`."""
    if not isinstance(text, str) or len(tidy(text)) > LONGEST_NAME:
        raise UsageError(f"A {noun} may have up to {LONGEST_NAME} characters.")
    return tidy(text)


def renamed(
    library: Library, sheet: PileSheet, given: Sequence[str | None], seen: Sequence[list[str] | None], *, swap: bool
) -> PileSheet:
    """The sheet once its halves are named. None leaves a name as it is. An entered win stays with its winner.

    `seen` may hold, for each half, the names that the typist knows of. Raises `StaleError` if it has another.
    """
    game = _game(library, sheet)
    was = _names(game, sheet)
    names = [old if new is None else typed(new, "name") for old, new in zip(was, given, strict=True)]
    for old, new, known in zip(was, names, seen, strict=False):
        if old != new and known is not None and old not in [typed(name, "name") for name in known]:
            raise StaleError(f"The name “{old}”" if old else "That name")
    names = names[::-1] if swap else names
    notes = replace(sheet.notes, seats=tuple(Seat(name) for name in names) if any(names) else ())
    if game:
        library.save(with_settings(game, {"names": {p: name for p, name in zip(PLAYERS, names, strict=True) if name}}))
        notes = replace(notes, seats=() if all(names) else sheet.notes.seats)
    for pair in (was, names):  # so the decision knows the latest spellings
        if notes.decision and all(pair) and (place := _winners_place(notes.decision, pair)) is not None:
            notes = replace(notes, decision=_won(pair, place))
    return replace(sheet, notes=notes)


def with_names_of(library: Library, sheet: PileSheet, twin: PileSheet) -> PileSheet:
    """A photo that has no names takes those of another of its sheet, by their pens if those tell."""
    game, other = _game(library, sheet), _game(library, twin)
    if not game or not other or any(_names(game, sheet)) or not all(names := _names(other, twin)):
        return sheet
    pens = as_last_played(other).step.observation.reading.pens
    seats = tuple(Seat(name, pens[p].name if p in pens else None) for p, name in zip(PLAYERS, names, strict=True))
    library.save(with_settings(game, {"names": place_names(as_last_played(game).step.observation.reading, seats)}))
    return replace(sheet, notes=replace(sheet.notes, seats=seats))


def with_result(library: Library, sheet: PileSheet, word: str) -> PileSheet:
    """The sheet with the result that `decision_word` names. Raises `UsageError`."""
    known = [None, Decision("draw"), Decision("as-played"), *(Decision("won", half=half) for half in PLAYERS)]
    if word.startswith("name:"):
        decision: Decision | None = Decision("won", typed(word.removeprefix("name:"), "name"))
    elif word in (words := list(map(decision_word, known))):
        decision = known[words.index(word)]
    else:
        raise UsageError("There is no such result.")
    if decision and decision.half:
        decision = _won(_names(_game(library, sheet), sheet), PLAYERS.index(decision.half))
    return replace(sheet, notes=replace(sheet.notes, decision=decision))


def decision_word(decision: Decision | None) -> str:
    """A decision as the page holds it."""
    if decision is None or decision.kind != "won":
        return decision.kind if decision else ""
    return f"half:{decision.half}" if decision.half else f"name:{decision.winner}"


def _game(library: Library, sheet: PileSheet) -> KeptGame | None:
    """The sheet's game, if it has halves to name."""
    with suppress(NotFoundError):
        if (game := library.games.load(sheet.id, None)).step.observation.last_played:
            return game
    return None


def _names(game: KeptGame | None, sheet: PileSheet) -> list[str]:
    if game:
        return [game.settings.names.get(player.lower(), "") for player in PLAYERS]
    return [*(seat.name for seat in sheet.notes.seats), "", ""][:2]


def _won(names: list[str], place: int) -> Decision:
    return Decision("won", names[place] or None, PLAYERS[place], names[1 - place] or None)


def _winners_place(decision: Decision, names: list[str]) -> int | None:
    known = list(map(folded, names))
    for name, order in ((decision.winner, known), (decision.loser, known[::-1])):
        if name and folded(name) in order:
            return order.index(folded(name))
    return PLAYERS.index(decision.half) if decision.half else None
