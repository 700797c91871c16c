"""The order of shots, as far as it is known."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeAlias

from referee.game.ruling import Ruling

# The ids of shots, first to last: ["b1", "a1", "b2"]. Where only part of the order is known, an entry is all the
# shots of a stretch of play: [{"a1", "b1", "b2"}, "a2"]. A shot that is left out may have been fired at any time.
Order: TypeAlias = Sequence[str | Collection[str]]


@dataclass(frozen=True)
class Fired:
    """One player's shots."""

    stretches: tuple[Sequence[Ruling], ...]  # groups that are known to follow one another
    undated: Sequence[Ruling]

    @property
    def every(self) -> list[Ruling]:
        """All of them."""
        return list(chain(*self.stretches, self.undated))


def in_order(rulings: Sequence[Ruling], order: Order) -> Fired:
    """These shots in order. Ids of other shots, such as the opponent's or dropped ones, are passed over."""
    entries = ({entry} if isinstance(entry, str) else set(entry) for entry in order)
    stretches = [stretch for ids in entries if (stretch := [ruling for ruling in rulings if ruling.shot.id in ids])]
    dated = {ruling.shot.id for ruling in chain(*stretches)}
    return Fired(tuple(stretches), [ruling for ruling in rulings if ruling.shot.id not in dated])
