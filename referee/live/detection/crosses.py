"""Shapes that are crossed out in play, which is the players' own word on a close call."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from referee.common.arrays import Image
from referee.game.board import Shape
from referee.live.detection.window import segment_around
from referee.live.tracking.paper import InkMap
from referee.vision.tracing import fill

SIDE_PX = 256  # of a window that shows a shape with the ends of its cross
LEAST_STROKES_MM2 = 3.0
LOOKS_CROSSED, CROSSED = 0.3, 0.97  # the network's belief; and the chance, since the strokes were seen to come


def with_crosses(shapes: tuple[Shape, ...], now: InkMap, strokes: Image) -> Iterator[Shape]:
    """Each shape, as crossed out if new strokes lie over it and the sheet network takes them for that."""
    for shape in shapes:
        hull = cv2.convexHull(np.array(shape.outline_mm, np.float32))[:, 0]
        over = np.count_nonzero(strokes & fill([hull], now.to_mm, strokes.shape)) if strokes.any() else 0
        if not shape.crossed_out and over > LEAST_STROKES_MM2 * now.px_per_mm**2:
            maps = segment_around(hull.mean(0), now, SIDE_PX)
            if maps.sample(maps.crossed, (hull + hull.mean(0)) / 2).mean() > LOOKS_CROSSED:
                shape = replace(shape, crossed_out=True, p_crossed=CROSSED)
        yield shape
