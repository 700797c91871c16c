"""A figure's own ink, told by the figure network from a window that is fitted to the figure."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from referee.common.arrays import Array, Image, Points
from referee.vision import networks
from referee.vision.ink.density import PAPER, density, hue, strengths
from referee.vision.ink.segmentation import PX_PER_MM, Segmentation
from referee.vision.shapes.cores import Proposal

SIDE_PX = 128
PLANES = 10  # that the network is shown
MAPS = ("inside", "line", "strokes")  # that it gives, as the sheet network does, but of one figure alone
VOTES = ("figure", "aside", "stick", "crossed")
ROOM, ROOM_MM, LEAST_MM = 1.1, 7, 28  # a window is so much wider than its figure, and at least so wide
CROWDED, WIDEST_MM = 60, 120  # to bound time and memory: more proposals get one window each, and none grows wider
POINT_PX = 3.0  # the spread of the spot that says which figure is meant
DRAWN = 0.3  # the chance from which a pixel is on a figure
SAME, SHARED = 0.5, 0.08  # two figures that each claim so much of the other are one; so little is no accident
VAGUE = 0.04  # the mean doubt of a figure's pixels. A plain outline has only that of its edge, which is less
REFITS = 2
NEAR_EDGE, LOOSE = 0.03, 0.7  # a window is fitted again if its figure is so near its edge, or needs so little of it
ONE_PEN, ALIKE = 0.05, 0.15  # the hue of one pen's lines scatters so far, and lies so far from that of its dots
_DENSITIES = density(np.arange(256)).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Masks:
    """What the network made of one window."""

    proposal: Proposal
    window: Array  # its two corners, in the sheet's pixels
    maps: Image  # at the sheet's size, with a plane for each of `MAPS`
    votes: dict[str, float]

    @cached_property
    def body(self) -> Image:
        """The chance that each pixel is on the figure."""
        return np.asarray(np.minimum(cv2.transform(self.maps, np.ones((1, len(MAPS)))), 1))

    @cached_property
    def box_px(self) -> Points:
        """The two corners of the figure, in the sheet's pixels."""
        left, top, width, height = cv2.boundingRect((self.body > DRAWN).view(np.uint8))
        return np.asarray(self.window[0] + np.array([(left, top), (left + width, top + height)]))

    def claim(self, other: "Masks") -> float:
        """How much of another figure this one takes for its own."""
        if (np.maximum(self.window[0], other.window[0]) >= np.minimum(self.window[1], other.window[1])).any():
            return 0.0
        theirs = np.maximum(other.body - DRAWN, 0)
        return float(np.vdot(cropped(self.body, other.window - self.window[0]), theirs) / (theirs.sum() + 1))


def sheet_planes(seen: Segmentation) -> Image:
    """The colours and the first maps of a sheet, as two pictures of four planes, which OpenCV can shrink."""
    chances = (seen.inside, seen.line + seen.strokes, seen.enlarged(seen.annotation), seen.enlarged(seen.core))
    *maps, blots = (cv2.convertScaleAbs(each, alpha=255) for each in (*chances, seen.dots + seen.marks))
    return np.stack([cv2.merge([seen.even, blots]), cv2.merge(maps)])


def window_round(box_px: Points) -> Array:
    """The two corners of the window for a figure that has these two."""
    side = max(ROOM * np.ptp(box_px, axis=0).max() + ROOM_MM * PX_PER_MM, LEAST_MM * PX_PER_MM)
    return np.asarray(np.round(box_px.mean(0) - side / 2).astype(int) + np.array([[0], [round(side)]]))


def cropped(picture: Image, window: Array, beyond: tuple[int, ...] | int = 0) -> Image:
    """The pixels of a window, and this value where it reaches beyond the picture."""
    low, high = np.clip(window, 0, picture.shape[1::-1])
    part = np.full((*np.ptp(window, axis=0)[::-1], *picture.shape[2:]), beyond, picture.dtype)
    (left, top), (right, bottom) = np.maximum((low, high) - window[0], 0)
    part[top:bottom, left:right] = picture[low[1] : high[1], low[0] : high[0]]
    return part


def resized(picture: Image) -> Image:
    """A window's pixels at the network's size."""
    method = cv2.INTER_AREA if min(picture.shape[:2]) > SIDE_PX else cv2.INTER_LINEAR
    return cv2.resize(picture, (SIDE_PX, SIDE_PX), interpolation=method)


def _two_pens(even: Image, lines: Image, annotation: Image, pens: Array) -> Image:
    """Ink along the first principal component of its hues: over 0 in the figure's pen, and under 0 in another.

    The figure's is the one that is like its own side's dots, unlike the other's, and less taken for an annotation.
    """
    inks = cv2.GaussianBlur(cv2.LUT(even, _DENSITIES), (3, 3), 0).reshape(-1, 3)
    amounts = np.minimum(inks @ np.full(3, 1 / 3, np.float32) - 0.04, 0.4)
    inked, plane = np.flatnonzero(amounts > 0), np.zeros(len(inks), np.float32)
    hues, amounts, lines, annotation = hue(inks[inked]), amounts[inked], lines.flat[inked], annotation.flat[inked]
    weights = amounts * np.minimum(lines + annotation, 1)
    weights /= weights.sum() + 1e-6
    hues -= (mean := weights @ hues)
    variances, axes = np.linalg.eigh(hues.T * weights @ hues)
    axis, scatter = axes[:, -1], np.sqrt(abs(variances[-1]))
    along, either = np.clip(hues @ axis / (scatter + ONE_PEN), -2, 2), np.array([1, -1])
    alike = np.exp(-np.linalg.norm(mean + np.outer(either, axis)[:, None] * scatter - pens, axis=2) / ALIKE)
    plane[inked] = along * 4 * amounts * np.sign(either @ alike @ either + along @ (weights * (lines - annotation)))
    return plane.reshape(even.shape[:2])


