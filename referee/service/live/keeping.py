"""A live game in the form of a kept one, so that it is shown, listed and replayed as the others are."""

from referee.errors import StorageError
from referee.service.library import Library
from referee.service.live.steps import TableState
from referee.storage.records import KeptGame, KeptPhoto, Observation, Pointers, Settings, Step, now

SOURCE = "Refereed live"


def as_kept(state: TableState, owner: str, photo: KeptPhoto) -> KeptGame:
    """The game, with its scan as its photo."""
    case = state.game.case
    observation = Observation(photo, Pointers(shapes_each=state.game.shapes_each), state.scan.holding(case.reading))
    step = Step("the live game", observation, state.game.terms.corrections)
    return KeptGame(state.game.id, owner, SOURCE, now(), Settings.of(case.terms.agreement, case.terms.names), step)


def keep(library: Library, owner: str, state: TableState) -> None:
    """Keep a game with the others, in place of its earlier self. Raises `StorageError`."""
    try:
        library.keep(state.game.id, state.scan.jpeg, lambda photo: as_kept(state, owner, photo))
    except OSError as error:
        raise StorageError.of(error) from error
