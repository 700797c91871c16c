"""What an organiser can change in a tournament. Each edit gives the tournament after it, and words for the record."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any, TypeAlias, get_args

from referee.common.errors import UsageError
from referee.game.wording import counted, listed
from referee.service.arguments import choose
from referee.storage.records import now
from referee.storage.tournaments import CloseCalls, Entered, Entrant, Match, TimeUp, Tournament
from referee.tournament.notes import typed
from referee.tournament.rounds.class_list import told_apart
from referee.tournament.rounds.fixtures import Fixture, result_words
from referee.tournament.rounds.state import State
from referee.tournament.seats import folded

Request: TypeAlias = Mapping[str, Any]
Edited: TypeAlias = tuple[Tournament, str]

MOST_ROUNDS, MOST_MINUTES = 50, 600
LINKS = {"room": "the projector's link", "send": "the link that sends sheets", "season": "the season's link"}
OPTIONS = {
    "shapes": "When time is up, most shapes left wins.",
    "draw": "When time is up, the game is drawn.",
    "stand": "On a close call the referee's ruling stands.",
    "look": "The organiser looks at close calls.",
}


def whole_number(given: object, least: int, most: int, subject: str) -> int:
    """Check that a value is a whole number within bounds. Raises `UsageError`."""
    if type(given) is not int or not least <= given <= most:
        raise UsageError(f"{subject} must be a whole number from {least} to {most}.")
    return given


def player_named(tournament: Tournament, name: object) -> int:
    """Find an entrant's number by their name. Raises `UsageError`."""
    names = [folded(entrant.name) for entrant in tournament.entrants]
    if folded(str(name)) not in names:
        raise UsageError(f"No player is called “{name}”. Spell the name as the standings do.")
    return names.index(folded(str(name)))


def round_number(state: State, number: object) -> int:
    """Check the number of a round, which by default is the last. Raises `UsageError`."""
    if not state.rounds:
        raise UsageError("No round has been paired yet.")
    return whole_number(len(state.rounds) if number is None else number, 1, len(state.rounds), "The round")


def fixture_at(state: State, request: Request) -> Fixture:
    """Find the match at a request's `table`, in its `round` or else the last. Raises `UsageError`."""
    fixtures = state.rounds[round_number(state, request.get("round")) - 1]
    return fixtures[whole_number(request.get("table"), 1, len(fixtures), "The table") - 1]


def _pair(state: State, request: Request) -> Edited:
    if state.hindrance:
        raise UsageError(f"The next round cannot be paired yet. {state.hindrance}")
    if state.tournament.finished:
        raise UsageError("The tournament was finished early. Resume it to pair another round.")
    if not state.pairing.has_more():
        raise UsageError("There is no further round to play.")
    rounds = (*state.tournament.rounds, state.pairing.next_round())
    if all(match.b is None for match in rounds[-1]) and not (state.tournament.system == "knockout" and rounds[-1]):
        raise UsageError("No two players who could meet are here for the next round.")
    return replace(state.tournament, rounds=rounds, clock_ends=None), f"Paired round {len(rounds)}."


def _unpair(state: State, request: Request) -> Edited:
    if not state.rounds or any(each.result for each in state.rounds[-1]):
        raise UsageError("Only a round that has no result yet can be taken back.")
    rounds = state.tournament.rounds[:-1]
    return replace(state.tournament, rounds=rounds, clock_ends=None), f"Took back round {len(rounds) + 1}."


def _finish(state: State, request: Request) -> Edited:
    tournament = state.tournament
    if state.is_over or not any(each.result for each in state.fixtures.values()):
        raise UsageError("Only a tournament that is under way, and has a result, can be finished early.")
    if state.rounds[-1] and not any(each.result for each in state.rounds[-1]):
        tournament = _unpair(state, request)[0]
    words = f"Finished early, in round {len(tournament.rounds)}."
    if len(tournament.rounds) < len(state.rounds):
        words += f" Round {len(state.rounds)} had no result. To add its sheets, resume and pair it again first."
    return replace(tournament, finished=True, clock_ends=None), words


def _resume(state: State, request: Request) -> Edited:
    if not state.tournament.finished:
        raise UsageError("The tournament was not finished early, so there is nothing to resume.")
    return replace(state.tournament, finished=False), "Resumed."


def _play_off(state: State, request: Request) -> Edited:
    if not (drawn := [each.match for each in state.to_play_off]):
        raise UsageError("Only a drawn match in a knockout's last round is played off.")
    *earlier, last = state.tournament.rounds
    last = tuple(replace(m, entered=None, play_offs=m.play_offs + 1) if m in drawn else m for m in last)
    words = " ".join(f"{each.title}. It was drawn, and is played off on a new board." for each in state.to_play_off)
    return replace(state.tournament, rounds=(*earlier, last)), words


def _renewed(tournament: Tournament, use: str) -> Tournament:
    return replace(tournament, renewals={**tournament.renewals, use: tournament.renewals.get(use, 0) + 1})


def _renew_link(state: State, request: Request) -> Edited:
    use = choose(request.get("link", ""), LINKS, "The link")
    return _renewed(state.tournament, use), f"Replaced {LINKS[use]}."


