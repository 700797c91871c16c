"""Examples for the survey network: an evened sheet, and a map of each thing on it."""

import cv2
import numpy as np
import shapely

from calibration.render.paint import SHIFT, fixed
from calibration.render.scene import centre
from calibration.render.table import place_things
from calibration.train.lessons import askew, busy_sheet, mask, scan
from referee.arrays import Array
from referee.sheetmap import project, resample
from referee.vision.ink import PAPER, estimate_paper, even_light
from referee.vision.survey import PX_PER_MM

SIDE_PX = 512
PEAK_PX = 1.25  # the spread of the peak that stands for a blot


def examples(seed: int) -> Array:
    """One example: three colours, then the maps in the order of the network's outputs."""
    rng = np.random.default_rng([seed, 4])
    zoom = rng.uniform(1.3, 2) if rng.random() < 0.1 else float(np.exp(rng.normal(0, 0.14)))
    side_mm = max(120, SIDE_PX / PX_PER_MM / zoom)
    scene = busy_sheet(rng, (side_mm, side_mm * 1.05), int(rng.integers(4, 10)), int(rng.integers(15, 70)), 0.4)
    things = place_things(rng, scene, anywhere=True)
    photo, to_px = scan(rng, scene, float(np.exp(rng.uniform(np.log(2.6), np.log(8.5)))), things)
    angle = rng.uniform(0, 7) if rng.random() < 0.12 else rng.normal(0, 0.03)
    to_mm = askew(rng, angle, PX_PER_MM * zoom, scene.size_mm / 2 + rng.normal(0, 4, 2), SIDE_PX)
    from_mm = np.linalg.inv(to_mm)
    flat = resample(photo, to_px @ to_mm, (SIDE_PX, SIDE_PX))
    even = even_light(flat, estimate_paper(flat, PX_PER_MM))

    def rough(polygons: list[Array]) -> Array:
        picture = np.zeros((SIDE_PX, SIDE_PX), np.uint8)
        for polygon in polygons:
            cv2.fillPoly(picture, [fixed(project(from_mm, polygon) + 0.5)], 255, shift=SHIFT)
        return picture

    found = shapely.get_coordinates(scene.sheet.buffer(-rng.uniform(-2, 1.5), join_style="mitre"))[:4]
    even[rough([found + rng.normal(0, 0.8, (4, 2))]) == 0] = PAPER
    covered = rough([shapely.get_coordinates(thing.region) for thing in things])
    peaks, dots = np.zeros((2, SIDE_PX, SIDE_PX), np.uint8)
    blots = [(shot.mark, 0) for shot in scene.shots if shot.mark_strength] + [(shot.dot, 255) for shot in scene.shots]
    for blot, is_dot in blots:
        x, y = project(from_mm, centre(blot))
        if min(x, y) >= 5 and max(x, y) < SIDE_PX - 6 and not covered[int(y), int(x)]:
            rows, columns = np.mgrid[int(y) - 4 : int(y) + 6, int(x) - 4 : int(x) + 6]
            peak = 255 * np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / (2 * PEAK_PX**2))
            dots[rows, columns] = np.where(peak > peaks[rows, columns], is_dot, dots[rows, columns])
            peaks[rows, columns] = np.maximum(peaks[rows, columns], peak)
    lines = [shape.outline.exterior.buffer(max(shape.ink.pen.width_mm / 2, 0.55 / zoom)) for shape in scene.shapes]
    maps = [
        mask([shape.inside for shape in scene.shapes], to_mm, SIDE_PX),
        mask([shape.outline for shape in scene.shapes], to_mm, SIDE_PX),
        mask(list(lines), to_mm, SIDE_PX),
        peaks,
        dots,
        rough([shapely.get_coordinates(shapely.LineString(scene.fold.across(scene.sheet)).buffer(1.2))]),
        rough([shapely.get_coordinates(shape.outline) for shape in scene.crossed]),
        covered,
    ]
    return np.concatenate([even.transpose(2, 0, 1), maps])[None]
