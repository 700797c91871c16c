"""The evidence that a reading missed something outright: a hit, a shape or a shot."""

import math
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from referee.game.board import Board, Player, Shape, Shot, opponent
from referee.game.state import GameState, shot_lead

FLOOR = 0.005  # no doubt counts for less than this


@dataclass(frozen=True)
class Omissions:
    """The features of the hypotheses `lost_hit`, `lost_shape` and `lost_shot`."""

    board: Board
    state: GameState

    def of_hit(self, shape: Shape) -> dict[str, float]:
        """The evidence that a shape was hit by a shot that is not known."""
        state, shooter = self.state, opponent(shape.owner)
        ahead = 0 if state.ordered else state.lead * shot_lead(shooter)
        return self.of_side(shape.owner) | {
            "crossed": max(shape.p_crossed, shape.crossed_out),
            "misdrawn": math.log(shape.p_misdrawn + FLOOR),
            "turns_ahead": max(-2, min(ahead, 1)),
            "never_fired_at": all(effect.by != shooter for effect in state.effects),
        }

    def of_side(self, player: Player) -> dict[str, float]:
        """The evidence that a half holds a shape, or a dot, that is not known."""
        places = (doubt.where_mm for doubt in self.board.doubts if doubt.unsettles and doubt.where_mm)
        return self._of_sheet | {"hidden": any(self.board.fold.half(at) == player for ring in places for at in ring)}

    @cached_property
    def _of_sheet(self) -> dict[str, float]:
        """The evidence on whether the sheet was read whole."""
        board = self.board
        inks: tuple[Shot | Shape, ...] = (*board.shots, *board.maybe_shots, *board.shapes, *board.maybe_shapes)
        return {
            "doubtful_ink": math.log(sum(min(ink.p_real, 1 - ink.p_real) for ink in inks) + FLOOR),
            "doubtful_outlines": math.log(fmean([shape.p_misdrawn for shape in board.shapes] or [0]) + FLOOR),
            "photo_doubt": any(doubt.unsettles for doubt in board.doubts),
        }
