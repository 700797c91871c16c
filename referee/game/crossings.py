"""A crossing-out as the players' own record of a hit. It tips a close call, and cannot outweigh a plain one."""

import math
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from referee.game.board import Shape, Shot
from referee.game.chance import margin_for

Contact: TypeAlias = tuple[float, str, float]  # a margin, the shape that it is measured to, and the chance of that hit

HIT_AND_CROSSED = 0.7  # of the shapes that were hit, on a sheet whose players cross out; the last often is not
MISSED_AND_CROSSED = 0.06  # of the rest: players miscall a close one, and cross by other rules
PLAIN = 0.01  # a chance of a hit that is so near to 0 or 1 is left as it was measured


def hit_ratios(shapes: Sequence[Shape], *, is_followed: bool) -> dict[str, float]:
    """How much likelier the look of each shape is if it was hit than if not. Empty where nobody crosses out.

    In a game that is followed, a shot is ruled before anyone could cross out, so the lack of a cross says nothing.
    """
    if max((shape.p_crossed for shape in shapes), default=0) < 0.9:
        return {}

    def likelihood(shape: Shape, crossed: float) -> float:
        return shape.p_crossed * crossed + (1 - shape.p_crossed) * (1 - crossed)

    ratios = {shape.id: likelihood(shape, HIT_AND_CROSSED) / likelihood(shape, MISSED_AND_CROSSED) for shape in shapes}
    return {name: max(ratio, 1) for name, ratio in ratios.items()} if is_followed else ratios


def weigh_crossings(contacts: Mapping[int, list[Contact]], shots: Sequence[Shot], ratios: Mapping[str, float]) -> None:
    """Update, in place and by Bayes's rule, each shot's contacts. A margin moves with its chance."""
    takes = [
        (index, shape, chance * shots[index].p_real) for index, own in contacts.items() for _, shape, chance in own
    ]
    for index, own in contacts.items():
        for place, (_, shape, chance) in enumerate(own):
            if PLAIN < chance < 1 - PLAIN:
                spared = math.prod(1 - other for by, target, other in takes if target == shape and by != index)
                odds = chance / (1 - chance) * ratios[shape] / (spared + (1 - spared) * ratios[shape])
                before, after = (margin_for(p, shots[index].mark.spread_mm) for p in (chance, odds / (1 + odds)))
                margin_mm = own[place][0] + after - before
                own[place] = (margin_mm if margin_mm * after > 0 else after), shape, odds / (1 + odds)
