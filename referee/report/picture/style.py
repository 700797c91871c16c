"""The picture's colours, type and measures, in pixels. No meaning rests on a colour alone."""

from dataclasses import dataclass
from typing import TypeAlias

Colour: TypeAlias = tuple[int, int, int]  # red, green, blue

PAGE: Colour = (243, 241, 236)
WHITE: Colour = (255, 255, 255)
INK: Colour = (24, 30, 42)
MUTED: Colour = (92, 100, 114)
FAINT: Colour = (150, 157, 168)
HAIRLINE: Colour = (222, 221, 217)
# Teal and amber differ in lightness too, and stay apart under every common colour blindness.
TEAL: Colour = (0, 128, 128)
AMBER: Colour = (255, 190, 60)
DEEP_AMBER: Colour = (176, 104, 0)
PALE_AMBER: Colour = (255, 236, 194)

MARGIN = 64  # round the page
GAP = 32  # between cards
COLUMN = 560  # a card's width
PADDING = 28  # within a card
CORNER = 18


@dataclass(frozen=True)
class Type:
    """A style of lettering."""

    size: int
    bold: bool = False
    colour: Colour = INK

    @property
    def line(self) -> int:
        """The distance from one line to the next."""
        return round(self.size * (1.4 if self.size < 40 else 1.2))


HEADLINE = Type(88, bold=True)
LEAD = Type(36)
RULE = Type(26, colour=MUTED)
NAME = Type(36, bold=True)
TITLE = Type(26, bold=True)
BODY = Type(23)
SMALL = Type(20, colour=MUTED)
TAG = Type(18, bold=True)
TINY = Type(16, colour=MUTED)
