"""The signs for shapes, shots and zones, drawn alike on the sheet, in the cards and in the legend."""

from dataclasses import dataclass, replace
from typing import Literal, Self, TypeAlias

import shapely
from shapely.geometry.base import BaseGeometry

from referee.game.board import Point
from referee.game.ruling import Ruling
from referee.report.picture.canvas import Canvas, dashed, rounded_box
from referee.report.picture.lettering import width_of
from referee.report.picture.style import (
    AMBER,
    DEEP_AMBER,
    FAINT,
    INK,
    MUTED,
    PALE_AMBER,
    TAG,
    TEAL,
    TINY,
    WHITE,
    Colour,
    Type,
)

Sign: TypeAlias = Literal["hit", "miss", "contested", "void", "dot"]

RADIUS = 11  # the least of a sign, which goes round its blot and leaves the ink in view


@dataclass(frozen=True)
class Tag:
    """A short label, on a pill or on the paper itself."""

    text: str
    style: Type = TINY
    ground: Colour | None = None
    edge: Colour | None = None

    @classmethod
    def of(cls, ruling: Ruling, *, boxed: bool = False) -> Self:
        """A shot's id, with a tick for a hit, a question mark if it is contested and a star if people called it."""
        text = ruling.shot.id + "*" * bool(ruling.overruled) + {"hit": " ✓", "miss": "", "void": " void"}[ruling.call]
        if ruling.contested:
            return cls(f"{text} ?", TAG, AMBER)
        if ruling.call == "hit":
            return cls(text, replace(TAG, colour=WHITE), INK)
        return cls(text, Type(TAG.size, colour=MUTED), WHITE, FAINT) if boxed or ruling.overruled else cls(text)

    @property
    def size(self) -> Point:
        """The width and height that it covers."""
        padding = (self.style.size, 0.6 * self.style.size) if self.ground else (4, 0)
        return width_of(self.text, self.style) + padding[0], self.style.size + padding[1]

    def draw(self, canvas: Canvas, centre: Point, *, on_ink: bool = False) -> None:
        """Draw it about a point. Where there may be ink, bare lettering gets a pale ground."""
        width, height = self.size
        if self.ground:
            pill = rounded_box(centre[0] - width / 2, centre[1] - height / 2, width, height, height / 2)
            if self.edge:
                canvas.fill(pill, self.edge)
                pill = pill.buffer(-1.3)
            canvas.fill(pill, self.ground)
        elif on_ink:
            canvas.fill(rounded_box(centre[0] - width / 2, centre[1] - height / 2, width, height, 4), WHITE, 0.75)
        canvas.write(self.text, centre, self.style, "centre")


def sign_of(ruling: Ruling) -> Sign:
    """The sign for a shot's mark."""
    return "contested" if ruling.contested else ruling.call


def draw_sign(canvas: Canvas, sign: Sign, at: Point, *, seen: bool = True, radius: float = RADIUS) -> None:
    """Draw a sign about a point. It is broken where the mark that it stands for does not show."""
    x, y = at
    if sign == "dot":
        canvas.stroke(shapely.box(x - radius + 2, y - radius + 2, x + radius - 2, y + radius - 2), FAINT, 1)
    elif sign == "void":
        strokes = [[(x - radius, y - rise), (x + radius, y + rise)] for rise in (-radius, radius)]
        canvas.stroke(shapely.MultiLineString(strokes), INK, 2.5)
    else:
        radius, corners, colour, width = {
            "hit": (radius + 2, 8, INK, 4),
            "miss": (radius, 8, MUTED, 1.2),
            "contested": (1.42 * radius + 2, 1, DEEP_AMBER, 3.2),
        }[sign]
        ring = shapely.Point(at).buffer(radius, quad_segs=corners).exterior
        if sign != "miss":
            canvas.stroke(ring, WHITE, width + 3.5)
        canvas.stroke(ring if seen else dashed(ring, 5.5 - width / 2, 3.5 + width), colour, width)


def draw_shape(canvas: Canvas, region: BaseGeometry, *, taken: bool) -> None:
    """A taken shape is hatched, and a standing one has a halo. Neither hides the pen line."""
    if taken:
        canvas.fill(region, INK, 0.07)
        canvas.fill(region, INK, 0.27, hatch=11)
    else:
        canvas.fill(region.buffer(9, quad_segs=4), TEAL, 0.11)
        canvas.stroke(region.buffer(9, quad_segs=4), TEAL, 2.5)


def shape_tag(name: str, *, taken: bool) -> Tag:
    """A shape's id."""
    return Tag(name, replace(TAG, size=21, colour=MUTED if taken else TEAL))


def draw_zone(canvas: Canvas, region: BaseGeometry) -> None:
    """A no-play zone is cross-hatched."""
    canvas.fill(region, MUTED, 0.07)
    for hatch in (18, -18):
        canvas.fill(region, MUTED, 0.16, hatch=hatch)


def draw_hidden(canvas: Canvas, region: BaseGeometry) -> None:
    """A place that the photo hides is hatched against the lean of a taken shape, or it would pass for clean paper."""
    canvas.fill(region, PALE_AMBER, 0.45)
    canvas.fill(region, DEEP_AMBER, 0.6, hatch=-14)
    canvas.stroke(region, DEEP_AMBER, 2.5)


def draw_possible(canvas: Canvas, region: BaseGeometry) -> None:
    """Ink that may be a shape or a shot has a double ring, with nothing drawn over it."""
    for ring in (region, region.buffer(5)):
        canvas.stroke(ring, DEEP_AMBER, 2)


def draw_fold(canvas: Canvas, start: Point, end: Point) -> None:
    """The fold is a dashed line."""
    canvas.stroke(dashed(shapely.LineString([start, end]), 14, 12), INK, 2.5, 0.8)
