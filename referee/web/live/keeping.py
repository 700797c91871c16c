"""A live game in the form of a kept one, so that it is shown, listed and replayed as the others are."""

from referee.errors import StorageError
from referee.live.steps import State
from referee.web.games import Game, KeptPhoto, Pointers, Settings, Sight, Step
from referee.web.library import Library
from referee.web.store.database import now

SOURCE = "Refereed live"


def as_kept(state: State, owner: str, photo: KeptPhoto) -> Game:
    """The game, with its scan as its photo."""
    case = state.game.case
    sight = Sight(photo, Pointers(shapes_each=state.game.shapes_each), state.scan.holding(case.reading))
    step = Step("the live game", sight, state.game.terms.corrections)
    return Game(state.game.id, owner, SOURCE, now(), Settings(case.terms.agreement, case.terms.names), step)


def keep(library: Library, owner: str, state: State) -> None:
    """Keep a game with the others, in place of its earlier self. Raises `StorageError`."""
    try:
        library.keep(state.game.id, state.scan.jpeg, lambda photo: as_kept(state, owner, photo))
    except OSError as error:
        raise StorageError.of(error) from error
