"""The movements of hands and paper, each added to the end of a timeline."""

import numpy as np
import shapely
from numpy.random import Generator

from calibration.film.optics import ANGLE, BOW, LIFTS, PLACE, Camera, open_sheet
from calibration.film.timeline import EASE, FLAT, Stroke, Timeline
from calibration.render.hand import lengths
from calibration.render.noise import heading
from calibration.render.pens import Ink
from calibration.render.scene import Scene, centre
from referee.common.arrays import Array, Points

AWAY_MM = 430  # a hand this far from the middle of the table is out of the picture
PEN_MM_PER_S = 110
LEAVING_S = 0.5
OFF_THE_SHEET_S = 0.25  # a hand that leaves from the sheet's edge, and its shadow, are clear of it by then


class Gestures:
    """The players at the table. `now` is the time at which the last movement ended."""

    def __init__(self, rng: Generator, camera: Camera, line: Timeline) -> None:
        self.rng, self.camera, self.line = rng, camera, line
        self.now, self.game, self.home_angle = 0.0, 0, 0.0

    @property
    def scene(self) -> Scene:
        return self.line.games[self.game].scene

    def wait(self, least_s: float, most_s: float) -> None:
        self.now += self.rng.uniform(least_s, most_s)

    def on_table(self, points_mm: Points, pose: Array | None = None) -> Points:
        """Where a fingertip must seem to be, to touch these points of the sheet."""
        return self.camera.behind(open_sheet(self.scene, self.line.pose.last if pose is None else pose, points_mm))

    def edge(self, side: int) -> Points:
        """A place to take hold of a half: just inside its edge, straight out from the fold."""
        crease = self.scene.crease
        ray = shapely.LineString(crease.through_mm + np.outer([0, 999], crease.normal * (2 * side - 1)))
        return centre(ray & self.scene.sheet.buffer(-7).exterior)

    def reach(self, side: int, spot_mm: Points, grip: int = FLAT, *, height: float = 1.0) -> None:
        """Bring a hand to a point of the sheet, from its player's seat if it is not in the picture."""
        hand = self.line.hands[side]
        self.now = max(self.now, hand.times_s[-1])
        if np.hypot(*hand.last[:2]) > AWAY_MM - 1:
            seat = self.scene.crease.angle + (side - 0.5) * np.pi + self.line.pose.last[ANGLE]
            seat += self.rng.uniform(-0.6, 0.6)
            hand.follow(self.now, 0, np.array([[*heading(seat) * AWAY_MM, seat, 1.15, grip]]))
        hand.follow(self.now, 0, np.array([[*hand.last[:4], grip]]))
        tip = self.on_table(spot_mm)
        seconds = 0.2 + float(np.hypot(*(tip - hand.last[:2]))) / self.rng.uniform(600, 1000)
        hand.move(self.now, seconds, np.array([*tip, hand.last[2], height, grip]))
        self.now += seconds

    def leave(self, side: int) -> None:
        """Take a hand out of the picture."""
        hand = self.line.hands[side]
        _, _, seat, _, grip = hand.last
        hand.move(self.now, LEAVING_S, np.array([*heading(seat) * AWAY_MM, seat, 1.15, grip]))
        self.now += LEAVING_S

    def trace(self, side: int, tips_mm: Points, seconds: float) -> None:
        """Move a hand through points of the table."""
        hand = self.line.hands[side]
        hand.follow(self.now, seconds, np.c_[tips_mm, np.tile(hand.last[2:], (len(tips_mm), 1))])
        self.now += seconds

    def lay(self, inks: list[Ink], seconds: float = 0.0, *, on_back: bool = False) -> None:
        """Add ink, starting now."""
        self.line.strokes += [Stroke(ink, self.now, self.now + seconds, self.game, on_back) for ink in inks]

    def draw(self, side: int, inks: list[Ink], *, on_back: bool = False) -> None:
        """Draw with the pen. The hand stays where it ends."""
        path = np.concatenate(inks[0].paths_mm)
        self.reach(side, path[0], grip=side)
        seconds = self.rng.uniform(0.5, 0.9) + lengths(path)[-1] / PEN_MM_PER_S
        self.lay(inks, seconds, on_back=on_back)
        self.trace(side, self.on_table(path), seconds)

    def resting_pose(self) -> Array:
        """A new way for the open sheet to lie, near the middle of the picture."""
        rng, tags, pose = self.rng, self.scene.tags, np.zeros(7)
        pose[PLACE] = rng.uniform(-5, 5, 2)
        pose[ANGLE] = self.home_angle + rng.uniform(-0.03, 0.03)
        pose[LIFTS] = rng.uniform(0.08, 0.2, 2) if "tented" in tags else rng.uniform(-0.02, 0.08, 2)
        pose[BOW] = rng.normal(0, 2.5 if "curled" in tags else 0.5, 2)
        return pose

    def carry(self, side: int, held_mm: Points, pose: Array, seconds: float) -> None:
        """Move the sheet to a pose, with a hand that keeps hold of one point."""
        start = self.line.pose.last
        poses = start + np.outer(EASE[1:], pose - start)
        self.line.pose.follow(self.now, seconds, poses)
        self.trace(side, np.array([self.on_table(held_mm, each) for each in poses]), seconds)

    def fold(self, side: int) -> None:
        """Swing a player's half over onto the other."""
        pose = self.line.pose.last
        pose[LIFTS], pose[BOW] = np.eye(2)[side] * (np.pi - 0.02), 0
        self.reach(side, self.edge(side))
        self.carry(side, self.edge(side), pose, self.rng.uniform(0.6, 0.9))

    def press(self, side: int, spot_mm: Points) -> None:
        """Rub the back of a dot with the fingers, or scribble over it."""
        turns = np.linspace(0, self.rng.uniform(14, 24), 60)
        if self.scene.rules == "fold-to-fire" and self.rng.random() < 0.7:
            spiral = heading(turns) * np.linspace(0.3, self.rng.uniform(1.5, 3), 60)[:, None]
            self.draw(side, [Ink((spiral + spot_mm,), self.scene.pens[side])], on_back=True)
        else:
            self.reach(side, spot_mm)
            self.trace(side, self.on_table(spot_mm + heading(turns) * 5), self.rng.uniform(0.6, 1.2))

    def unfold(self, side: int, pose: Array | None = None) -> tuple[float, float]:
        """Open the sheet and let go. Gives the time at which it starts to open, and that at which it is clear."""
        self.reach(side, self.edge(side))
        opening_s = self.now
        self.carry(side, self.edge(side), self.resting_pose() if pose is None else pose, self.rng.uniform(0.55, 0.8))
        if "holding" in self.scene.tags:
            self.wait(1.0, 1.3)
        clear_s = self.now + OFF_THE_SHEET_S
        self.leave(side)
        return opening_s, clear_s

    def fidget(self) -> None:
        """A hand passes over the sheet, hovers over it with a pen, or rests on it."""
        rng, side, manner = self.rng, int(self.rng.integers(2)), self.rng.integers(3)
        spots = rng.uniform(0.15, 0.85, (3, 2)) * self.scene.size_mm
        if manner == 0:
            for spot in spots:
                self.reach(side, spot, height=1.25)
        elif manner == 1:
            self.reach(side, spots[0], grip=side, height=1.08)
            self.trace(side, self.on_table(spots[0] + np.cumsum(rng.normal(0, 3, (6, 2)), 0)), rng.uniform(1, 2))
        else:
            self.reach(side, spots[0])
            self.wait(1.2, 2.5)
        self.leave(side)

    def turn_round(self, side: int) -> None:
        """Spin the sheet by half a turn under one hand."""
        self.home_angle += np.pi * self.rng.choice([-1, 1])
        self.reach(side, self.scene.size_mm / 2)
        self.carry(side, self.scene.size_mm / 2, self.resting_pose(), self.rng.uniform(1.2, 1.8))
        self.leave(side)

    def slide(self, side: int) -> None:
        """Push the sheet to one side, along the longer side of the picture."""
        pose, (width, height) = self.resting_pose(), self.camera.stage_px
        way = np.diff(self.camera.on_table(np.array([[0, height / 2], [width, height / 2]], float)), axis=0)[0]
        pose[PLACE] = way / np.hypot(*way) * self.rng.uniform(20, 32) * self.rng.choice([-1, 1])
        self.reach(side, self.edge(side))
        self.carry(side, self.edge(side), pose, self.rng.uniform(0.6, 1))
        self.leave(side)

    def turn_face_down(self, side: int) -> None:
        """Turn the sheet over, leave it so for a while, and turn it back."""
        over = self.line.pose.last
        over[LIFTS], over[BOW] = np.pi * (2 * np.eye(2)[side] - 1), 0
        for pose in (over, self.resting_pose()):
            self.reach(side, self.edge(side))
            self.carry(side, self.edge(side), pose, self.rng.uniform(0.6, 0.9))
            self.leave(side)
            self.wait(1.5, 4)

    def cover(self, side: int) -> None:
        """Lay a blank sheet over all or most of it for a while."""
        away, over = self.line.cover.last, self.line.pose.last
        over[PLACE] += self.rng.normal(0, self.rng.choice([3, 25]), 2)
        over[ANGLE], over[LIFTS] = over[ANGLE] + self.rng.normal(0, 0.06), 0.1
        for pose in (over, away):
            self.reach(side, self.edge(side))
            self.line.cover.move(self.now, 0.8, pose)
            self.trace(side, self.on_table(self.edge(side), pose)[None] * (1 if pose is over else 0.5), 0.8)
            self.leave(side)
            self.wait(1.5, 4)

    def rub_out(self, side: int, ink: Ink) -> None:
        """Erase a drawing."""
        self.reach(side, ink.paths_mm[0][0])
        self.trace(side, self.on_table(np.concatenate(ink.paths_mm)), 2)
        self.line.strokes.append(Stroke(ink, self.now - 2, self.now - 0.5, self.game, erases=True))

    def change_sheet(self) -> None:
        """Pull the sheet out of the picture, and slide the next one in."""
        self.reach(0, self.edge(0))
        gone = self.line.pose.last
        gone[PLACE] = heading(self.line.hands[0].last[2]) * (AWAY_MM + 100)
        self.carry(0, self.edge(0), gone, 1.0)
        self.wait(1, 2)
        self.game += 1
        self.line.game.follow(self.now, 0, np.array([[self.game]]))
        self.carry(0, self.edge(0), self.resting_pose(), 1.2)
        self.leave(0)
