"""A game played turn by turn with no paper, ruled by the same code that rules on photos."""

from dataclasses import dataclass, replace
from functools import cached_property

import shapely

from referee.common.errors import UsageError
from referee.game.board import PLAYERS, Blot, Board, Player, Point, Shot
from referee.game.rules import Agreement
from referee.game.ruling import Aims, Ruling
from referee.game.state import GameState
from referee.play.aim import playable_half

DOT_RADIUS_MM = 1.5  # a bold pen's dot, which still shows on a phone


@dataclass(frozen=True, eq=False)
class Match:
    """A game with the order of its shots. Every mark is exact, so no ruling is in doubt."""

    board: Board  # its shots are in the order in which they were fired
    agreement: Agreement
    first: Player
    halves: dict[Player, shapely.Polygon]  # where each player may put a dot
    rulings: tuple[Ruling, ...] = ()

    @cached_property
    def state(self) -> GameState:
        """What stands, and who has won."""
        return GameState(self.board.shapes, [ruling.effect for ruling in self.rulings], self.agreement, ordered=True)

    @property
    def turn(self) -> Player | None:
        """Who fires next, or None once the game is over."""
        return self.state.turn(self.first)

    @property
    def order(self) -> list[str]:
        """The ids of the shots, first to last."""
        return [shot.id for shot in self.board.shots]


def start(board: Board, agreement: Agreement, first: Player) -> Match:
    """A game on a board that has its edges and shapes, and no shots."""
    if board.area_mm is None:
        raise UsageError("A game cannot be played on a sheet whose edges are unknown.")
    return Match(board, agreement, first, {p: playable_half(board.area_mm, board.fold, p) for p in PLAYERS})


def fire(match: Match, dot_mm: Point) -> Match:
    """The game after the player whose turn it is commits a dot. Raises `UsageError`, which costs no turn."""
    if (player := match.turn) is None:
        raise UsageError("The game is over.")
    if not shapely.intersects_xy(match.halves[player], *dot_mm):
        raise UsageError("Put the dot on your own half, and not in a no-play zone.")
    return _with_shot(match, player, dot_mm)


def replay(match: Match, dot_mm: Point) -> Match:
    """The same for a stored dot. A stored game may hold an extra shot after a second mark in a shape, and keeps it."""
    for last in match.rulings[-1:] if match.agreement.extra_shot else ():
        if last.target and shapely.intersects_xy(match.halves[last.shot.by], *dot_mm):
            return _with_shot(match, last.shot.by, dot_mm)
    return fire(match, dot_mm)


def _with_shot(match: Match, player: Player, dot_mm: Point) -> Match:
    board = match.board
    number = 1 + sum(shot.by == player for shot in board.shots)
    dot, mark = (Blot.disc(centre, DOT_RADIUS_MM) for centre in (dot_mm, board.fold.mirror(dot_mm)))
    shot = Shot(f"{player.lower()}{number}", player, dot, mark)
    # The dot cannot be void, so the ruling needs no zones, which take longer to find than all the rest.
    targets = Board(None, board.fold, tuple(shape for shape in board.shapes if shape.owner != player), ())
    rulings = Aims(targets, (shot,)).rulings(match.agreement)
    return replace(match, board=replace(board, shots=(*board.shots, shot)), rulings=match.rulings + rulings)
