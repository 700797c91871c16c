"""Which match a sheet is of: by its code, or else by its shapes, since no two matches have the same board."""

from dataclasses import replace
from functools import partial

import numpy as np

from referee.game.aligning import Pieces
from referee.game.board import Fold, Player
from referee.game.following import moved
from referee.photo import Photo
from referee.photo.reading import Reading
from referee.photo.sheetmap import SheetMap, project
from referee.tournament.matching import copies_among
from referee.tournament.rounds.papers import deal_of
from referee.tournament.rounds.state import State
from referee.vision.sheet.match_code import find_match

MOST_CODES = 2000  # of the latest matches are looked for
LATEST_ROUNDS = 2  # and the boards of so many rounds, which must be dealt again
FEWEST_SHAPES = 6  # fewer could fit another board by chance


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
    fixtures = [fixture for own in state.rounds[-LATEST_ROUNDS:] for fixture in own]
    copies = copies_among([deal_of(state, fixture).board for fixture in fixtures], reading.board())
    return next((fixtures[index].code, half) for index, half in copies.items()) if len(copies) == 1 else None
