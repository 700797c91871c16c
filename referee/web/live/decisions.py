"""The players' word, from a request to a table."""

from functools import partial
from typing import Any, TypeAlias

import msgspec

from referee.common.errors import UsageError
from referee.game.corrections import AnyCommand, Folded
from referee.game.options import GameOptions
from referee.service import settings
from referee.service.live import decisions
from referee.service.requests import by_kind
from referee.web.live.tables import TableSlot
from referee.web.live.views import is_over, settings_of

OTHER_GAME = "That was for another game than the one now on the table, so nothing was changed."


class _AtTable(msgspec.Struct, tag_field="kind", tag=str.lower):
    """A word that only a live table takes. Its kind is the name of its class."""


class Foul(_AtTable):
    number: int
    stands: bool


class Pause(_AtTable):
    paused: bool


class Settings(_AtTable):
    changes: dict[str, Any]
    finished_too: bool = False


class Toss(_AtTable): ...


class Withdraw(_AtTable): ...


class Afresh(_AtTable): ...


Decision: TypeAlias = AnyCommand | Foul | Pause | Settings | Toss | Withdraw | Afresh


def take_decision(place: TableSlot, word: dict[str, Any]) -> None:
    """Do what a request says at a table. Raises `UsageError` or `StorageError`."""
    table = place.table
    # Ids begin again in each game, and a fresh sheet may have come while a dialog was open.
    if word.get("game") and word["game"] != (table.standing.state and table.standing.state.game.id):
        raise UsageError(OTHER_GAME)
    match by_kind(word, Decision, "decision"):
        case Foul(number, stands):
            table.decide(partial(decisions.decide, number=number, stands=stands))
        case Toss():
            table.decide(decisions.toss)
        case Withdraw():
            table.decide(decisions.withdraw)
        case Folded():
            table.confirm_fold()
        case Pause(paused):
            table.pause(paused=paused)
        case Settings(changes, finished_too):
            table.catch_up()
            chosen = settings.changed(settings_of(place), changes)
            # After a result, it is likelier the next pair who are at the screen.
            table.agree(GameOptions(chosen.agreement, chosen.names), this_game=finished_too or not is_over(place))
            place.is_agreed = True
        case Afresh():
            table.start_afresh()
        case command:
            table.decide(partial(decisions.correct, command=command))
