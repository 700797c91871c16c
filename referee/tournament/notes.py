"""The names and the result that the organiser gives one sheet of a kept pile."""

from contextlib import suppress
from dataclasses import replace

from referee.errors import NotFoundError, UsageError
from referee.game.board import PLAYERS
from referee.service.library import Library, with_settings
from referee.service.settings import LONGEST_NAME
from referee.storage.records import Decision, KeptGame, PileSheet, Seat
from referee.tournament.seats import folded, tidy


def typed(text: object, noun: str) -> str:
    """Text from a field, tidied. Raises `UsageError`."""
    if not isinstance(text, str) or len(tidy(text)) > LONGEST_NAME:
        raise UsageError(f"A {noun} may have up to {LONGEST_NAME} characters.")
    return tidy(text)


def renamed(library: Library, sheet: PileSheet, given: object, *, swap: bool) -> PileSheet:
    """The sheet once its halves are named. None leaves a name as it is. An entered win stays with its winner."""
    if not isinstance(given, list) or len(given) != 2:
        raise UsageError('"names" must be a list of two names.')
    game = _game(library, sheet)
    was = _names(game, sheet)
    names = [old if new is None else typed(new, "name") for old, new in zip(was, given, strict=True)][
        :: -1 if swap else 1
    ]
    notes = replace(sheet.notes, seats=tuple(Seat(name) for name in names) if any(names) else ())
    if game:
        library.save(with_settings(game, {"names": {p: name for p, name in zip(PLAYERS, names, strict=True) if name}}))
        notes = replace(notes, seats=() if all(names) else sheet.notes.seats)
    if notes.decision and (place := _winners_place(notes.decision, was)) is not None:
        place = 1 - place if was[place] and folded(was[place]) == folded(names[1 - place]) else place
        notes = replace(notes, decision=Decision("won", names[place] or None, PLAYERS[place]))
    return replace(sheet, notes=notes)


def with_result(library: Library, sheet: PileSheet, word: object) -> PileSheet:
    """The sheet with the result that `decision_word` names. Raises `UsageError`."""
    known = [None, Decision("draw"), Decision("as-played"), *(Decision("won", half=half) for half in PLAYERS)]
    if isinstance(word, str) and word.startswith("name:"):
        decision: Decision | None = Decision("won", typed(word.removeprefix("name:"), "name"))
    elif word in (words := list(map(decision_word, known))):
        decision = known[words.index(str(word))]
    else:
        raise UsageError("There is no such result.")
    if decision and decision.half:
        decision = replace(decision, winner=_names(_game(library, sheet), sheet)[PLAYERS.index(decision.half)] or None)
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


def _winners_place(decision: Decision, names: list[str]) -> int | None:
    if decision.winner and folded(decision.winner) in (known := list(map(folded, names))):
        return known.index(folded(decision.winner))
    return PLAYERS.index(decision.half) if decision.half else None
