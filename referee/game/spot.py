"""Is this one in? The ruling on a lone mark and shape."""

from dataclasses import dataclass

from referee.game.board import Blot, Shape
from referee.game.margin import Contacts
from referee.game.rules import RULE_SETS, RuleSet
from referee.game.ruling import Call, hit_is_in_doubt


@dataclass(frozen=True)
class SpotRuling:
    """The answer under one rule set."""

    rules: RuleSet
    margin_mm: float
    p_hit: float

    @property
    def call(self) -> Call:
        """Hit or miss."""
        return "hit" if self.margin_mm > 0 else "miss"

    @property
    def contested(self) -> bool:
        """Whether the photo leaves real doubt."""
        return hit_is_in_doubt(self.p_hit)


def rule_spot(mark: Blot, shape: Shape, rules: RuleSet) -> tuple[SpotRuling, ...]:
    """The answer under the chosen rules, then under each of the others."""
    order = [rules, *(other for other in RULE_SETS.values() if other != rules)]
    contact = Contacts.of([mark], [shape])
    margins = {each: contact.margins_mm(each) for each in order}
    return tuple(SpotRuling(each, float(m[0]), contact.chances(m)[0]) for each, m in margins.items())
