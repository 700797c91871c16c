"""Examples for the patch network: two patches that the fold lays on each other, and what is in them."""

import cv2
import numpy as np
import shapely
from numpy.random import Generator

from calibration.render.noise import pick
from calibration.render.scene import Scene, centre
from calibration.render.table import Thing
from calibration.train.sheets import askew, mask
from referee.common.arrays import Array, Points
from referee.photo import Photo
from referee.photo.sheetmap import project, resample
from referee.vision.ink.density import even_patch
from referee.vision.shots.patches import patch_scale

SIDE_PX = 80  # the network sees 64; the rest is room to shift
SHAPE_PX = (SIDE_PX, SIDE_PX)
MOST_SHOTS = 24  # from one sheet
NOTHING, DOT, MARK, NO_MARK = range(4)


def _decoys(rng: Generator, scene: Scene, photo: Photo, to_px: Array, count: int) -> Points:
    """Places that look like blots and are none: corners, letters, crossings, dirt."""
    grey = cv2.cvtColor(cv2.resize(photo.pixels, None, fx=3 / to_px[0, 0], fy=3 / to_px[0, 0]), cv2.COLOR_BGR2GRAY)
    dark = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 6) - cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 1.8)
    rows, columns = np.nonzero((dark == cv2.dilate(dark, np.ones((7, 7)))) & (dark > 1))
    places = project(np.linalg.inv(to_px), np.c_[columns, rows] * to_px[0, 0] / 3)
    ends = np.array([path[end] for shape in scene.shapes for path in shape.ink.paths_mm for end in (0, -1)])
    strength = np.r_[dark[rows, columns], np.full(len(ends), dark[rows, columns].sum() * 0.6 / len(ends) + 1)]
    places = np.r_[places, ends]
    blots = np.array([centre(blot) for shot in scene.shots for blot in (shot.dot, shot.mark)])
    radii = np.repeat([shapely.minimum_bounding_radius(shot.dot) for shot in scene.shots], 2)
    clear = (np.linalg.norm(places[:, None] - blots, axis=2) - radii).min(1) > 1
    weights = strength * clear * ((places > 3) & (places < scene.size_mm - 3)).all(1) + 1e-9
    return np.asarray(
        places[rng.choice(len(places), min(count, len(places)), replace=False, p=weights / weights.sum())]
    )


def cut_patches(rng: Generator, scene: Scene, things: list[Thing], photo: Photo, to_px: Array) -> Array:
    """Pairs of patches. Each has three colours, its blot, the inside of shapes, and a plane that says its role."""
    hidden = shapely.GeometryCollection([thing.region for thing in things])
    shots = [shot for shot in scene.shots if hidden.disjoint(shot.dot) and hidden.disjoint(shot.mark)]
    shots = sorted(shots, key=lambda shot: abs(shot.margin_mm) * rng.random())[:MOST_SHOTS]  # close calls, mostly
    if not shots:
        return np.zeros((0, 12, SIDE_PX, SIDE_PX), np.uint8)
    crease = scene.crease
    flip = np.eye(2) - 2 * np.outer(crease.normal, crease.normal)
    cases = [
        ((centre(shot.dot), [shot.dot], DOT), (centre(shot.mark), [shot.mark], MARK if shot.mark_strength else NO_MARK))
        for shot in shots
    ]
    cases += [
        ((place, [], NOTHING), (crease.mirror(place), [], NOTHING))
        for place in _decoys(rng, scene, photo, to_px, len(shots) // 4)
    ]
    stacks = []
    for case in cases:
        zoom = rng.uniform(1, 1.6) if to_px[0, 0] > 9 and rng.random() < 0.2 else np.exp(rng.normal(0, 0.12))
        dot = case[0][1][0] if case[0][1] else None
        width_mm = 2 * shapely.minimum_bounding_radius(dot) if dot else pick(rng, (2, 2, 2, rng.uniform(4, 8)))
        to_mm, planes = askew(rng, rng.uniform(0, 7), patch_scale(width_mm) * zoom, np.zeros(2), SHAPE_PX), []
        for place, blots, role in case:
            view = to_mm.copy()
            view[:2, 2] += place
            planes += list(even_patch(resample(photo, to_px @ view, (SIDE_PX, SIDE_PX))).transpose(2, 0, 1))
            near = [
                shape.inside
                for shape in scene.shapes
                if shape.outline.dwithin(shapely.Point(place), 5 + 1.5 * max(width_mm, 3))
            ]
            planes += [
                mask(list(blots), view, SHAPE_PX),
                mask(near, view, SHAPE_PX),
                np.full((SIDE_PX, SIDE_PX), role, np.uint8),
            ]
            to_mm[:2] = (flip + rng.normal(0, 0.03, (2, 2))) @ to_mm[:2]
        stacks.append(planes)
    return np.array(stacks)
