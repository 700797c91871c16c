"""The order of a game's shots, as far as the turns and a series of photos tell it."""

from collections.abc import Collection, Sequence
from itertools import pairwise, permutations

from referee.game.board import Shot


def with_lost_shot(shots: Sequence[Shot], lost: Shot) -> tuple[Shot, ...]:
    """Put a shot that was found late between two of the opponent's that follow each other, or else first."""
    gaps = (place for place, pair in enumerate(pairwise(shots), 1) if lost.by not in [shot.by for shot in pair])
    place = next(gaps, 0)
    return (*shots[:place], lost, *shots[place:])


def continued(shots: Sequence[Shot], new: Collection[Shot]) -> tuple[Shot, ...] | None:
    """Follow ordered shots with those that a later photo adds. None unless the turns allow just one order.

    A dot that has left no mark comes after any that has, since a fold fires every dot on the sheet.
    """
    if len({shot.by for shot in new}) < len(new):
        return None
    orders = [
        (*shots, *order)
        for order in permutations(new)
        if all(one.by != other.by for one, other in pairwise((*shots[-1:], *order)))
        and all(one.mark.seen >= other.mark.seen for one, other in pairwise(order))
    ]
    return orders[0] if len(orders) == 1 else None
