"""A drawn sheet under a perfect camera, so that a test can play a game a line a move, and quickly."""

import cv2
import numpy as np

from referee.live.capture.frames import Frame
from referee.service.arguments import make_options
from referee.service.live.table import Table, TableConfig

PX_PER_MM, SIZE_MM, FRAME_PX = 6, (297, 210), (1280, 960)
PAPER, WOOD, SKIN = (228, 230, 232), (40, 70, 110), (120, 150, 205)
PENS = {"A": (150, 60, 30), "B": (50, 40, 190)}  # blue on the left, red on the right
SHAPES = {"A1": (60, 50, 14), "A2": (95, 150, 18), "B1": (240, 70, 14), "B2": (200, 160, 18)}
OTHER_SHAPES = {"A1": (40, 120, 20), "A2": (110, 60, 11), "B1": (190, 50, 20), "B2": (255, 150, 11)}
NOISE = np.random.default_rng(0).normal(0, 1.5, (*FRAME_PX[::-1], 3)).astype(np.float32)


def mirrored(point):
    return SIZE_MM[0] - point[0], point[1]


class Desk:
    def __init__(self, rules="fold-to-fire", *, extra_shot=False, names=None, **setting):
        self.events, self.t, self.turn_degrees, self.flipped = [], 0.0, 0, False
        options = make_options(rules, names, "mirror", extra_shot)
        self.setting = TableConfig(options, announce=self.events.append, **setting)
        self.table = Table(self.setting)
        self.fresh_sheet()

    def fresh_sheet(self, shapes=SHAPES):
        self.shapes, self.wet = shapes, []
        self.sheet = np.full((SIZE_MM[1] * PX_PER_MM, SIZE_MM[0] * PX_PER_MM, 3), PAPER, np.uint8)
        self.line((148.5, 6), (148.5, 204), (60, 60, 60), 0.6)
        for name, (x, y, radius) in shapes.items():
            self.ring(name[0], (x, y), radius)
        return self

    def line(self, start, end, colour, width_mm):
        ends = (tuple(round(PX_PER_MM * each) for each in point) for point in (start, end))
        cv2.line(self.sheet, *ends, colour, round(width_mm * PX_PER_MM), cv2.LINE_AA)

    def ring(self, pen, centre, radius_mm, width_mm=0.7, colour=None):
        centre_px, width = [round(16 * PX_PER_MM * each) for each in centre], round(width_mm * PX_PER_MM) or -1
        cv2.circle(self.sheet, centre_px, round(16 * PX_PER_MM * radius_mm), colour or PENS[pen], width, cv2.LINE_AA, 4)
        return self

    def dot(self, pen, aim, dx=0):
        """Ink a dot that will land `dx` to the right of a shape's middle, or of a point."""
        x, y = self.shapes[aim][:2] if isinstance(aim, str) else aim
        self.wet.append((pen, (x + dx, y)))
        return self.ring(pen, mirrored((x + dx, y)), 1.4, 0)

    def press(self, *, transfers=True):
        """Leave the marks, with no fold for the camera to see."""
        for pen, landing in self.wet if transfers else ():
            self.ring(
                pen, landing, 1.2, 0, tuple((ink + paper) // 2 for ink, paper in zip(PENS[pen], PAPER, strict=True))
            )
        self.wet = []
        return self

    def show_folded(self):
        folded = np.full_like(self.sheet, WOOD)
        folded[:, : folded.shape[1] // 2] = PAPER
        return self.show(0.9, folded)

    def fold(self, *, transfers=True):
        return self.show_folded().press(transfers=transfers).show()

    def shoot(self, pen, aim, dx=0, *, transfers=True):
        return self.dot(pen, aim, dx).wave().fold(transfers=transfers)

    def wave(self, seconds=0.7):
        """A hand passes, and the sheet is left in view."""
        self.show(0.1, cv2.circle(self.sheet.copy(), (900, 1200), 400, SKIN, -1))
        return self.show(seconds)

    def picture(self, sheet=None):
        sheet = self.sheet if sheet is None else sheet
        middle = np.array(sheet.shape[1::-1]) / 2
        move = cv2.getRotationMatrix2D(middle.tolist(), self.turn_degrees + 2, 0.6)
        move[:, 2] += np.divide(FRAME_PX, 2) - middle
        pixels = cv2.warpAffine(cv2.blur(sheet, (3, 3)), move, FRAME_PX, borderValue=WOOD)
        return cv2.add(cv2.flip(pixels, 1) if self.flipped else pixels, NOISE, dtype=cv2.CV_8U)

    def show(self, seconds=0.7, sheet=None):
        return self.film(self.picture(sheet), seconds)

    def film(self, pixels, seconds):
        for _ in range(round(seconds * 10)):
            self.t += 0.1
            self.table.see(Frame(pixels, self.t))
        return self

    def restart(self):
        """As after a kill: nothing is left but what is on disk."""
        self.table, self.t = Table(self.setting), 0.0
        return self

    @property
    def game(self):
        return self.table.standing.state.game

    def told(self):
        """The events since the last call, each in a word or three."""
        brief = []
        for event in self.events:
            shot = event.get("shot", {})
            words = event["event"], event.get("code"), event.get("by"), shot.get("id"), shot.get("ruling")
            brief.append(" ".join(filter(None, words)))
        self.last = list(self.events)
        self.events.clear()
        return brief


def ready(*arguments, **options):
    desk = Desk(*arguments, **options).show()
    assert desk.told() == ["ready"]
    return desk
