"""A kept game's verdict as JSON."""

from referee.report.data import spot_dict, verdict_of
from referee.report.failure import Failure
from referee.report.verdict import Json
from referee.service.games import RuledGame


def verdict_dict(ruled: RuledGame) -> Json:
    """What `referee judge --json` prints: a verdict, the answer for a lone mark, or why there is no game."""
    game, observation = ruled.game, ruled.game.step.observation
    if ruled.analysis:
        return verdict_of(ruled.analysis).to_dict()
    if ruled.spot:
        return spot_dict(ruled.spot, ruled.spot_rulings, game.source)
    return Failure.of(observation.reading.no_game()).to_dict(game.source)