def _swap(state: State, request: Request) -> Edited:
    tournament = state.tournament
    one, other = (player_named(tournament, request.get(key)) for key in ("player", "other"))
    matches, places = tournament.rounds[-1] if state.rounds else (), {one: other, other: one}
    if one == other or not any({match.a, match.b} & {one, other} for match in matches):
        raise UsageError("To swap, name two players, of whom at least one is in this round.")
    if any(each.result and {each.match.a, each.match.b} & {one, other} for each in state.rounds[-1]):
        raise UsageError("One of them has a result in this round already, so they cannot be swapped.")
    swapped = tuple(
        replace(m, a=places.get(m.a, m.a), b=None if m.b is None else places.get(m.b, m.b)) for m in matches
    )
    names = listed([tournament.entrants[player].name for player in (one, other)])
    words = f"Swapped {names} in round {len(state.rounds)}."
    earlier = {frozenset((m.a, m.b)) for matches in tournament.rounds[:-1] for m in matches}
    for table, match in enumerate(swapped, 1):
        if match not in matches and match.b is not None:
            words += f" Print table {table} again{': it is a rematch' * ({match.a, match.b} in earlier)}."
        elif match not in matches and {match.a, None} in earlier:
            words += f" {tournament.entrants[match.a].name} has had a bye already."
    return replace(tournament, rounds=(*tournament.rounds[:-1], swapped)), words


def _result(state: State, request: Request) -> Edited:
    fixture, rounds = fixture_at(state, request), list(state.tournament.rounds)
    if (entered := request.get("result") or None) not in (None, *get_args(Entered)):
        raise UsageError("There is no such result.")
    changed: Match = replace(fixture.match, entered=entered)
    rounds[fixture.round - 1] = tuple(changed if m == fixture.match else m for m in rounds[fixture.round - 1])
    said = result_words(entered, fixture.names) if entered else "As ruled"
    later = " Later rounds stay as they were paired." * (fixture.round < len(rounds))
    return replace(
        state.tournament, rounds=tuple(rounds)
    ), f"{fixture.title}. {said}. It was: {fixture.headline}.{later}"


def _add(state: State, request: Request) -> Edited:
    tournament = state.tournament
    if tournament.system == "knockout" and tournament.rounds:
        raise UsageError("Nobody can join a knockout once it is paired. Take the first round back, and pair it again.")
    (name,) = told_apart([typed(request.get("player"), "name")], [entrant.name for entrant in tournament.entrants])
    return replace(tournament, entrants=(*tournament.entrants, Entrant(name))), f"Added {name}."


def _with_entrant(tournament: Tournament, player: int, **changes: Any) -> Tournament:
    entrants = (replace(each, **changes) if place == player else each for place, each in enumerate(tournament.entrants))
    return replace(tournament, entrants=tuple(entrants))


def _presence(state: State, request: Request) -> Edited:
    player, number = player_named(state.tournament, request.get("player")), len(state.rounds) + 1
    words = {"in": "plays on", "sits-out": f"sits out round {number}", "left": f"has left before round {number}"}
    presence = choose(request.get("presence", ""), words, "A player's presence")
    if presence == "sits-out" and state.tournament.system == "knockout":
        raise UsageError("Nobody can sit a knockout's round out. Wait for them, or enter a forfeit.")
    changes = {"has_left": presence == "left", "sits_out": number if presence == "sits-out" else None}
    return _with_entrant(
        state.tournament, player, **changes
    ), f"{state.tournament.entrants[player].name} {words[presence]}."


def _rename(state: State, request: Request) -> Edited:
    player, names = player_named(state.tournament, request.get("player")), [e.name for e in state.tournament.entrants]
    was = names.pop(player)
    (name,) = told_apart([typed(request.get("name"), "name")], names)
    return _with_entrant(state.tournament, player, name=name), f"Renamed {was} to {name}."


def with_options(tournament: Tournament, request: Request) -> Tournament:
    """Take any `time_up`, `close_calls`, `rounds` and `season`, which is empty for none. Raises `UsageError`."""
    time_up = choose(request.get("time_up") or tournament.time_up, get_args(TimeUp), "What happens when time is up")
    calls = choose(
        request.get("close_calls") or tournament.close_calls, get_args(CloseCalls), "The rule for close calls"
    )
    planned = tournament.planned
    if request.get("rounds") is not None and tournament.system != "knockout":
        planned = whole_number(request["rounds"], max(1, len(tournament.rounds)), MOST_ROUNDS, "The number of rounds")
    season = tournament.season if request.get("season") is None else typed(request["season"], "season's name") or None
    return replace(tournament, time_up=time_up, close_calls=calls, planned=planned, season=season)


def _options(state: State, request: Request) -> Edited:
    changed, was = with_options(state.tournament, request), state.tournament.season
    if was and folded(was) != folded(changed.season or ""):  # one season's link must not open another
        changed = _renewed(changed, "season")
    rounds = f" {counted(changed.planned, 'round')}." * bool(changed.planned)
    season = f" It is in the season “{changed.season}”." * bool(changed.season)
    return changed, f"{OPTIONS[changed.time_up]} {OPTIONS[changed.close_calls]}{rounds}{season}"


def _clock(state: State, request: Request) -> Edited:
    minutes = whole_number(request.get("minutes"), 0, MOST_MINUTES, "The minutes")
    words = f"Started the clock at {counted(minutes, 'minute')}." if minutes else "Stopped the clock."
    return replace(state.tournament, clock_ends=now(timedelta(minutes=minutes)) if minutes else None), words


EDITS: dict[str, Callable[[State, Request], Edited]] = {
    "pair": _pair,
    "unpair": _unpair,
    "finish": _finish,
    "resume": _resume,
    "play-off": _play_off,
    "renew-link": _renew_link,
    "swap": _swap,
    "result": _result,
    "add": _add,
    "presence": _presence,
    "rename": _rename,
    "options": _options,
    "clock": _clock,
}
