"""The coach's review as the page shows it, and the order of a kept game's shots."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from referee.common.errors import UsageError
from referee.game.judgement import Judgement
from referee.game.wording import Titles
from referee.play.coach import Order, Review, review_game
from referee.report.coach.charts import aim_plot, half_map
from referee.report.coach.findings import findings, why_silent
from referee.service.games import RuledGame
from referee.storage.games import GameStore
from referee.storage.log import KeptGame


def coach_page(judgement: Judgement, reviews: Sequence[Review], titles: Titles) -> dict[str, Any]:
    """Give the reviews as the page shows them, or why there are none."""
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


def kept_game_coach(game: KeptGame, games: GameStore) -> dict[str, Any]:
    """The review of a kept game. Raises `UsageError` if its photo shows none."""
    if (analysis := RuledGame.of(game).analysis) is None:
        raise UsageError("This photo shows no whole game, so there is nothing to coach.")
    return coach_page(
        analysis.judgement, review_game(analysis.judgement, known_order(game, games)), analysis.players.titles
    )


def known_order(game: KeptGame, games: GameStore) -> Order:
    """All of it for a game that was refereed live. For one followed by photos, the shots new in each photo."""
    now = game.step.observation
    # A shot that people added had been lost, so it may be older than its place suggests.
    dated = [shot.id for shot in now.reading.shots if shot.id not in now.reading.added_ids]
    if now.reading.ordered or now.number == 1:
        return dated if now.reading.ordered else ()
    first_seen: dict[str, int] = {}
    for back in range(game.depth + 1):
        observation = games.load(game.id, None, onward=-back).step.observation
        first_seen |= {shot.id: observation.number for shot in observation.reading.shots}
    return [{name for name in dated if first_seen[name] == number} for number in sorted(set(first_seen.values()))]
