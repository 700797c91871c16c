"""Plane geometry on arrays of points. With y downwards, the inside of a clockwise outline is on its right."""

import numpy as np

from referee.common.arrays import Array, Points


def cross(first: Points, second: Points) -> Array:
    """Positive where `second` points to the right of `first`."""
    return np.asarray(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0])


def right_of(directions: Points) -> Points:
    """The directions after a quarter turn to the right."""
    return np.stack([-directions[..., 1], directions[..., 0]], axis=-1)


def length(vectors: Points) -> Array:
    """The length of each vector."""
    return np.asarray(np.hypot(vectors[..., 0], vectors[..., 1]))


def side_vectors(corners: Points) -> Points:
    """From each corner of an outline to the next."""
    return np.asarray(np.roll(corners, -1, axis=-2) - corners)


def area(corners: Points) -> Array:
    """The area of each outline, positive if it is clockwise."""
    return np.asarray(cross(corners, np.roll(corners, -1, axis=-2)).sum(axis=-1) / 2)


def is_convex(corners: Points, least_sine: float = 0.0) -> bool:
    """Whether an outline turns right at every corner, by an angle whose sine is above `least_sine`."""
    sides = side_vectors(corners)
    following = np.roll(sides, -1, axis=0)
    return bool((cross(sides, following) > least_sine * length(sides) * length(following)).all())


def reach(start: Points, direction: Points, other_start: Points, other_direction: Points) -> Array:
    """How many times `direction` it is from `start` to the other line; huge if they are parallel."""
    sine = cross(direction, other_direction)
    return np.asarray(cross(other_start - start, other_direction) / np.where(np.abs(sine) < 1e-9, 1e-9, sine))


def ramp(values: Array, zero: float, one: float) -> Array:
    """A soft threshold: 0 at `zero` and beyond, 1 at `one` and beyond, and straight between."""
    return np.asarray(np.clip((values - zero) * (1 / (one - zero)), 0, 1))
