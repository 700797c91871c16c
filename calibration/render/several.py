"""Several played sheets on one table."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
import shapely

from calibration.render import Rendered, shoot
from calibration.render.camera import choose_view
from calibration.render.light import develop, illuminate
from calibration.render.scene import Scene
from calibration.render.table import table_top
from calibration.render.truth import describe

PLACE_PX = (1100, 1400)  # of table for each sheet


def shoot_together(seed: int, scenes: Sequence[Scene], columns: int) -> list[Rendered]:
    """One photo of sheets that lie in rows, with the truth of each."""
    rng, rows = np.random.default_rng([seed, 9]), -(-len(scenes) // columns)
    picture, views = table_top(rng, (rows * PLACE_PX[1], columns * PLACE_PX[0]), white=False), []
    for index, scene in enumerate(scenes):
        while (view := choose_view(rng, scene, PLACE_PX)).size_px != PLACE_PX:
            continue
        own = cv2.imdecode(np.frombuffer(shoot(seed, scene, view).jpeg, np.uint8), cv2.IMREAD_COLOR)
        assert own is not None
        edge = view.to_px(shapely.get_coordinates(scene.sheet.segmentize(5))).astype(np.int32)
        paper = cv2.fillPoly(np.zeros(own.shape[:2], np.uint8), [edge], 1) > 0
        left, top = corner = np.array([index % columns, index // columns]) * PLACE_PX
        picture[top : top + PLACE_PX[1], left : left + PLACE_PX[0]][paper] = own[paper]
        views.append(replace(view, shift_px=view.shift_px + corner, size_px=(picture.shape[1], picture.shape[0])))
    jpeg = develop(rng, illuminate(rng, picture, frozenset(), np.zeros(2), 4), frozenset(), 4)
    return [Rendered(jpeg, describe(scene, view), scene, view) for scene, view in zip(scenes, views, strict=True)]
