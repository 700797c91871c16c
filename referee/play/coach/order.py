"""The order of shots, as far as it is known."""

from collections.abc import Collection, Sequence
from typing import TypeAlias

from referee.game.ruling import Ruling

# The ids of shots, first to last: ["b1", "a1", "b2"]. Where only part of the order is known, an entry is all the
# shots of a stretch of play: [{"a1", "b1", "b2"}, "a2"]. Shots that are left out count as one stretch at the start.
Order: TypeAlias = Sequence[str | Collection[str]]
Stretches: TypeAlias = list[list[Ruling]]  # one player's shots, in groups that are known to follow one another


def stretches_of(rulings: Sequence[Ruling], order: Order) -> Stretches:
    """These shots in order. Ids of other shots, such as the opponent's or dropped ones, are passed over."""
    entries = ([entry] if isinstance(entry, str) else entry for entry in order)
    places = {shot_id: place for place, entry in enumerate(entries) for shot_id in entry}
    groups: dict[int, list[Ruling]] = {}
    for ruling in rulings:
        groups.setdefault(places.get(ruling.shot.id, -1), []).append(ruling)
    return [groups[place] for place in sorted(groups)]
