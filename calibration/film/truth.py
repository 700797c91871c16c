"""What a film really shows, in the terms of the verdict and the events."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from calibration.film.optics import Camera, open_sheet
from calibration.film.timeline import Opening, Timeline
from calibration.render.scene import Scene, TrueShape, TrueShot, centre
from referee.common.arrays import Points


@dataclass(frozen=True, eq=False)
class _Seen:
    """One game as the camera sees it."""

    camera: Camera
    line: Timeline
    number: int

    @property
    def scene(self) -> Scene:
        return self.line.games[self.number].scene

    @property
    def ready_s(self) -> float:
        return self.line.ready_s[self.number]

    def at(self, t: float, points_mm: Points) -> Points:
        on_stage = self.camera.to_stage(open_sheet(self.scene, self.line.pose.at(t), points_mm))
        return self.camera.stage_to_frame(on_stage, self.line.sway.at(t))

    def px(self, t: float, points_mm: Points) -> Any:
        return np.round(self.at(t, points_mm), 1).tolist()

    @cached_property
    def names(self) -> str:
        """The id of each side, by where its half is when the game is first seen."""
        scene = self.scene
        run = np.abs(np.diff(self.at(self.ready_s, scene.fold.across(scene.sheet)), axis=0)[0])
        middles = [self.at(self.ready_s, centre(scene.sheet & scene.fold.half(side))) for side in (0, 1)]
        axis = int(run[0] >= run[1])
        return "AB" if middles[0][axis] < middles[1][axis] else "BA"

    def id_of(self, shape: TrueShape) -> str:
        return f"{self.names[shape.side]}{self.scene.shapes.index(shape) // 2 + 1}"

    def shot(self, shot: TrueShot, t: float) -> dict[str, Any]:
        corner = self.at(t, centre(shot.dot if shot.void else shot.mark) + np.array([[0, 0], [0.1, 0], [0, 0.1]]))
        return {
            "by": self.names[shot.side],
            "dot_px": self.px(t, centre(shot.dot)),
            "mark_px": self.px(t, centre(shot.mark)),
            "mark_seen": shot.mark_strength > 0,
            "ruling": "void" if shot.void else "hit" if shot.hit else "miss",
            "nearest": self.id_of(shot.nearest),
            "margin_mm": round(shot.margin_mm, 3),
            "px_per_mm": round(float(np.sqrt(abs(np.linalg.det(corner[1:] - corner[0]))) * 10), 2),
        }

    def opened(self, opening: Opening) -> dict[str, Any]:
        times = {"t_dot": opening.dot_s, "t_opening": opening.opening_s, "t_clear": opening.clear_s}
        told = self.shot(opening.fired.shot, opening.clear_s) | {key: _stamp(t) for key, t in times.items()}
        return told | {"game": self.number, "unseen_turn": opening.unseen}

    def whole(self, t: float) -> dict[str, Any]:
        game, scene = self.line.games[self.number], self.scene
        left = [bool(scene.standing(side)) for side in (0, 1)]
        state = "in-progress" if all(left) else "won" if any(left) else "draw"
        return {
            "t_ready": _stamp(self.ready_s),
            "pens": {self.names[side]: pen.colour for side, pen in enumerate(scene.pens)},
            "first": self.names[game.turns[0].side] if game.turns else None,
            "corners_px": self.px(t, np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * scene.size_mm),
            "fold_px": self.px(t, scene.fold.across(scene.sheet)),
            "shapes": [
                {
                    "id": self.id_of(shape),
                    "owner": self.names[shape.side],
                    "kind": shape.kind,
                    "hit": shape not in scene.standing(shape.side),
                    "outline_px": self.px(t, shapely.get_coordinates(shape.outline.simplify(0.15))[:-1]),
                }
                for shape in scene.shapes
            ],
            "earlier_shots": [self.shot(each.shot, t) for turn in game.turns[: game.unfilmed] for each in turn.fired],
            "outcome": {"state": state, "winner": self.names[left.index(True)] if state == "won" else None},
        }


def _stamp(t: float) -> float:
    """A time rounded down, so that no frame which shows a thing comes before its stamp."""
    return float(np.floor(t * 100) / 100)


def describe(camera: Camera, line: Timeline, seconds: float) -> dict[str, Any]:
    """The truth of a film. Shots and fouls are those of every game; the sheet and the outcome are the last game's."""
    games = [_Seen(camera, line, number) for number in range(len(line.games))]
    scene = games[0].scene
    return {
        "rules": scene.rules,
        "paper": scene.paper,
        "tags": sorted(scene.tags),
        "seconds": round(seconds, 2),
        **games[-1].whole(games[-1].ready_s),
        "earlier_games": [game.whole(game.ready_s) for game in games[:-1]],
        "shots": [games[opening.game].opened(opening) for opening in line.openings],
        "fouls": [
            {
                "code": foul.code,
                "t": _stamp(foul.t),
                "by": games[foul.game].names[foul.side],
                "at_px": games[foul.game].px(foul.t, foul.spot_mm),
                "game": foul.game,
            }
            for foul in line.fouls
        ],
    }


def describe_end(camera: Camera, line: Timeline) -> dict[str, Any]:
    """The truth of the finished sheet as a photo, taken at the very end of the film."""
    game = _Seen(camera, line, len(line.games) - 1)
    shots = [game.shot(shot, line.seconds) for shot in game.scene.shots]
    return {"rules": game.scene.rules, **game.whole(line.seconds), "shots": shots}
