"""All that the page shows of a pile, so that it needs no rules of its own, and the report that it exports."""

from contextlib import suppress
from typing import Any

from referee.errors import RefereeError
from referee.game.board import PLAYERS
from referee.game.wording import counted
from referee.report.pile_pictures import Pictures, draw_pictures
from referee.service import settings
from referee.service.games import case_of, with_closer_photos
from referee.service.library import Library
from referee.storage.records import Decision, KeptPile, PileSheet, Settings
from referee.tournament.page import report_html
from referee.tournament.piles import SETTINGS, Scored, decision_word
from referee.tournament.results import Result
from referee.tournament.seats import folded
from referee.tournament.standings import COLUMNS, TIE_BREAKS


def listed_dict(pile: KeptPile) -> dict[str, Any]:
    """A pile in a list."""
    return {"id": pile.id, "title": pile.title, "added_at": pile.added_at, "size": counted(len(pile.sheets), "sheet")}


def pile_dict(scored: Scored) -> dict[str, Any]:
    """A whole pile."""
    kept, pile = scored.kept, scored.pile
    chosen = settings.settings_dict(settings.changed(Settings(), kept.settings))
    names = {line.name for line in pile.standings} | {seat.name for sheet in kept.sheets for seat in sheet.notes.seats}
    return {
        **listed_dict(kept),
        "settings": {key: chosen[key] for key in SETTINGS},
        "summary": pile.summary,
        "rules": pile.rules,
        "notices": pile.notices,
        "columns": COLUMNS,
        "standings": [{"player": folded(line.name), "cells": line.cells} for line in pile.standings],
        "tie_breaks": TIE_BREAKS,
        "names": sorted(names),
        "sheets": list(map(_sheet_dict, kept.sheets, pile.results, scored.observations)),
    }


def report_of(scored: Scored, library: Library) -> bytes:
    """The page to print."""
    pictures = [
        _pictures(library, sheet, result) if result.entry.play else None
        for sheet, result in zip(scored.kept.sheets, scored.pile.results, strict=True)
    ]
    return b"".join(report_html(scored.pile, pictures, scored.kept.title))


def _pictures(library: Library, sheet: PileSheet, result: Result) -> Pictures | None:
    """None for a game that has lost its photo, or has changed since it was scored."""
    with suppress(RefereeError):
        game = library.games.load(sheet.id, None)
        case, load = case_of(game), library.reader(game.id, game.settings).load
        drawn = draw_pictures(load(game.step.observation.photo), with_closer_photos(case, game, load))
        if all(call.id in drawn.calls for call in result.open_calls):
            return drawn
    return None


def _sheet_dict(sheet: PileSheet, result: Result, observation: str | None) -> dict[str, Any]:
    play = result.entry.play
    if play:
        halves = [play.halves[player] for player in PLAYERS]
        fields = [(f"{h.place.capitalize()} half" + (f" ({h.pen})" if h.pen else ""), h.name or "") for h in halves]
    else:
        typed = [seat.name for seat in sheet.notes.seats] + ["", ""]
        fields = [("One player", typed[0]), ("The other player", typed[1])]
    return {
        "id": sheet.id,
        "label": sheet.label,
        "picture": observation and ("sheet.jpg" if play else "photo.jpg"),
        "sight": observation,
        "status": result.status,
        "headline": result.headline,
        "remarks": result.remarks + result.warnings,
        "fields": [{"label": label, "name": name} for label, name in fields],
        "players": [folded(player.name) for player in result.players],
        "calls": [call.id for call in result.open_calls],
        "result": decision_word(sheet.notes.decision),
        "choices": [{"value": decision_word(decision), "label": label} for decision, label in _choices(result)],
        "use": sheet.notes.use,
        "has_twins": bool(result.twins),
    }


def _choices(result: Result) -> list[tuple[Decision | None, str]]:
    play, players = result.entry.play, result.players
    choices: list[tuple[Decision | None, str]] = [(None, "As ruled")]
    if play:
        choices.append((Decision("as-played"), "Accept as played"))
    if play and (not players or players[0].half):
        choices += [(Decision("won", half=player), f"{play.halves[player].title} won") for player in PLAYERS]
    else:
        choices += [(Decision("won", player.name), f"{player.name} won") for player in players]
    choices.append((Decision("draw"), "A draw"))
    if (made := result.entry.notes.decision) not in [decision for decision, _ in choices]:
        choices.append((made, f"{made.winner} won" if made and made.winner else "As chosen before"))
    return choices