def shown(planes: Image, window: Array, place_px: Points, pens: Array) -> Array:
    """What the network is given: a window of the sheet's planes, its pens told apart, and a spot on one figure."""
    picture, maps = resized(cropped(planes[0], window, (PAPER, PAPER, PAPER, 0))), resized(cropped(planes[1], window))
    even, blots = cv2.cvtColor(picture, cv2.COLOR_BGRA2BGR), picture[..., 3:]
    chances = np.dstack([maps, blots]) * np.float32(1 / 255)
    place = (place_px - window[0]) / np.ptp(window, axis=0) * SIDE_PX
    across, down = np.exp(-(((np.arange(SIDE_PX) - place[:, None]) / POINT_PX) ** 2) / 2).astype(np.float32)
    parted = _two_pens(even, chances[..., 1], chances[..., 2], pens)
    return np.dstack([strengths(even), parted, 2 * chances, 4 * np.outer(down, across)]).transpose(2, 0, 1)


def _run(picture: Array) -> tuple[Array, Array]:
    (odds,), (votes,) = networks.run("figure", ("maps", "votes"), picture=picture[None])
    return networks.unpack(networks.chances(odds), 2), votes[:, 2:6, 2:6].mean((1, 2))


def _inside(maps: Image, first: Image, *, crossed: bool) -> Image:
    """A figure's inside, with help from the sheet network's, which is finer where the figure is large or slender."""
    inside = maps[..., 0]
    if not crossed:  # all the paper that its lines enclose
        rims, _ = cv2.findContours((maps.sum(2) > DRAWN).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        inside = np.maximum(inside, first * cv2.fillPoly(np.zeros(inside.shape, np.uint8), rims, 1))
    if (coarseness := len(maps) // SIDE_PX) > 1 and np.vdot(first, inside) > 0.9 * inside.sum():
        reach = np.ones((4 * coarseness + 1,) * 2, np.uint8)
        inside = np.clip(first, cv2.erode(inside, reach), cv2.dilate(inside, reach))
    return inside


def _look(planes: Image, window: Array, proposal: Proposal) -> Masks:
    """A vague figure is shown again, on its side and with the network's own maps, and the two answers are averaged."""
    maps, votes = _run(picture := shown(planes, window, proposal.place_px, proposal.pens))
    if votes[0] > 0 and np.vdot(maps[::2], 1 - maps[::2]) > VAGUE * maps[::2].sum():
        picture[4:6] = 2 * maps[0], 2 * np.minimum(maps[1] + maps[2], 1)
        again, ballots = _run(picture.swapaxes(1, 2))
        maps, votes = (maps + again.swapaxes(1, 2)) / 2, (votes + ballots) / 2
    maps = cv2.resize(cv2.merge(list(maps)), np.ptp(window, axis=0))
    chances = dict(zip(VOTES, networks.chances(votes).tolist(), strict=True))
    maps[..., 0] = _inside(maps, cropped(planes[1], window)[..., 0] / np.float32(255), crossed=chances["crossed"] > 0.5)
    return Masks(proposal, window, maps, chances)


def _again(planes: Image, found: Masks, box_px: Points) -> Masks:
    window = window_round(box_px)
    is_bounded = np.ptp(window[:, 0]) < max(WIDEST_MM * PX_PER_MM, 1.5 * np.ptp(found.proposal.box_px, axis=0).max())
    return _look(planes, window, found.proposal) if is_bounded else found


def _fitted(planes: Image, found: Masks) -> Masks:
    """A figure that runs out of its window, or is lost in it, gets a better one."""
    for _ in range(REFITS if max(found.votes["figure"], found.proposal.core) > 0.5 else 0):
        side, box = len(found.body), found.box_px - found.window[0]
        fits = min(box.min(), side - box.max()) > NEAR_EDGE * side and np.ptp(window_round(box)[:, 0]) > LOOSE * side
        if fits or not box.any():
            break
        found = _again(planes, found, found.box_px)
    return found


def _with_neighbours(planes: Image, masks: Masks, found: list[Masks]) -> Masks:
    """Figures that share some ink and not all may be pieces of one, so each gets a window round them all."""
    claims = ((each, masks.claim(each), each.claim(masks)) for each in found if each.proposal.core > 0.5)
    boxes = [each.box_px for each, *both in claims if max(both) > SHARED and min(both) < SAME]
    corners = np.concatenate([masks.box_px, *boxes])
    return _again(planes, masks, np.array([corners.min(0), corners.max(0)])) if boxes else masks


def find_masks(planes: Image, proposals: list[Proposal]) -> list[Masks]:
    """The figure at each proposal."""
    found = [_look(planes, window_round(each.box_px), each) for each in proposals]
    if len(found) > CROWDED:
        return found
    found = [_fitted(planes, masks) for masks in found]
    wider = [_with_neighbours(planes, masks, found) if masks.proposal.core > 0.5 else masks for masks in found]
    # A piece that became a whole stays as a rival, since the count of shapes may show that it stood alone.
    return wider + [
        piece for piece, whole in zip(found, wider, strict=True) if piece.claim(whole) < SAME < whole.claim(piece)
    ]
