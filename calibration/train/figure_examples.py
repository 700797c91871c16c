"""Examples for the figure network: a sheet as the sheet network mapped it, its true figures, and windows on them."""

import cv2
import numpy as np
import shapely
from numpy.random import Generator

from calibration.render.noise import pick
from calibration.render.scene import Scene
from calibration.render.table import place_things
from calibration.train.sheet_examples import evened, figure_regions, pen_widths
from calibration.train.sheets import askew, busy_sheet, mask, scan
from referee.common.arrays import Array, Image
from referee.photo.sheetmap import grid_to_mm, project
from referee.vision.ink.density import PAPER
from referee.vision.ink.segmentation import PX_PER_MM, segment_picture
from referee.vision.shapes import masks
from referee.vision.shapes.cores import proposals
from referee.vision.shots.blots import find_blots
from referee.vision.tracing import fill

SHAPE_PX = (672, 672)
MOST = 48  # windows on one sheet
# `number` counts the true figures from 1, and 0 is none. A window is learnt from in proportion to its `weight`.
WINDOW = np.dtype([("number", "u1"), ("place", "f4", 2), ("box", "f4", (2, 2)), ("true_box", "f4", (2, 2)),
                   ("votes", "f4", len(masks.VOTES)), ("weight", "f4")])  # fmt: skip
# The truth's planes are the network's maps, and each pixel's figure.
SHEET = np.dtype([("planes", "u1", (2, *SHAPE_PX, 4)), ("truth", "u1", (*SHAPE_PX, 4)), ("windows", WINDOW, MOST)])
NEAR_MM = 1.5  # a proposal that is further from every figure's hull is of none
LEAST_WEIGHT = 0.2
MISREAD, MISREAD_MM2 = 0.1, 35  # a figure has full weight where the sheet network is wrong on so much of it
OTHER_PEN, TOLD = 0.12, 0.92  # where two pens differ so plainly, the dots tell so often which is the figure's
AS_PROPOSED, ELSEWHERE = 0.55, 0.15  # the shares of windows that are as first proposed, and with another spot


def _weight(errors: Image, outline_px: shapely.Polygon) -> float:
    near = fill([shapely.get_coordinates(outline_px.convex_hull.buffer(8))], np.eye(3), SHAPE_PX)
    wrong = np.vdot(errors / 255, near) / min(MISREAD * near.sum(), MISREAD_MM2 * PX_PER_MM**2)
    return float(np.clip(wrong, LEAST_WEIGHT, 1))


def _votes(scene: Scene, number: int) -> tuple[bool, ...]:
    if not 0 < number <= len(scene.shapes):
        return number > 0, number > 0, False, False
    return True, False, scene.shapes[number - 1].stick, scene.shapes[number - 1] in scene.crossed


def map_figures(rng: Generator) -> Array:
    """One sheet, with a window for each proposal on it and for each figure that has none."""
    scene = busy_sheet(rng, for_figures=True)
    photo, to_px = scan(rng, scene, float(rng.triangular(2.8, 6, 8)), place_things(rng, scene, anywhere=True))
    zoom = pick(rng, (rng.uniform(1.2, 1.6), *[float(np.exp(rng.normal(-0.02, 0.06)))] * 15))
    to_mm = askew(rng, rng.normal(0, 0.03), PX_PER_MM * zoom, scene.size_mm / 2, SHAPE_PX)
    even = evened(photo, to_px @ to_mm, SHAPE_PX)
    even[fill([shapely.get_coordinates(scene.sheet.buffer(-1))], to_mm, SHAPE_PX) == 0] = PAPER
    seen = segment_picture(even, grid_to_mm((0, 0), PX_PER_MM))

    sheet, numbers = np.zeros(1, SHEET), np.zeros(SHAPE_PX, np.uint8)
    whole = np.array([*(shape.outline for shape in scene.shapes), *scene.asides], object)
    outlines = shapely.transform(whole, lambda points: project(np.linalg.inv(to_mm), points))
    for number, (outline, width_mm) in enumerate(zip(outlines, pen_widths(scene), strict=True), 1):
        inked = outline.buffer((width_mm / 2 + 0.5) * PX_PER_MM * zoom, quad_segs=2)
        numbers[
            fill([shapely.get_coordinates(part.exterior) for part in shapely.get_parts(inked)], np.eye(3), SHAPE_PX) > 0
        ] = number
    inside, line, strokes = (mask(regions, to_mm, SHAPE_PX) for regions in figure_regions(scene, zoom).values())
    sheet["planes"], sheet["truth"] = (planes := masks.sheet_planes(seen)), cv2.merge([inside, line, strokes, numbers])
    errors = cv2.add(cv2.absdiff(planes[1, ..., 0], inside), cv2.absdiff(planes[1, ..., 1], cv2.max(line, strokes)))
    errors = np.maximum(errors, 40) - 40  # an edge that is a hair out is no error

    found, boxes = [], np.clip(shapely.bounds(outlines).reshape(-1, 2, 2), 0, SHAPE_PX[0] - 1)
    for each in proposals(seen, find_blots(seen)):
        spot = shapely.Point(each.place_px)
        gaps = shapely.distance(outlines, spot)
        gaps[shapely.distance(shapely.convex_hull(outlines), spot) > NEAR_MM * PX_PER_MM] = np.inf
        found.append((int(gaps.argmin()) + 1 if np.isfinite(gaps).any() else 0, each.place_px, each.box_px, each.core))
    for number in sorted(set(np.unique(numbers).tolist()) - {0, *(each[0] for each in found)}):
        found.append((number, np.argwhere(numbers == number).mean(0)[::-1], boxes[number - 1], 0.0))
    for row, (number, place, box, belief) in enumerate(found[:MOST]):
        weight = _weight(errors, outlines[number - 1]) if number else 0.05 + belief / 2
        sheet["windows"][0, row] = (
            number,
            place,
            box,
            boxes[number - 1] if number else box,
            _votes(scene, number),
            weight,
        )
    return sheet


def cut_figure(rng: Generator, pool: list[Array]) -> tuple[Array, Array, Array]:
    """A window from one of the sheets: what the network is shown, its true maps and its true votes."""
    while True:
        sheet = pick(rng, pool)[0]
        if rng.random() < (example := sheet["windows"][rng.integers(MOST)])["weight"]:
            break
    box, place = example["box" if rng.random() < AS_PROPOSED else "true_box"], example["place"] + rng.normal(0, 2, 2)
    window = masks.window_round(box)
    window += np.round(rng.normal(0, 0.035, (2, 2)).clip(-0.08, 0.08) * np.ptp(window, axis=0)).astype(int)
    truth = masks.cropped(sheet["truth"], window)
    own = (truth[..., 3] == example["number"]).view(np.uint8) * (example["number"] > 0)
    if rng.random() < ELSEWHERE and own.any():
        place = rng.choice(np.argwhere(own))[::-1] + window[0]
    maps = masks.resized(cv2.bitwise_and(truth, truth, mask=own))[..., :3].transpose(2, 0, 1) * np.float32(1 / 255)
    picture, drawn = masks.shown(sheet["planes"], window, place, np.zeros((2, 3))), maps[1] + maps[2]
    if abs(pen := np.vdot(picture[3], drawn)) > OTHER_PEN * drawn.sum():
        picture[3] *= np.sign(pen) * (1 if rng.random() < TOLD else -1)
    return picture, maps, np.array(example["votes"])
