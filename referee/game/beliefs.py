"""From rulings, and from the signs of what was missed, to the set of likely games."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import shapely

from referee.game.board import PLAYERS, Board, Shape, Shot, opponent
from referee.game.corrections import Corrections
from referee.game.evidence import expit, log_odds
from referee.game.figures import silhouette
from referee.game.guarantees import LEFT_UNFINISHED, UNFINISHED
from referee.game.likely import Beliefs, LikelyGames
from referee.game.omissions import Omissions
from referee.game.rules import Agreement
from referee.game.ruling import Aims, Ruling
from referee.game.state import GameState

REACH_MM = 8.0  # a blot whose middle is further from a shape misses it, however wide it is and however ill measured
CLOSE_MM = 0.25  # players may well differ over a narrower margin
MISCALLED = 0.3  # the share of such misses that they take for hits, and play on
BLIND_HIT = 0.3  # the share of shots that take a shape, which is all that may be said of a dot that waits


def likely_games(
    board: Board,
    state: GameState,
    accounts: Mapping[Agreement, tuple[float, Sequence[Ruling]]],
    blind: Sequence[Shot],
    said: Corrections,
    *,
    is_waiting: bool,
) -> LikelyGames:
    """`accounts` has each likely agreement's chance and its rulings. The `blind` shots come last, and have none."""
    shapes = board.shapes + board.maybe_shapes
    columns = {shape.id: column for column, shape in enumerate(shapes)}
    (_, ruled), *_ = accounts.values()
    hits = np.zeros((len(accounts), len(ruled) + len(blind), len(shapes)))
    near, on_maybes = _beside_maybes(board, [ruling.shot for ruling in ruled])
    for own, (agreement, (_, rulings)) in zip(hits, accounts.items(), strict=True):
        for row, ruling in [*enumerate(rulings), *zip(near, on_maybes.rulings(agreement), strict=True)]:
            for effect, chance in ruling.chances.items():
                if effect.target:
                    own[row, columns[effect.target]] += chance
    for shape in board.maybe_shapes:
        if shape.part_of in columns:  # it lies within that shape, and a hit on it is not one on the rest
            whole, part = hits[..., columns[shape.part_of]], hits[..., columns[shape.id]]
            whole -= np.minimum(whole, part, out=part)
    for row, shot in enumerate(blind, len(ruled)):
        targets = [columns[shape.id] for shape in state.standing(opponent(shot.by))]
        hits[:, row, targets] = shot.p_real * BLIND_HIT / max(len(targets), 1)
    fired = [[sum(p for effect, p in r.chances.items() if effect.by == player) for player in PLAYERS] for r in ruled]
    fired += [[shot.p_real * (shot.by == player) for player in PLAYERS] for shot in blind]

    chances, omissions = np.array([chance for chance, _ in accounts.values()]), Omissions(board, state)
    beliefs = Beliefs(chances, np.array([s.p_real for s in shapes]), np.minimum(hits, 1), np.reshape(fired, (-1, 2)))
    lost_hits = expit(np.array([log_odds("lost_hit", omissions.of_hit(shape)) for shape in shapes]))
    sides = [omissions.of_side(player) for player in PLAYERS]
    lost = expit(np.array([(log_odds("lost_shape", side), log_odds("lost_shot", side)) for side in sides]))
    is_followed = board.ordered and all(doubt.code != LEFT_UNFINISHED for doubt in board.doubts)
    unfinished = 1.0 if is_followed or is_waiting else UNFINISHED  # a game that is followed is seen at every turn
    disputed = np.array([[_disputed(shape, rulings, state) for shape in shapes] for _, rulings in accounts.values()])
    priors = disputed, unfinished, board.shapes_each, said.unequal
    return LikelyGames(state, list(accounts), shapes, beliefs, lost_hits, lost[:, 0], lost[:, 1], *priors)


def _disputed(shape: Shape, rulings: Sequence[Ruling], state: GameState) -> float:
    """The chance that play stopped though a shape stands: at a close call that was the last, or was taken for a hit."""
    near = (
        r.shot for r in rulings if r.nearest == shape.id and abs(r.margin_mm or 0) < CLOSE_MM + r.shot.mark.spread_mm
    )
    is_last = 1 / max(sum(other.owner == shape.owner for other in state.shapes), 1)
    return max((shot.p_real * shot.p_by for shot in near), default=0) * (is_last + MISCALLED * (1 - is_last))


def _beside_maybes(board: Board, shots: Sequence[Shot]) -> tuple[list[int], Aims]:
    """Maybes are measured apart from the listed shapes, since a ring round a mark must not take a hit from one."""
    blots = shapely.points(np.reshape([(shot.mark.centre_mm, shot.dot.centre_mm) for shot in shots], (-1, 2, 1, 2)))
    regions = np.array([silhouette(shape) for shape in board.maybe_shapes], object)
    near = np.flatnonzero(np.asarray(shapely.dwithin(regions, blots, REACH_MM)).any(axis=(1, 2))).tolist()
    return near, Aims(replace(board, shapes=board.maybe_shapes), tuple(shots[row] for row in near))
