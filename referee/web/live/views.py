"""All that the live screen and the read-only scoreboard draw and say. Nothing here knows where a dot will land."""

from referee.game.board import PLAYERS
from referee.game.wording import listed
from referee.report import words
from referee.report.verdict import Json
from referee.service.live import events
from referee.service.live.game import LiveGame
from referee.service.live.table import Snapshot, Table
from referee.service.settings import settings_dict
from referee.storage.records import Settings
from referee.web.live.speech import spoken
from referee.web.live.still import Still
from referee.web.live.tables import LONGEST_SIDE_PX, NO_FRAMES, TableSlot

MOST_NEWS = 12  # more events than one keyframe gives, even when it catches up
FOUL_IN_VIEW = 2  # shots: the one that a foul belongs to, and the reply. Then the players have let it pass
CHECKS = {"whole": "Whole sheet", "near": "Near", "sharp": "Sharp", "lit": "Well lit"}
FRESH_SHEET = "A fresh sheet starts a new game."


def version(place: TableSlot, *, with_guide: bool) -> str:
    """What changes whenever a view does."""
    table = place.table
    guide = hash((table.guide, table.options.agreement, _size_px(table))) if with_guide else 0
    return f"{place.id}.{table.standing.revision}.{place.is_fed:d}.{guide:x}"


def scoreboard_view(place: TableSlot) -> Json:
    """The score and the calls, for anyone who has the link."""
    return {"version": version(place, with_guide=False)} | _board(place, place.table.standing)


def screen_view(place: TableSlot) -> Json:
    """Give the scoreboard's view, with the framing guide and all that the players can decide."""
    stamp, table = version(place, with_guide=True), place.table
    standing = table.standing
    view = {"version": stamp, "has_own_camera": place.has_own_camera, "longest_side_px": LONGEST_SIDE_PX}
    view |= _board(place, standing) | {"guide": _guide(table) if place.is_fed and not standing.outage else None}
    view["warnings"] = [event["message"] for event in standing.events if event["event"] == "warning"][-1:]
    page = {"rules_are_inferred": (chosen := settings_of(place)).rules_from == "sheet"}
    if standing.state is None:
        return view | {"game": {"settings": settings_dict(chosen), "page": page}}
    still, game = place.stills.of(standing.state), standing.state.game
    return view | {
        "game": {"id": game.id, "settings": settings_dict(chosen), "page": still.page | page, "new": []},
        "open_fouls": _open_fouls(standing, game),
        "undone": list(game.options.corrections.dropped),
        "is_kept": is_over(place),
        "has_page": is_over(place) and table.has_kept(game),
    }


def is_over(place: TableSlot) -> bool:
    """Whether the game on the table has a result, and so is kept."""
    state = place.table.standing.state
    return bool(state and state.game.reading.shots and state.game.has_result)


def settings_of(place: TableSlot) -> Settings:
    """Give the settings of the game, or of the next one. After a result the names are still that game's."""
    state, options = place.table.standing.state, place.table.options
    if state is None:
        return Settings.of(options.agreement, options.names)
    own = place.stills.of(state).settings
    return Settings.of(options.agreement, own.names) if is_over(place) and place.is_agreed else own


def _board(place: TableSlot, standing: Snapshot) -> Json:
    outage = standing.outage or (standing.blind if place.is_fed else NO_FRAMES)
    view = {"table": place.id, "announced": standing.announced, "paused": standing.paused}
    if standing.state is None:
        headline = "Paused" if standing.paused else "Waiting for a sheet"
        view |= {"outage": outage if place.has_own_camera else None}
        return view | {"headline": headline, "line": "", "board": None, "news": []}
    still, game = place.stills.of(standing.state), standing.state.game
    page, is_over = still.page, game.has_result
    turn = None if is_over else game.pending[0].by if game.pending else game.turn
    faults = [] if game.has_begun else [warning["message"] for warning in page["warnings"]]
    players = [
        {key: player[key] for key in ("id", "title", "colour", "won", "tally")}
        | {"left": len(game.analysis.judgement.state.standing(player["id"])), "to_play": player["id"] == turn}
        for player in page["players"]
    ]
    board = {key: page[key] for key in ("sight", "size", "shapes", "shots")} | {"id": game.id, "players": players}
    board |= {"faults": faults, "caveat": page["caveat"] if is_over else None}
    board["fouls"] = [foul["message"] for foul in _open_fouls(standing, game) if foul["in_view"]]
    headline, line = _heading(game, game.analysis.players.titles[turn] if turn else None)
    return view | {
        "outage": None if game.ended else outage,
        "headline": "Paused" if standing.paused else headline,
        "line": "The referee is not looking, and will catch up." if standing.paused else line,
        "board": board,
        "news": _news(place, standing, still, faults),
    }


def _heading(game: LiveGame, due: str | None) -> tuple[str, str]:
    analysis = game.analysis
    if game.has_result:
        headline = words.headline(analysis) if game.is_decided else "The game was left unfinished"
        return headline + "?" * (not game.ended), f"{words.explanation(analysis)} {FRESH_SHEET * game.ended}".strip()
    if game.pending:
        inked = listed([analysis.players.titles[p] for p in PLAYERS if any(each.by == p for each in game.pending)])
        covered = all(each.folded for each in game.pending)
        return (
            f"{due} to play",
            "Lay the sheet open, with no hand on it." if covered else f"A dot by {inked}. Fold and press.",
        )
    line = (
        words.explanation(analysis)
        if analysis.judgement.outcome.reason == "reply-owed"
        else "Ink a dot, fold and press."
    )
    return f"{due} to play" if due else "Either may play" if analysis.judgement.rulings else "Either may start", line


def _news(place: TableSlot, standing: Snapshot, still: Still, faults: list[str]) -> list[Json]:
    """The last events since the table was loaded, numbered so that a page tells each once."""
    recent, question = standing.events[-MOST_NEWS:], (still.page["question"] or {}).get("text", "")
    return [
        {
            "number": number,
            "shot": event.get("shot", {}).get("id"),
            "say": spoken(event, still.state.game.analysis, faults, question),
        }
        for number, event in enumerate(recent, standing.announced - len(recent) + 1)
        if number > place.told_before
    ]


def _open_fouls(standing: Snapshot, game: LiveGame) -> list[Json]:
    kinds = [event["event"] for event in standing.events]
    shots_since = [kinds[place:].count("shot") for place, kind in enumerate(kinds) if kind == "foul"]
    fresh = sum(count < FOUL_IN_VIEW for count in shots_since)
    return [
        {
            "number": number,
            "message": events.foul_words(game, foul),
            "in_view": not game.ended and (number > len(game.fouls) - fresh or foul in game.deciding_fouls),
        }
        for number, foul in enumerate(game.fouls, 1)
        if not foul.decided
    ]


def _guide(table: Table) -> Json:
    guide = table.guide
    return {
        "checks": [{"title": title, "met": _plain(getattr(guide, name))} for name, title in CHECKS.items()],
        "advice": guide.advice,
        "size_px": _size_px(table),
        **table.undistorter.as_taken({"corners_px": guide.corners_px}),
    }


def _plain(met: object) -> bool | None:
    return None if met is None else bool(met)


def _size_px(table: Table) -> tuple[int, ...] | None:
    return table.frame.pixels.shape[1::-1] if table.frame else None
