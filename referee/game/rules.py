"""The rule sets, and the choices that players make on top of them."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from referee.game.board import Shape

RulesName: TypeAlias = Literal["fold-to-fire", "foldshot", "foldshot-digital"]
RulesFrom: TypeAlias = Literal["people", "board", "sheet", "default"]
# A mark that does not show lies where the fold puts it, or is a miss. With `ask` its dot may be pending instead.
Unseen: TypeAlias = Literal["ask", "mirror", "miss"]


@dataclass(frozen=True)
class RuleSet:
    """One published game."""

    name: RulesName
    title: str
    deciding_point: Literal["deepest", "outermost", "centre"]  # the point of the mark that must be inside
    hit_rule: str  # the same, in words
    plays_round_out: bool  # whether a side that is out may reply, and both out is a draw
    uniform_shapes: bool  # whether all shapes are of one kind and size
    level_fold: bool  # whether the fold must run straight across an upright sheet
    code_word: str  # in a printed board's QR code, which has room for three capitals
    credit: str


FOLD_TO_FIRE = RuleSet(
    "fold-to-fire",
    "Fold to Fire",
    "deepest",
    "a shot hits if any part of its mark is inside a shape",
    plays_round_out=False,
    uniform_shapes=False,
    level_fold=False,
    code_word="FTF",
    credit="Fold to Fire is by Travis Flesher",
)
FOLDSHOT = RuleSet(
    "foldshot",
    "Foldshot",
    "outermost",
    "a shot hits if its whole mark is inside a shape, clear of the outline",
    plays_round_out=True,
    uniform_shapes=True,
    level_fold=True,
    code_word="FS",
    credit="Foldshot is published by paperclash.com",
)
FOLDSHOT_DIGITAL = RuleSet(
    "foldshot-digital",
    "Digital Foldshot",
    "centre",
    "a shot hits if the centre of its mark is inside a shape",
    plays_round_out=True,
    uniform_shapes=True,
    level_fold=True,
    code_word="FSD",
    credit=FOLDSHOT.credit,
)
# A new one goes last, since the order gives each printed code its mask.
RULE_SETS: dict[str, RuleSet] = {rules.name: rules for rules in (FOLD_TO_FIRE, FOLDSHOT, FOLDSHOT_DIGITAL)}


@dataclass(frozen=True)
class Agreement:
    """All that the players agreed to play by."""

    rules: RuleSet = FOLD_TO_FIRE
    unseen: Unseen = "mirror"
    extra_shot: bool = False  # the house rule that grants another shot after a hit
    touch: bool = False  # the house rule that a mark on a shape's line hits it
    rules_from: RulesFrom = "people"  # unless people chose, a board's code gives the rules, or else the sheet may

    @property
    def all_fired(self) -> "Agreement":
        """The same agreement, for a game in which something else than one photo tells which dots wait."""
        return replace(self, unseen="mirror") if self.unseen == "ask" else self

    def target(self, shape: Shape) -> Shape:
        """A shape as it is ruled on. The house rule `touch` treats every shape as a stick figure."""
        return replace(shape, stick=True) if self.touch else shape


def rules_at(shape: Shape | None, rules: RuleSet) -> RuleSet:
    """The rule set whose deciding point applies at a shape: any part of a mark hits a stick figure."""
    return FOLD_TO_FIRE if shape and shape.stick else rules
