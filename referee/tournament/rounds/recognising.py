"""Which match a sheet is of: by its code, or else by its shapes, since no two matches have the same board."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import shapely

from referee.common.arrays import Array, Points
from referee.game.aligning import Pieces
from referee.game.board import Fold, Player, Shape
from referee.game.following import moved
from referee.game.geometry import polygons
from referee.photo import Photo
from referee.photo.reading import Reading
from referee.photo.sheetmap import SheetMap, project
from referee.tournament.rounds.papers import deal_of
from referee.tournament.rounds.state import State
from referee.vision.sheet.match_code import find_match

MOST_CODES = 2000  # of the latest matches are looked for
LATEST_ROUNDS = 2  # and the boards of so many rounds, which must be dealt again
FEWEST_SHAPES = 6  # fewer could fit another board by chance
ASTRAY_MM = 3.0  # a bent or slanted sheet moves its shapes so far on average, and another board's are ten times as far
QUARTER_TURN = np.array([[0, 1], [-1, 0]])


def recognise(photo: Photo, reading: Reading, state: State) -> tuple[str, Player | None] | None:
    """Give the match's code, and the half that its first player had, if the sheet tells. It may be mirrored."""
    return _recognise(photo, reading, state) or _recognise(photo, _mirrored(reading), state)


def _mirrored(reading: Reading) -> Reading:
    """Undo a selfie camera's flip of the sheet. Each half keeps its player."""
    flip = np.array([[-1, 0, reading.size_mm[0]], [0, 1, 0], [0, 0, 1]])

    def line(fold: Fold) -> Fold:
        start, end = map(tuple, project(flip, [fold.start_mm, fold.end_mm]).tolist())
        return Fold(end, start)

    planes, hinge = reading.sheet_map.planes, reading.sheet_map.hinge
    sheet_map = SheetMap(tuple(plane @ flip for plane in planes), hinge and line(hinge))
    shapes = moved(Pieces(reading.shapes), partial(project, flip)).shapes
    return replace(reading, sheet_map=sheet_map, shapes=shapes, fold=reading.fold and line(reading.fold))


def _recognise(photo: Photo, reading: Reading, state: State) -> tuple[str, Player | None] | None:
    if found := find_match(photo, reading, list(state.fixtures)[-MOST_CODES:]):
        return found
    if reading.why_no_game or not FEWEST_SHAPES <= len(reading.shapes) == 2 * state.tournament.shapes:
        return None
    fits = {
        (fixture.code, half)
        for fixtures in state.rounds[-LATEST_ROUNDS:]
        for fixture in fixtures
        for half in _halves_that_fit(reading.shapes, deal_of(state, fixture).board.shapes)
    }
    if len({code for code, _ in fits}) != 1:
        return None
    code, half = fits.pop()
    return code, None if fits else half  # a board may look the same either way up


def _halves_that_fit(seen: Sequence[Shape], dealt: Sequence[Shape]) -> set[Player]:
    """For each way round in which the shapes lie as they were dealt, the half that has the first player's."""
    middles, printed, halves = _middles(seen), _middles(dealt), set[Player]()
    for turns in range(4):
        turned = _evened(middles @ np.linalg.matrix_power(QUARTER_TURN, turns))
        partners = np.linalg.norm(_evened(printed)[:, None] - turned, axis=2).argmin(1)
        places = np.c_[turned[partners], np.ones(len(partners))]
        misses_mm = np.linalg.norm(places @ np.linalg.lstsq(places, printed, rcond=None)[0] - printed, axis=1)
        owners = {seen[partner].owner for shape, partner in zip(dealt, partners, strict=True) if shape.owner == "A"}
        if len(set(partners)) == len(seen) and misses_mm.mean() < ASTRAY_MM and len(owners) == 1:
            halves |= owners
    return halves


def _middles(shapes: Sequence[Shape]) -> Points:
    return shapely.get_coordinates(shapely.centroid(polygons([shape.outline_mm for shape in shapes])))


def _evened(points: Points) -> Array:
    """Without place or scale, which a photo that shows no edges does not tell."""
    return np.asarray((points - points.mean(0)) / np.maximum(points.std(0), 1))
