"""Whether two neighbouring pieces belong to one drawing."""

from dataclasses import dataclass

import cv2
import numpy as np
import shapely

from referee.common.arrays import Image, Points
from referee.game.evidence import Features, log_odds
from referee.photo.sheetmap import project
from referee.vision.ink.segmentation import Segmentation
from referee.vision.shapes.pieces import Piece
from referee.vision.tracing import fill, shifted

REACH_MM = 9.0  # pieces further apart are joined only through others
WINDOW_PX = 8
LEVELS = (0.15, 0.3, 0.45, 0.6, 0.75, 0.9)


@dataclass(frozen=True, eq=False)
class Link:
    """Two pieces, and the evidence that they are parts of one figure."""

    pieces: tuple[Piece, Piece]
    features: Features

    @property
    def odds(self) -> float:
        return float(log_odds("part", self.features))


def _bottleneck(values: Image, ends_px: Points) -> float:
    """How high the best path between two pixels keeps, as the share of `LEVELS` at which they are connected."""
    columns, rows = np.clip(np.round(ends_px).astype(int), 0, np.array(values.shape[::-1]) - 1).T
    values[rows, columns] = 1
    labelled = (cv2.connectedComponents((values > level).view(np.uint8))[1] for level in LEVELS)
    return float(np.mean([labels[rows[0], columns[0]] == labels[rows[1], columns[1]] for labels in labelled]))


def _features(segmentation: Segmentation, first: Piece, second: Piece) -> Features:
    bridge = shapely.shortest_line(first.geometry, second.geometry)
    ends = project(np.linalg.inv(segmentation.to_mm), shapely.get_coordinates(bridge))
    smaller = min(first, second, key=lambda piece: piece.geometry.length).geometry
    spanned = np.r_[ends, project(np.linalg.inv(segmentation.to_mm), np.reshape(smaller.bounds, (2, 2)))]
    (left, top), (right, bottom) = np.maximum([spanned.min(0) - WINDOW_PX, spanned.max(0) + WINDOW_PX], 0).astype(int)
    window, ends = np.s_[top:bottom, left:right], ends - (left, top)
    darkness, line_mm = segmentation.darkness[window], max(first.line_mm, second.line_mm)
    spaces = [shapely.get_coordinates(piece.geometry) for piece in (first, second) if piece.is_space]
    within = fill(spaces, shifted(segmentation.to_mm, left, top), darkness.shape)
    drawn = np.maximum(segmentation.line[window], segmentation.strokes[window])
    usual_ink = max(float(np.average(darkness, weights=drawn**2 + 1e-6)), 10)
    inked = darkness / np.float32(1.3 * usual_ink)
    annotation = segmentation.annotation[top // 2 : (bottom + 1) // 2, left // 2 : (right + 1) // 2]
    own_ink = inked * (1 - cv2.resize(annotation, darkness.shape[::-1]))
    lines = (not first.is_space) + (not second.is_space)
    small, large = sorted((first.size_mm2, second.size_mm2))
    return {
        "gap": min(bridge.length - line_mm * (2 - lines) / 2, 3),
        "drawn_between": _bottleneck(np.maximum(drawn, within), ends),
        "inked_between": _bottleneck(np.maximum(inked, within), ends),
        "inked_but_not_annotated": _bottleneck(np.maximum(own_ink, within), ends),
        "doubtful_piece": 1 - min(first.belief, second.belief),
        "one_is_a_line": lines == 1,
        "both_are_lines": lines == 2,
        "smallness": np.clip(np.log(60 / small), 0, 3),
        "unequal": min(np.log(large / small), 3) * (lines == 0),
    }


def find_links(segmentation: Segmentation, pieces: list[Piece]) -> list[Link]:
    """A link between every two pieces that lie near each other."""
    if not pieces:
        return []
    tree = shapely.STRtree([piece.geometry for piece in pieces])
    near = tree.query(tree.geometries, "dwithin", REACH_MM).T.tolist()
    return [
        Link((pieces[i], pieces[j]), _features(segmentation, pieces[i], pieces[j])) for i, j in sorted(near) if i < j
    ]
