"""All that people can choose or change without a second reading of the photo."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from referee.game.corrections import Corrections
from referee.game.printed import BoardCode
from referee.game.rules import RULE_SETS, Agreement

UNCHOSEN = Agreement(rules_from="sheet")


@dataclass(frozen=True)
class GameOptions:
    """The rules, the players' names and their corrections."""

    agreement: Agreement = UNCHOSEN
    names: Mapping[str, str] = field(default_factory=dict)  # see `name_players`
    corrections: Corrections = field(default_factory=Corrections)


def with_board_rules(agreement: Agreement, code: BoardCode | None) -> Agreement:
    """The agreement under the rules of a board's code, unless people chose theirs."""
    if code is None or agreement.rules_from == "people":
        return agreement
    return replace(agreement, rules=RULE_SETS[code.rules], rules_from="board")
