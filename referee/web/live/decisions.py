"""The players' word, from a request to a table."""

from collections.abc import Mapping
from typing import Any, TypeVar

from referee.common.errors import UsageError
from referee.game.terms import Terms
from referee.service import settings
from referee.service.live import decisions
from referee.web.live.tables import TableSlot
from referee.web.live.views import is_over, settings_of

Value = TypeVar("Value")

OTHER_GAME = "That was for another game than the one now on the table, so nothing was changed."


def take_decision(place: TableSlot, word: Mapping[str, Any]) -> None:
    """Raises `UsageError` or `StorageError`."""
    table = place.table

    def field(name: str, kind: type[Value]) -> Value:
        if not isinstance(value := word.get(name), kind):
            raise UsageError(f'This needs "{name}", as {kind.__name__}.')
        return value

    # Ids begin again in each game, and a fresh sheet may have come while a dialog was open.
    if word.get("game") and word["game"] != (table.standing.state and table.standing.state.game.id):
        raise UsageError(OTHER_GAME)
    match word.get("kind"):
        case "drop":
            table.decide(lambda t, game: decisions.undo(t, game, field("id", str)))
        case "restore":
            table.decide(lambda t, game: decisions.restore(t, game, field("id", str)))
        case "keep":
            table.decide(lambda t, game: decisions.keep(t, game, field("id", str)))
        case "join":
            table.decide(lambda t, game: decisions.join(t, game, field("ids", list)))
        case "call":
            table.decide(lambda t, game: decisions.call(t, game, field("id", str), field("call", str)))
        case "foul":
            table.decide(lambda t, game: decisions.decide(t, game, field("number", int), stands=field("stands", bool)))
        case "toss":
            table.decide(decisions.toss)
        case "withdraw":
            table.decide(decisions.withdraw)
        case "folded":
            table.confirm_fold()
        case "pause":
            table.pause(paused=field("paused", bool))
        case "settings":
            # After a result, it is likelier the next pair who are at the screen.
            this_game = not is_over(place) or word.get("finished_too") is True
            chosen = settings.changed(settings_of(place), field("changes", dict))
            table.agree(Terms(chosen.agreement, chosen.names), this_game=this_game)
        case "afresh":
            table.start_afresh()
        case _:
            raise UsageError('The referee knows no such "kind" of decision.')
