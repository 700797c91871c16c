"""The players' pens: what their colour says of who fired, and their names in plain words."""

import colorsys

import numpy as np

from referee.common.arrays import Array, Image
from referee.game.board import PLAYERS, Player
from referee.photo.reading import Pen
from referee.vision.ink.density import hue, hue_gap

DISTINCT = 0.11  # between hues: nearer than this, two inks are one pen
TWO_PENS = 0.25  # between the hues of two single blots, which are noisier
SCATTER = 0.05  # of one pen's hue from dot to dot
FURTHEST = 6.0  # a hue counts for no more than this, since a player may borrow a pen
SHAPE_VOTES = 5.0  # a player fires with the pen of their own shapes: that counts as much as two plain shots
GREY = 0.2  # saturation below which an ink has no colour
PENCIL_LIGHTNESS = 0.3  # the core of a black pen's dot is darker
HUES = (
    (14, "red"),
    (45, "orange"),
    (68, "yellow"),
    (178, "green"),
    (258, "blue"),
    (305, "purple"),
    (342, "pink"),
    (360, "red"),
)


def _two_hues(hues: Array, shape_hues: Array) -> Array | None:
    """The hues of two pens, if the dots show two."""
    if len(hues) < 4:  # too few to part by themselves, so they must match the two sides' shapes
        gap = np.linalg.norm(shape_hues[0] - shape_hues[1])
        nearest = np.linalg.norm(hues[:, None] - shape_hues, axis=2).min(1)
        return shape_hues if gap > DISTINCT and np.median(nearest) < 0.5 * gap else None
    along = (hues - hues.mean(0)) @ np.linalg.svd(hues - hues.mean(0), full_matrices=False)[2][0]
    order, share = np.argsort(along), len(hues) // 3  # turns alternate, so each pen has about half
    pens = np.array([np.median(hues[order[:share]], axis=0), np.median(hues[order[-share:]], axis=0)])
    scatter = np.median(np.linalg.norm(hues[:, None] - pens, axis=2).min(1))
    return pens if np.linalg.norm(pens[0] - pens[1]) > max(DISTINCT, 4 * scatter) else None


def odds_by_colour(inks: Array, odds_for_a: Array, shape_inks: Array, plain: Array) -> Array:
    """How far each ink is towards A's pen and away from B's, as a log likelihood ratio.

    Which pen is A's is settled by the `plain` shots (`odds_for_a`, from their appearance) and by each half's shapes.
    """
    hues, shape_hues = hue(inks), hue(shape_inks)
    if not plain.any() or (pens := _two_hues(hues[plain], shape_hues)) is None:
        return np.zeros(len(inks))
    gap = np.linalg.norm(pens[0] - pens[1])
    along = (hues - pens.mean(0)) @ (pens[0] - pens[1]) / gap
    odds = np.clip(along * gap / max(SCATTER, gap / 5) ** 2, -FURTHEST, FURTHEST)
    by_shapes = np.clip((shape_hues[0] - shape_hues[1]) @ (pens[0] - pens[1]) / gap**2, -1, 1)
    first_is_a = np.tanh(odds) @ (plain * np.clip(odds_for_a, -3, 3)) + SHAPE_VOTES * by_shapes * max(
        1, plain.sum() / 3
    )
    return np.asarray(odds * np.tanh(first_is_a / 2))


def has_colour(picture: Image) -> bool:
    """False for a black-and-white photo, in which no pen can be named."""
    return bool(np.ptp(picture[::5, ::5], axis=2).max() > 3)


def name_ink(ink: Array) -> Pen:
    """A pen, from the density of its ink."""
    blue, green, red = np.exp(-ink).tolist()
    turn, saturation, value = colorsys.rgb_to_hsv(red, green, blue)
    name = next(name for end, name in HUES if turn * 360 <= end)
    if saturation < GREY or saturation * value < 0.09:
        name = "pencil" if value > PENCIL_LIGHTNESS else "black"
    elif name in ("orange", "red") and value < 0.55 and turn * 360 % 340 > 12 and turn < 0.5:
        name = "brown"
    return Pen(name, (round(red * 255), round(green * 255), round(blue * 255)))


def name_pens(dot_inks: dict[Player, list[Array]], shape_inks: Array) -> dict[Player, Pen]:
    """Each player's pen, from their dots, or from their shapes if they have not fired."""
    inks = np.array([np.median(dot_inks[p], axis=0) if dot_inks[p] else shape_inks[i] for i, p in enumerate(PLAYERS)])
    darkness = inks.sum(1)
    alike = hue_gap(inks[0], inks[1]) < DISTINCT / 2
    if alike and (darkness.max() < 1.4 * darkness.min() or not all(dot_inks.values())):
        return dict.fromkeys(PLAYERS, name_ink(inks[darkness.argmax()]))
    return {player: name_ink(ink) for player, ink in zip(PLAYERS, inks, strict=True)}
