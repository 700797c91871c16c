"""The record of a game on screen. The browser keeps it and sends it with each move, so the server keeps nothing."""

import math
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

from referee.errors import NewerFormatError, UsageError
from referee.game.board import PLAYERS, Player, Point
from referee.game.printed import COUNTS, Level
from referee.game.printed import LEVELS as SIZES
from referee.game.rules import RULE_SETS
from referee.play.dealing import GENERATOR
from referee.play.robot import LEVELS
from referee.play.seeds import new_seed, tidy_seed

Place: TypeAlias = tuple[float, float, float]  # a shape's middle in millimetres, and its turn from as dealt in degrees

# Raise it with any change that an earlier release would misread, and go on reading every earlier version.
PLAY_VERSION = 1
MOST_DOTS = 800  # ten times a long game, and within what a request may hold
SHEET_FULL = f"The sheet is full: a game on screen takes up to {MOST_DOTS} shots. Start a new game."
FARTHEST = 1000.0  # millimetres or degrees; nothing on a sheet is more


@dataclass(frozen=True)
class ScreenGame:
    """All that was chosen and done. The board, the rulings and whose turn it is follow from it."""

    seed: str
    generator: int  # of the dealt board
    rules: str
    count: int  # shapes a side
    board: Level  # the dealt board's level, which sets the size of its shapes
    extra_shot: bool
    robot: str | None  # its level; it plays the top half, A
    first: Player
    placing: tuple[Player, ...]  # who has still to place their shapes, in turn
    places: Mapping[str, Place]  # by shape id; a shape that has none lies where it was dealt
    dots: tuple[Point, ...]

    def to_dict(self) -> dict[str, Any]:
        """The record as JSON."""
        return {"version": PLAY_VERSION, **asdict(self)}


def new_record(choices: Mapping[str, Any]) -> ScreenGame:
    """The record of a game that has not begun. Raises `UsageError`."""
    placing = list(PLAYERS) if _one_of(choices, "own_shapes", (False, True)) else []
    fresh = {"version": PLAY_VERSION, "generator": GENERATOR, "placing": placing, "places": {}, "dots": []}
    return record_from({**choices, **fresh, "seed": choices.get("seed") or new_seed()})


def record_from(data: Any) -> ScreenGame:
    """The reverse of `Record.to_dict`. Raises `UsageError` or `NewerFormatError`."""
    version = _typed(data if isinstance(data, dict) else {}, "version", int)
    if version > PLAY_VERSION:
        raise NewerFormatError("This game", version, PLAY_VERSION)
    if len(dots := _typed(data, "dots", list)) > MOST_DOTS:
        raise UsageError(SHEET_FULL)
    return ScreenGame(
        seed=tidy_seed(_typed(data, "seed", str)),
        generator=_one_of(data, "generator", (GENERATOR,)),
        rules=_one_of(data, "rules", RULE_SETS),
        count=_one_of(data, "count", COUNTS),
        board=_one_of(data, "board", SIZES),
        extra_shot=_one_of(data, "extra_shot", (False, True)),
        robot=_one_of(data, "robot", (None, *LEVELS)),
        first=_one_of(data, "first", PLAYERS),
        placing=tuple(_one_of(data, "placing", (["A", "B"], ["B"], []))),
        places=places_from(data.get("places")),
        dots=tuple(map(point_from, dots)),
    )


def point_from(data: Any) -> Point:
    """A point to a tenth of a millimetre. Raises `UsageError`."""
    x, y = _numbers(data, 2, "A dot must be [x, y] in millimetres on the sheet.")
    return x, y


def places_from(data: Any) -> dict[str, Place]:
    """Shapes' places by their ids. Raises `UsageError`."""
    complaint = "The places of shapes must each be [x, y, turn], in millimetres on the sheet and degrees."
    if not isinstance(data, dict):
        raise UsageError(complaint)
    found = {name: _numbers(place, 3, complaint) for name, place in data.items()}
    return {name: (x, y, turn) for name, (x, y, turn) in found.items()}


def _numbers(data: Any, count: int, complaint: str) -> list[float]:
    numbers = data if isinstance(data, list) and len(data) == count else [math.nan]
    if not all(type(number) in (int, float) and abs(number) <= FARTHEST for number in numbers):
        raise UsageError(complaint)
    return [round(float(number), 1) for number in numbers]


def _typed(data: Mapping[str, Any], key: str, kind: type) -> Any:
    if type(data.get(key)) is not kind:
        raise UsageError(f'This game\'s record is damaged at "{key}". Start a new game.')
    return data[key]


def _one_of(data: Mapping[str, Any], key: str, choices: Collection[Any]) -> Any:
    value = data.get(key)
    if not any(type(value) is type(choice) and value == choice for choice in choices):
        raise UsageError(f'A game\'s "{key}" must be one of: {", ".join(map(str, choices))}.')
    return value
