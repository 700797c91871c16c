"""Which of a player's own shapes were easy targets, and where they would have been safer."""

from dataclasses import dataclass

import shapely

from referee.game.board import Player, Shape
from referee.game.judgement import Judgement
from referee.play.aim import playable_half
from referee.play.hiding import GROUPED_MM, NEAR_EDGE_MM, exposure, hidden

MOST_MOVES = 3  # more would be a new board, and not advice on this one


@dataclass(frozen=True)
class Placing:
    """A player's placing. Where the sheet's edges are out of the picture, only the fold counts as an edge."""

    half: shapely.Polygon | None
    grouped: tuple[str, ...]
    near_edge: tuple[str, ...]
    safer: tuple[Shape, ...]  # easy shapes, moved to where they are not; each move holds alone, and with the others


def placing_of(judgement: Judgement, player: Player) -> Placing:
    """The easiest shape is moved first, and one that its neighbour's move has left alone stays."""
    board, own = judgement.board, judgement.shapes(player)
    half = playable_half(board.area_mm, board.fold, player) if board.area_mm else None
    edges = half.exterior if half else shapely.LineString([board.fold.start_mm, board.fold.end_mm])
    exposures = {shape.id: exposure(shape, own, edges) for shape in own}
    safer: list[Shape] = []
    for shape in sorted(own, key=lambda shape: exposures[shape.id].cover):
        if half and len(safer) < MOST_MOVES and exposure(shape, own, edges).cover < 1:
            places = [*judgement.shapes(player), *safer]  # a place that another move has freed is not safer by itself
            moved = hidden(shape, places, half)
            if exposure(moved, places, edges).cover >= 1:
                safer.append(moved)
                own = [moved if other.id == shape.id else other for other in own]
    grouped = tuple(name for name, found in exposures.items() if found.neighbour_mm < GROUPED_MM)
    near_edge = tuple(name for name, found in exposures.items() if found.edge_mm < NEAR_EDGE_MM)
    return Placing(half, grouped, near_edge, tuple(safer))
