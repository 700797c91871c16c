"""Small photos of a sheet on a table, through a pinhole camera, with known corners."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from referee.photo import Photo

A4, LETTER = (210.0, 297.0), (215.9, 279.4)
WIDTH, HEIGHT, FOCAL = 600, 800, 700
WOOD, WHITE_DESK, WHITE = (70, 105, 150), (222, 226, 226), (232, 232, 232)


@dataclass(frozen=True)
class Pose:
    """Where the sheet lies before the camera. It is tented along the fold across its middle."""

    size_mm: tuple[float, float] = A4
    distance_mm: float = 360
    tilt_deg: float = 10
    turn_deg: float = 5
    tent_deg: float = 0
    shift_mm: tuple[float, float] = (0, 0)

    def to_px(self, points_mm):
        """Points measured from the sheet's middle, in the photo."""
        x, y = np.asarray(points_mm, float).T
        tent = math.radians(self.tent_deg)
        space = np.stack([x, y * math.cos(tent), (np.abs(y) - self.size_mm[1] / 2) * math.sin(tent)], axis=-1)
        for axis in ([0, 0, self.turn_deg], [-self.tilt_deg, 0, 0]):
            space = space @ cv2.Rodrigues(np.radians(axis))[0].T
        space += (*self.shift_mm, self.distance_mm)
        return space[:, :2] / space[:, 2:] * FOCAL + (WIDTH / 2 - 0.5, HEIGHT / 2 - 0.5)

    def box(self, left=-1, top=-1, right=1, bottom=1):
        """The corners in the photo of a part of the sheet, given in half sheets from its middle."""
        corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
        return self.to_px(corners * self.size_mm / 2)


def cover(*polygons):
    """From 0 to 1, how much of each pixel the polygons cover."""
    mask = np.zeros((3 * HEIGHT, 3 * WIDTH), np.uint8)
    for polygon in polygons:
        cv2.fillPoly(mask, [np.rint((np.asarray(polygon) * 3 + 1) * 16).astype(np.int32)], 255, shift=4)
    return cv2.resize(mask, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)[..., None] / np.float32(255)


def blurred(mask, sigma):
    return cv2.GaussianBlur(mask, (0, 0), sigma)[..., None]


def stroke(picture, points_px, colour=(140, 50, 30), width=2, closed=False):
    cv2.polylines(picture, [np.rint(points_px * 16).astype(np.int32)], closed, colour, width, cv2.LINE_AA, 4)


def lay(pose, table=WOOD, paper=WHITE, far_half=1.0, shadow=0.2):
    """The played sheet on a table, which is a colour or a picture. `far_half` is the light on the top half."""
    top, whole = cover(pose.box(bottom=0)), cover(pose.box(bottom=0), pose.box(top=0))
    ground = np.asarray(table, np.float32) * (1 - shadow * blurred(np.roll(whole, (2, 1), (0, 1)), 2))
    lit = np.asarray(paper, np.float32) * (1 - (1 - far_half) * top)
    picture = (ground + (lit - ground) * whole).astype(np.uint8)
    stroke(picture, pose.box(-0.96, 0, 0.96, 0)[:2])
    turns = np.linspace(0, math.tau, 24)
    for centre in ((-50, -95), (45, -50), (10, -110), (-40, 55), (55, 100), (-20, 105)):
        stroke(picture, pose.to_px(centre + 14 * np.stack([np.cos(turns), np.sin(turns)], axis=1)))
    return picture


def shoot(picture):
    """The picture with a camera's uneven light and noise."""
    rows, columns = picture.shape[:2]
    light = np.add.outer(np.linspace(0.9, 0.95, rows), np.linspace(0, 0.06, columns))[..., None]
    noise = np.random.default_rng(0).normal(0, 1.5, (rows, columns, 1))
    return as_photo((picture * light + noise).clip(0, 255).astype(np.uint8))


def as_photo(pixels):
    return Photo(np.ascontiguousarray(pixels), pixels.shape[1::-1])


def cloth(pattern, period_px, ground, dye, turn_deg=0, shape=(HEIGHT, WIDTH)):
    """A tablecloth with spots, stripes, checks, gingham or a grid of thin lines."""
    y, x = np.indices(shape, np.float32) / period_px
    cos, sin = math.cos(math.radians(turn_deg)), math.sin(math.radians(turn_deg))
    u, v = x * cos + y * sin, y * cos - x * sin

    def within(distance, radius):
        return np.clip((radius - distance) * period_px + 0.5, 0, 1)

    along, across = np.abs(u % 1 - 0.5), np.abs(v % 1 - 0.5)
    warp, weft = within(along, 0.25), within(across, 0.25)
    dyed = {
        "spots": within(np.hypot((u + np.floor(v) / 2) % 1 - 0.5, across), 0.22),
        "stripes": warp,
        "checks": np.abs(warp - weft),
        "gingham": (warp + weft) / 2,
        "grid": within(np.minimum(along, across), 0.06),
    }[pattern]
    return np.add(ground, dyed[..., None] * np.subtract(dye, ground), dtype=np.float32)
