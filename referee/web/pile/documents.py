"""All that the page shows of a pile, so that it needs no rules of its own, and the report that it exports."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from referee.common.errors import RefereeError
from referee.game.board import PLAYERS
from referee.game.wording import counted
from referee.report.pile_pictures import Pictures, draw_pictures
from referee.service import settings
from referee.service.games import analysis_of, as_last_played, with_closer_photos
from referee.service.library import Library
from referee.storage.records import Decision, KeptPile, PileSheet, Settings
from referee.tournament.entries import DoubtfulCall, Play
from referee.tournament.notes import decision_word
from referee.tournament.page import report_html
from referee.tournament.piles import SETTINGS
from referee.tournament.results import Result
from referee.tournament.scorer import Scored
from referee.tournament.seats import folded
from referee.tournament.standings import Standings


def listed_dict(pile: KeptPile, sheets: int) -> dict[str, Any]:
    """A pile in a list."""
    return {"id": pile.id, "title": pile.title, "added_at": pile.added_at, "size": counted(sheets, "sheet")}


def pile_dict(scored: Scored, seen: int | None) -> dict[str, Any]:
    """A pile, with only the sheets that may look different to someone who has seen one of its revisions."""
    kept, pile, rows = scored.kept, scored.pile, scored.rows
    chosen = settings.settings_dict(settings.changed(Settings(), kept.settings)) | {"rules": kept.settings.get("rules")}
    names = {line.name for line in pile.standings.lines} | {seat.name for row in rows for seat in row.sheet.notes.seats}
    ids = {row.entry: row.sheet.id for row in rows}
    new = {row.entry for row in rows if seen is None or not row.revision <= seen <= scored.revision}
    return {
        **listed_dict(kept, len(rows)),
        "revision": scored.revision,
        "settings": {key: chosen[key] for key in SETTINGS},
        "summary": pile.summary,
        "rules": pile.rules,
        "alerts": pile.alerts,
        "notices": [notice for notice in pile.notices if notice not in pile.alerts],
        **table_dict(pile.standings),
        "to_settle": [ids[result.entry] for result in pile.to_settle],
        "names": sorted(filter(None, names)),
        "order": [row.sheet.id for row in rows],
        "sheets": [
            _sheet_dict(row.sheet, result, row.observation)
            for row, result in zip(rows, pile.results, strict=True)
            if row.entry in new or not new.isdisjoint(result.twins)
        ],
    }


def table_dict(standings: Standings) -> dict[str, Any]:
    """Give any standings in the form that the page draws."""
    lines = [{"player": folded(line.name), "cells": standings.cells(line)} for line in standings.lines]
    return {"columns": standings.columns, "standings": lines, "tie_breaks": standings.ranking}


def matters_of(play: Play | None, calls: Sequence[DoubtfulCall], doubt: str | None) -> list[str]:
    """List what the organiser can settle in a game: the referee's question, and then each open call by its shot."""
    return ["question"] * bool(doubt and play and play.has_question) + [call.id for call in calls]


def report_of(scored: Scored, library: Library) -> bytes:
    """The page to print."""
    pictures = [
        _pictures(library, row.sheet, result) if result.entry.play else None
        for row, result in zip(scored.rows, scored.pile.results, strict=True)
    ]
    return b"".join(report_html(scored.pile, pictures, scored.kept.title))


def _pictures(library: Library, sheet: PileSheet, result: Result) -> Pictures | None:
    """None for a game that has lost its photo, or has changed since it was scored."""
    with suppress(RefereeError):
        game = as_last_played(library.games.load(sheet.id, None))
        analysis, load = analysis_of(game), library.reader(game.id, game.settings).load
        drawn = draw_pictures(load(game.step.observation.photo), with_closer_photos(analysis, game, load))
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
        "doubtful": bool(result.doubt),
        "calls": matters_of(play, result.open_calls, result.doubt),
        "result": decision_word(_as_chosen(result)),
        "choices": [{"value": decision_word(decision), "label": label} for decision, label in _choices(result)],
        "use": sheet.notes.use,
        "distinct": sheet.notes.distinct,
        "is_back": result.entry.is_back,
        "has_twins": bool(result.twins),
    }


def _as_chosen(result: Result) -> Decision | None:
    """The organiser's decision, in the form that `_choices` offers it."""
    decision, players = result.entry.notes.decision, result.players
    if decision is None or decision.kind != "won":
        return decision
    if result.winner is None:
        return Decision("won", half=decision.half) if decision.half and result.entry.play else decision
    return (
        Decision("won", half=PLAYERS[result.winner])
        if players[0].half
        else Decision("won", players[result.winner].name)
    )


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
    if (made := _as_chosen(result)) not in [decision for decision, _ in choices]:
        choices.append((made, f"{made.winner} won" if made and made.winner else "As chosen before"))
    return choices
