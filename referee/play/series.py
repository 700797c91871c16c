"""The boards of a booklet, from the easiest to the hardest."""

from string import ascii_lowercase

from referee.game.board import Point
from referee.game.printed import LEVELS
from referee.game.rules import RuleSet
from referee.play.dealing import Deal, deal
from referee.play.seeds import plain_seed

BOARDS = 25


def deal_series(seed: str, rules: RuleSet, count: int, paper_mm: Point) -> tuple[Deal, ...]:
    """Boards of each level in equal parts, each with a seed of its own. Raises `UsageError` as `deal` does.

    They are in the order of their ratings or, with no shapes to rate, of their levels and how far their folds lean.
    """
    deals = (
        deal(f"{plain_seed(seed)}-{letter}", rules, count, paper_mm, LEVELS[index * len(LEVELS) // BOARDS])
        for index, letter in enumerate(ascii_lowercase[:BOARDS])
    )
    return tuple(sorted(deals, key=lambda dealt: dealt.rating or 45 - abs(dealt.angle_deg % 90 - 45)))
