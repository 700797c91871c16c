"""What a rendered photo really shows, in the verdict's terms."""

from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.render.camera import View
from calibration.render.scene import Scene, centre
from referee.common.arrays import Points


def _outcome(scene: Scene, names: str) -> dict[str, str | None]:
    left = [len(scene.standing(side)) for side in (0, 1)]
    fired = [sum(shot.side == side for shot in scene.shots) for side in (0, 1)]
    by_rounds = scene.rules != "fold-to-fire"
    if not any(left):
        return {"state": "draw" if by_rounds else "undetermined", "winner": None}
    out = int(np.argmin(left))
    if all(left) or (by_rounds and fired[out] == fired[1 - out] - 1 and left[1 - out] == 1):
        return {"state": "in-progress", "winner": None}
    return {"state": "won", "winner": names[1 - out]}


def describe(scene: Scene, view: View) -> dict[str, Any]:
    """The truth of a photo of this scene from this view."""

    def px(points: Points) -> Any:
        return np.round(view.to_px(points), 1).tolist()

    ends = scene.fold.across(scene.sheet)
    run = np.abs(np.diff(view.to_px(ends), axis=0)[0])
    middles = [view.to_px(centre(scene.sheet & scene.fold.half(side))) for side in (0, 1)]
    axis = int(run[0] >= run[1])
    names = "AB" if middles[0][axis] < middles[1][axis] else "BA"
    ids = {shape: f"{names[shape.side]}{number // 2 + 1}" for number, shape in enumerate(scene.shapes)}
    return {
        "rules": scene.rules,
        "paper": scene.paper,
        "tags": sorted(scene.tags),
        "pens": {names[side]: pen.colour for side, pen in enumerate(scene.pens)},
        "corners_px": px(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * scene.size_mm),
        "fold_px": px(ends),
        "shapes": [
            {
                "id": ids[shape],
                "owner": names[shape.side],
                "kind": shape.kind,
                "hit": shape not in scene.standing(shape.side),
                "outline_px": px(shapely.get_coordinates(shape.outline.simplify(0.15))[:-1]),
            }
            for shape in scene.shapes
        ],
        "shots": [
            {
                "by": names[shot.side],
                "dot_px": px(centre(shot.dot)),
                "mark_px": px(centre(shot.mark)),
                "mark_seen": shot.mark_strength > 0,
                "ruling": "void" if shot.void else "hit" if shot.hit else "miss",
                "nearest": ids[shot.nearest],
                "margin_mm": round(shot.margin_mm, 3),
                "px_per_mm": round(view.px_per_mm(centre(shot.dot if shot.void else shot.mark)), 2),
            }
            for shot in scene.shots
        ],
        "outcome": _outcome(scene, names),
    }


def outlines(scene: Scene, view: View) -> dict[str, list[Any]]:
    """The exact ink of each shape and shot, in pixels and in the order of `describe`, to stand in for a reader's."""

    def px(geometry: BaseGeometry) -> list[Points]:
        lines = (part.exterior if isinstance(part, shapely.Polygon) else part for part in shapely.get_parts(geometry))
        return [view.to_px(shapely.get_coordinates(line.simplify(0.02))) for line in lines if not line.is_empty]

    shapes = [(px(s.inside), px(s.lines) if s.lines else [], s.ink.pen.width_mm, s.stick) for s in scene.shapes]
    return {"shapes": shapes, "shots": [(px(shot.dot)[0], px(shot.mark)[0]) for shot in scene.shots]}
