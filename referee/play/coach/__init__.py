"""The coach: what a finished sheet shows of each player's aim, habits and placing."""

from dataclasses import dataclass

from referee.game.board import PLAYERS, Player
from referee.game.judgement import Judgement
from referee.play.coach.aiming import Grouping, grouping_of
from referee.play.coach.habits import Habits, habits_of
from referee.play.coach.order import Order, in_order
from referee.play.coach.placing import Placing, placing_of

__all__ = ["Order", "Review", "review_game"]


@dataclass(frozen=True)
class Review:
    """All that the coach found about one player."""

    player: Player
    grouping: Grouping
    habits: Habits
    placing: Placing


def review_game(judgement: Judgement, order: Order = ()) -> tuple[Review, ...]:
    """A review of each player, or none while the game may still be played: advice would then help someone aim.

    `order` has the ids of the shots, first to last, as far as that is known. See `Order`.
    """
    if judgement.outcome.state == "in-progress" or judgement.outcome.reason == "no-shapes":
        return ()
    return tuple(_review(judgement, player, order) for player in PLAYERS)


def _review(judgement: Judgement, player: Player, order: Order) -> Review:
    shots = in_order([ruling for ruling in judgement.rulings if ruling.shot.by == player], order)
    grouping = grouping_of(judgement, player, shots)
    return Review(player, grouping, habits_of(judgement, player, shots, grouping), placing_of(judgement, player))
