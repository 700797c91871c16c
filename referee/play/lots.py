"""Chance that a text fixes for good, and trigonometry that comes out the same on every machine.

A library's random streams may change between its releases, and `math.sin` differs in its last digit between
platforms. Hashes, the four operations and square roots do neither, so dealing uses nothing else.
"""

import hashlib
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from referee.common.arrays import Array
from referee.game.board import Point

Item = TypeVar("Item")

RADIANS_A_DEGREE = 0.017453292519943295
SERIES_TERMS = 24  # the next term of the series for a quarter turn is too small for a float to show


class Lots:
    """An endless run of draws, the same for the same text."""

    def __init__(self, text: str) -> None:
        self._key = hashlib.sha256(text.encode("utf-8", "surrogatepass")).digest()
        self._drawn = 0

    def _bytes(self, count: int) -> bytes:
        self._drawn += 1
        return hashlib.shake_128(self._key + self._drawn.to_bytes(8, "big")).digest(count)

    def between(self, least: float, most: float) -> float:
        """A number in this range, any as likely as another."""
        return least + (most - least) * (int.from_bytes(self._bytes(4), "big") / 2**32)

    def choice(self, items: Sequence[Item]) -> Item:
        """One of the items."""
        return items[int(self.between(0, len(items)))]

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        """The items in a new order."""
        return sorted(items, key=lambda _: self.between(0, 1))

    def errors(self, *shape: int) -> Array:
        """An array of bell-shaped errors with a mean of 0 and a deviation of 1, each the sum of three dice."""
        dice = np.frombuffer(self._bytes(3 * int(np.prod(shape))), np.uint8).reshape(3, *shape).astype(np.float64)
        return np.asarray((dice[0] + dice[1] + dice[2] - 382.5) / 128)


def heading(degrees: float) -> Point:
    """The cosine and sine of an angle. They are exact at every quarter turn."""
    quarters, rest = divmod(degrees, 90)
    x, y, real, imaginary = 0.0, 0.0, 1.0, 0.0
    for order in range(1, SERIES_TERMS):
        x, y = x + real, y + imaginary
        step = rest * RADIANS_A_DEGREE / order
        real, imaginary = -imaginary * step, real * step
    for _ in range(int(quarters) % 4):
        x, y = -y, x
    return x, y
