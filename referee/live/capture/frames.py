"""A frame, and what every source of frames offers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from referee.common.arrays import Image
from referee.photo import Photo

LEAST_GAP_S = 0.08  # frames nearer in time than this tell nothing more, and a slow hand hardly moves between them


@dataclass(frozen=True, eq=False)
class Frame:
    """One upright picture in blue, green, red, and its time in seconds from the start."""

    pixels: Image
    t: float
    filmed_t: float | None = None  # its own time, if it is shown for longer than it lasted

    @cached_property
    def photo(self) -> Photo:
        return Photo(self.pixels, (self.pixels.shape[1], self.pixels.shape[0]))


@dataclass(frozen=True)
class Outage:
    """A camera has stopped and is being waited for, or a file has broken off."""

    message: str


class FrameSource(Protocol):
    """Frames, until it is closed or ends. One that is `live` drops those that are not taken in time."""

    name: str
    live: bool

    def frames(self) -> Iterator[Frame | Outage]: ...

    def close(self) -> None: ...
