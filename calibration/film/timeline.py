"""Everything that changes in a film, as a function of time."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace

import numpy as np

from calibration.film.game import Fired, Game
from calibration.render.pens import Ink
from referee.common.arrays import Array, Points

EASE = (1 - np.cos(np.linspace(0, np.pi, 9))) / 2
COVER_AWAY_MM = 600
FLAT = -1  # the grip of a hand that holds no pen; otherwise a grip is the number of the pen


class Track:
    """Values at rising times, with straight lines between. Two values at one time make a jump."""

    def __init__(self, *start: float) -> None:
        self.times_s, self.values = [-1.0], [np.array(start, float)]

    @property
    def last(self) -> Array:
        return self.values[-1].copy()

    def follow(self, start_s: float, seconds: float, values: Array) -> None:
        """Hold still until `start_s`, then pass through these values at an even pace."""
        start_s = max(start_s, self.times_s[-1])
        self.times_s += np.linspace(start_s, start_s + seconds, len(values) + 1).tolist()
        self.values += [self.last, *values]

    def move(self, start_s: float, seconds: float, value: Array) -> None:
        """Hold still until `start_s`, then ease to a value."""
        self.follow(start_s, seconds, self.last + np.outer(EASE[1:], value - self.last))

    def at(self, t: float) -> Array:
        after = bisect_right(self.times_s, t)
        if after == len(self.times_s):
            return self.values[-1]
        share = (t - self.times_s[after - 1]) / (self.times_s[after] - self.times_s[after - 1])
        return np.asarray(self.values[after - 1] + share * (self.values[after] - self.values[after - 1]))


@dataclass(frozen=True, eq=False)
class Stroke:
    """Ink, and when it is laid."""

    ink: Ink
    start_s: float
    end_s: float
    game: int
    on_back: bool = False
    erases: bool = False

    def so_far(self, t: float) -> Ink:
        """The part that has been laid at a time between the start and the end."""
        share, paths = (t - self.start_s) / (self.end_s - self.start_s), self.ink.paths_mm
        if self.ink.filled:
            middle = paths[0].mean(0)
            return replace(self.ink, paths_mm=(middle + (paths[0] - middle) * (0.3 + 0.7 * share),))
        counts = [len(path) for path in paths]
        left = 2 + int(share * (sum(counts) - 2)) - (np.cumsum(counts) - counts)
        return replace(self.ink, paths_mm=tuple(path[:n] for path, n in zip(paths, left, strict=True) if n > 1))


@dataclass(frozen=True, eq=False)
class Opening:
    """When a shot came to light."""

    fired: Fired
    game: int
    dot_s: float
    opening_s: float
    clear_s: float
    unseen: bool = False


@dataclass(frozen=True, eq=False)
class Foul:
    """A foul, and when the pen that made it was lifted."""

    code: str
    game: int
    side: int
    t: float
    spot_mm: Points


@dataclass(eq=False)
class Timeline:
    """Filled in by the director."""

    games: list[Game]
    game: Track = field(default_factory=lambda: Track(0))  # which sheet is on the table
    pose: Track = field(default_factory=lambda: Track(*np.zeros(7)))
    cover: Track = field(default_factory=lambda: Track(COVER_AWAY_MM, *np.zeros(6)))  # the pose of a blank sheet
    # Each player's hand: its tip on the table in mm, the way to its elbow, its enlargement, and its grip.
    hands: tuple[Track, Track] = field(default_factory=lambda: (Track(999, 0, 0, 1, FLAT), Track(999, 0, 0, 1, FLAT)))
    sway: Track = field(default_factory=lambda: Track(0, 0, 0))
    blur_mm: Track = field(default_factory=lambda: Track(0))
    strokes: list[Stroke] = field(default_factory=list)
    openings: list[Opening] = field(default_factory=list)
    fouls: list[Foul] = field(default_factory=list)
    ready_s: list[float] = field(default_factory=list)  # when each game's shapes are all there
    seconds: float = 0.0
