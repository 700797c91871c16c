"""Small pieces of plain English that warnings and reports share."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from referee.game.board import Player

Titles: TypeAlias = Mapping[Player, str]  # each player's name as it stands in a sentence


def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 shape", "3 misses"."""
    return f"{number} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"


def listed(words: Sequence[str], last: str = "and") -> str:
    """Words in a row: "a1, a2 and b4"."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)
