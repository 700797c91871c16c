"""A kept game whose order of shots is known, played back."""

from dataclasses import replace

from referee.common.errors import UsageError
from referee.photo import Photo
from referee.report.recap import recap_video
from referee.service.games import RuledGame
from referee.storage.log import KeptGame


def as_it_stood(game: KeptGame, count: int) -> RuledGame:
    """Rule on a game as it stood after so many shots. Raises `UsageError`."""
    if not game.step.observation.reading.ordered:
        raise UsageError("The order of this game's shots is not known, so it cannot be replayed.")
    seen, later = game.step.observation, _counting(game)[count:]
    reading = replace(seen.reading, shots=tuple(shot for shot in seen.reading.shots if shot.id not in later))
    return RuledGame.of(game.at(replace(game.step, observation=replace(seen, reading=reading))))


def video_of(game: KeptGame, photo: Photo) -> bytes:
    """The whole game as an MP4 file. Raises `UsageError`."""
    analyses = (as_it_stood(game, count).analysis for count in range(len(_counting(game)) + 1))
    return recap_video(photo, [analysis for analysis in analyses if analysis])


def _counting(game: KeptGame) -> tuple[str, ...]:
    left_out = *game.step.corrections.dropped, *game.step.pending
    return tuple(shot.id for shot in game.step.observation.reading.shots if shot.id not in left_out)
