"""Classifying two places that the fold lays on each other, in patches of the full-size photo.

A network parts each patch into the blot and the bare paper inside a shape. It gives no margin: that is measured
between the two traced edges.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Array, Image, Points
from referee.game.board import Fold, Shape
from referee.photo import Photo
from referee.photo.sheetmap import SheetMap, resample
from referee.vision import networks
from referee.vision.ink.density import PAPER, density, even_patch, strengths
from referee.vision.tracing import fill, shifted, trace

SIDE_PX, PX_PER_MM = 64, 8
FITS_MM = 4.4  # a wider blot is seen from further off, so that its patch shows what lies round it
PLAY_MM = 0.75  # a mark drags the sheet network's outline by less than this
BATCH = 4  # patches go to the network in batches of one size, which spares it planning its memory again
MARK_SHARE = 0.87  # of its dot's width
REACH_MM = 1.6  # a blot further than this from where it was looked for is another one
# Steps through a patch's rows and columns. Averaged over, the first two make a mirrored photo give the same.
TURNS = ((1, 1), (1, -1), (-1, -1), (-1, 1))


def patch_scale(width_mm: float) -> float:
    """The pixels to a millimetre at which a blot of this width is looked at."""
    return PX_PER_MM * min(1.0, FITS_MM / max(width_mm, 0.1))


class Vote(IntEnum):
    """What the two places hold."""

    NOTHING = 0
    DOT_AND_MARK = 1
    MARK_AND_DOT = 2
    DOT_ONLY = 3  # the first is a dot, and left no mark on the second
    ONLY_DOT = 4


@dataclass(frozen=True, eq=False)
class Patch:
    """A small square of the sheet."""

    to_mm: Array
    even: Image
    middle_mm: Points
    in_view: bool

    @property
    def mm_per_px(self) -> float:
        return math.hypot(*self.to_mm[0, :2])


@dataclass(frozen=True, eq=False)
class Prediction:
    """What the network made of a patch, beside its partner."""

    patch: Patch
    blot: Image
    inside: Image
    votes: Array  # log chances, by `Vote`
    overruled_mm: float = 0.0  # how far, beside the blot, the two networks differ on the outline beyond `PLAY_MM`

    @property
    def px_per_mm(self) -> float:
        return 1 / self.patch.mm_per_px

    @cached_property
    def region(self) -> shapely.Polygon | None:
        """The blot in the middle of the patch. A vague one is cut at half its own height."""
        level = min(0.5, float(self.blot.max()) * 0.6)
        if level < 0.08 or not self.patch.in_view:
            return None
        left, top, width, height = cv2.boundingRect((self.blot > level).view(np.uint8))
        rows, columns = slice(max(top - 1, 0), top + height + 1), slice(max(left - 1, 0), left + width + 1)
        regions = trace(self.blot[rows, columns], shifted(self.patch.to_mm, columns.start, rows.start), level)
        middle = shapely.Point(self.patch.middle_mm)
        reach_mm = REACH_MM * PX_PER_MM / self.px_per_mm
        return next((region for region in regions if region.distance(middle) < reach_mm), None)

    @cached_property
    def centre_mm(self) -> Points:
        """Of the blot, or of the patch if it has none."""
        return self.patch.middle_mm if self.region is None else shapely.get_coordinates(self.region.centroid)[0]

    @cached_property
    def width_mm(self) -> float:
        """Of a disc as large as the blot."""
        return 0.0 if self.region is None else 2 * math.sqrt(self.region.area / math.pi)

    def shows_mark(self) -> bool:
        """Whether there is a blot here as well as at the partner's place."""
        return bool(np.logaddexp(self.votes[Vote.DOT_AND_MARK], self.votes[Vote.MARK_AND_DOT]) > np.log(0.5))

    @cached_property
    def ink(self) -> Array:
        """The density of the darker third of the blot, since a ring or an X is mostly paper."""
        pixels = self.patch.even[self.blot >= 0.7 * self.blot.max()]
        order = np.argsort(pixels @ np.ones(3, np.uint16), kind="stable")
        return density(pixels[order[: len(order) // 3 + 1]].mean(0))

    def vagueness_mm(self) -> float:
        """How wide the doubtful band is along the blot's edge and the outline, where the two are near each other."""
        blot_edge, outline = (
            cv2.magnitude(cv2.Sobel(mask, -1, 1, 0, scale=1 / 8), cv2.Sobel(mask, -1, 0, 1, scale=1 / 8))
            for mask in (self.blot, self.inside)
        )
        by_outline, by_blot = cv2.GaussianBlur(outline, (0, 0), 4) + 1e-4, cv2.blur(self.blot, (11, 11)) + 1e-4
        widths = [
            float(np.vdot(mask * (1 - mask), weight) / (np.vdot(edge, weight) + 0.01 * weight.max()))
            for mask, edge, weight in ((self.blot, blot_edge, by_outline), (self.inside, outline, by_blot))
        ]
        return math.hypot(math.hypot(*widths) / self.px_per_mm, self.overruled_mm)


@dataclass(frozen=True, eq=False)
class PatchReader:
    """One photo of a sheet, and what is known of the sheet so far."""

    photo: Photo
    sheet_map: SheetMap
    in_view: shapely.Polygon
    shapes: Sequence[Shape]

    @cached_property
    def lines(self) -> BaseGeometry:
        """The inner edges of all the shapes' outlines, and the lines that hang on them."""
        edges = [(*ring, ring[0]) for shape in self.shapes for ring in shape.inside_mm]
        lines = shapely.MultiLineString(edges + [stroke for shape in self.shapes for stroke in shape.strokes_mm])
        shapely.prepare(lines)
        return lines

    @cached_property
    def _rings(self) -> list[Points]:
        return [np.array(ring) for shape in self.shapes for ring in shape.inside_mm]

    def cut(self, centre_mm: Points, fold: Fold | None, width_mm: float = 0.0) -> Patch:
        """The patch for a blot at a point. Its rows run away from the fold, so that patches on the two halves match."""
        (nx, ny), side = (
            (fold.normal, np.sign(fold.offset_mm((centre_mm[0], centre_mm[1]))) or 1) if fold else ((0, 1), 1)
        )
        linear = np.array([[ny, nx * side], [-nx, ny * side]]) / patch_scale(width_mm)
        to_mm = np.vstack([np.c_[linear, centre_mm - linear.sum(1) * (SIDE_PX - 1) / 2], [0, 0, 1]])
        if not shapely.contains_xy(self.in_view, *centre_mm):
            return Patch(to_mm, np.full((SIDE_PX, SIDE_PX, 3), PAPER, np.uint8), centre_mm, in_view=False)
        pixels = resample(self.photo, self.sheet_map.plane_at(centre_mm) @ to_mm, (SIDE_PX, SIDE_PX))
        return Patch(to_mm, even_patch(pixels), centre_mm, in_view=True)

    def cut_shot(self, mark_mm: Points, dot_mm: Points, fold: Fold | None, width_mm: float) -> tuple[Patch, Patch]:
        """The patches at a mark and at its dot."""
        return self.cut(mark_mm, fold, width_mm), self.cut(dot_mm, fold, width_mm)

    def predict(self, pairs: Sequence[tuple[Patch, Patch]], turns: int = 1) -> list[Prediction]:
        """Run the network on the first patch of each pair."""
        if not pairs:
            return []
        rings = self._rings
        boxes = np.array([(ring.min(0) - 11, ring.max(0) + 11) for ring in rings]).reshape(-1, 2, 2)
        stack = np.empty((len(pairs), 7, SIDE_PX, SIDE_PX), np.float32)
        for planes, (patch, partner) in zip(stack, pairs, strict=True):
            middle = patch.middle_mm
            near = np.flatnonzero(((boxes[:, 0] < middle) & (middle < boxes[:, 1])).all(1))
            planes[:3], planes[3:6] = (strengths(each.even).transpose(2, 0, 1) for each in (patch, partner))
            planes[6] = fill([rings[i] for i in near], patch.to_mm, planes.shape[1:])
        turned_masks, turned_votes = _run(np.concatenate([_turn(stack, *turn) for turn in TURNS[:turns]]))
        masks = np.stack([_turn(part, *turn) for part, turn in zip(np.split(turned_masks, turns), TURNS, strict=False)])
        means, votes = masks.mean(0), np.mean(np.split(turned_votes, turns), axis=0)
        found = zip(pairs, means, stack[:, 6], votes, strict=True)
        return [_held_to(rough, Prediction(pair[0], mean[0], mean[1], vote)) for pair, mean, rough, vote in found]


def _held_to(rough: Image, prediction: Prediction) -> Prediction:
    """A patch shows too little to tell which of two lines is the outline, so it may only move the sheet's a little."""
    reach = 2 * round(PLAY_MM * prediction.px_per_mm) + 1
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (reach, reach))
    inside = np.clip(prediction.inside, cv2.erode(rough, disc), cv2.dilate(rough, disc))
    beside = cv2.dilate((prediction.blot > 0.5).view(np.uint8), np.ones((25, 25), np.uint8))
    overruled_mm = math.sqrt(float(np.vdot(np.abs(inside - prediction.inside) > 0.5, beside.astype(np.float32)))) / 3
    return replace(prediction, inside=inside, overruled_mm=overruled_mm / prediction.px_per_mm)


def _turn(planes: Array, rows: int, columns: int) -> Array:
    return planes[..., ::rows, ::columns]


def _run(stack: Array) -> tuple[Array, Array]:
    batches = np.zeros((-(-len(stack) // BATCH), BATCH, *stack.shape[1:]), np.float32)
    batches.reshape(-1, *stack.shape[1:])[: len(stack)] = stack
    outputs = [networks.run("patch", ("maps", "votes"), picture=batch) for batch in batches]
    maps, votes = (np.concatenate(each)[: len(stack)] for each in zip(*outputs, strict=True))
    votes = votes[:, :, 3:5, 3:5].mean((2, 3))
    masks = networks.unpack(networks.chances(np.concatenate(maps)), 2).reshape(len(maps), 2, SIDE_PX, SIDE_PX)
    return masks, votes - np.logaddexp.reduce(votes, axis=1, keepdims=True)
