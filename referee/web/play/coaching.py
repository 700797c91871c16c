"""The coach's review as the page shows it, and the order of a kept game's shots."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from referee.errors import UsageError
from referee.game.judgement import Judgement
from referee.game.wording import Titles
from referee.play.coach import Order, Review, review_game
from referee.report.coach.charts import aim_plot, half_map
from referee.report.coach.findings import findings, why_silent
from referee.web.games import Game, Ruled
from referee.web.store.database import Database


def coach_page(judgement: Judgement, reviews: Sequence[Review], titles: Titles) -> dict[str, Any]:
    """These reviews, or why there are none."""
    return {
        "withheld": None if reviews else why_silent(judgement),
        "players": [
            {
                "title": f"Coach, to {titles[review.player]}",
                "findings": [finding.message for finding in findings(review, judgement)],
                "plot": (plot := aim_plot(review)) and {**asdict(plot), "key": plot.key},
                "map": (half := half_map(review, judgement)) and {**asdict(half), "key": half.key},
            }
            for review in reviews
        ],
    }


def kept_game_coach(game: Game, order: Order) -> dict[str, Any]:
    """The review of a kept game. Raises `UsageError` if its photo shows none."""
    if (case := Ruled.of(game).case) is None:
        raise UsageError("This photo shows no whole game, so there is nothing to coach.")
    return coach_page(case.judgement, review_game(case.judgement, order), case.players.titles)


def known_order(game: Game, database: Database) -> Order:
    """What following a game has shown of its order: the shots that each photo was the first to have."""
    if game.step.sight.number == 1:
        return ()
    first_seen: dict[str, int] = {}
    for back in range(game.depth + 1):
        sight = database.game(game.id, None, back=back).step.sight
        first_seen |= {shot.id: sight.number for shot in sight.reading.shots}
    # A shot that people added was lost by some photos, so it may be older than the first that has it.
    dated = {name: number for name, number in first_seen.items() if name not in game.step.sight.reading.added_ids}
    return [{name for name in dated if dated[name] == number} for number in sorted(set(dated.values()))]
