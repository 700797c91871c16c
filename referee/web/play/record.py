"""The record of a game on screen. The browser keeps it and sends it with each move, so the server keeps nothing."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any, TypeAlias

import msgspec

from referee.common.errors import NewerFormatError, UsageError
from referee.game.board import PLAYERS, Player, Point
from referee.game.printed import COUNTS, Level
from referee.game.rules import RULE_SETS
from referee.play.dealing import GENERATOR
from referee.play.robot import LEVELS
from referee.play.seeds import new_seed, tidy_seed
from referee.service.requests import checked

Measure: TypeAlias = Annotated[float, msgspec.Meta(ge=-1000, le=1000)]  # nothing on a sheet is more
Spot: TypeAlias = tuple[Measure, Measure]
Place: TypeAlias = tuple[Measure, Measure, Measure]  # a shape's middle in mm, and its turn from as dealt in degrees

# Raise it with any change that an earlier release would misread, and go on reading every earlier version.
PLAY_VERSION = 1
MOST_DOTS = 800  # ten times a long game, and within what a request may hold
SHEET_FULL = f"The sheet is full: a game on screen takes up to {MOST_DOTS} shots. Start a new game."
DAMAGED = "This game's record is damaged"
CHOICES: Mapping[str, tuple[object, ...]] = {
    "generator": (GENERATOR,),
    "rules": tuple(RULE_SETS),
    "count": tuple(COUNTS),
    "robot": (None, *LEVELS),
    "placing": (PLAYERS, ("B",), ()),
}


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
    dots: tuple[Spot, ...]

    def to_dict(self) -> dict[str, Any]:
        """The record as JSON."""
        return {"version": PLAY_VERSION, **asdict(self)}


def new_record(choices: Mapping[str, Any]) -> ScreenGame:
    """The record of a game that has not begun. Raises `UsageError`."""
    placing = list(PLAYERS) if checked(choices.get("own_shapes"), bool, '"own_shapes" must be true or false') else []
    fresh = {"version": PLAY_VERSION, "generator": GENERATOR, "placing": placing, "places": {}, "dots": []}
    return record_from({"robot": None, **choices, **fresh, "seed": choices.get("seed") or new_seed()})


def record_from(data: Any) -> ScreenGame:
    """Read a game's record from its JSON. Raises `UsageError` or `NewerFormatError`."""
    if (version := checked(checked(data, dict, DAMAGED).get("version"), int, DAMAGED)) > PLAY_VERSION:
        raise NewerFormatError("This game", version, PLAY_VERSION)
    record: ScreenGame = checked(data, ScreenGame, DAMAGED)
    if len(record.dots) > MOST_DOTS:
        raise UsageError(SHEET_FULL)
    for key, choices in CHOICES.items():
        if getattr(record, key) not in choices:
            raise UsageError(f'A game\'s "{key}" must be one of: {", ".join(map(str, choices))}.')
    return replace(record, seed=tidy_seed(record.seed))


def point_from(data: Any) -> Point:
    """A point to a tenth of a millimetre. Raises `UsageError`."""
    x, y = checked(data, Spot, "A dot must be [x, y] in millimetres on the sheet")
    return round(x, 1), round(y, 1)


def places_from(data: Any) -> dict[str, Place]:
    """Shapes' places by their ids, to a tenth. Raises `UsageError`."""
    places = checked(data, dict[str, Place], "The places of shapes must each be [x, y, turn], in mm and degrees")
    return {name: (round(x, 1), round(y, 1), round(turn, 1)) for name, (x, y, turn) in places.items()}
