"""What the players are called."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from referee.common.printable import printable
from referee.game.board import PLAYERS, Doubt, Fold, Player
from referee.game.wording import Titles, listed
from referee.photo.reading import Reading

KEYS_BY_POSITION = ("a", "b", "top", "bottom", "left", "right")  # any other key of a name is a pen's colour


@dataclass(frozen=True)
class Names:
    """The players' names as data and as they stand in a sentence, and where their halves are in the photo."""

    names: Mapping[Player, str]
    titles: Titles
    places: Mapping[Player, str]
    warnings: tuple[Doubt, ...] = ()


def name_players(reading: Reading, fold: Fold, given: Mapping[str, str]) -> Names:
    """Name each player by their pen if the pens differ, else by their place, unless a name is given for them.

    The keys of `given` are in lower case: a pen colour, a place, "a" or "b". One that fits no single player is
    reported and never guessed at.
    """
    places = _places(reading, fold)
    pens = {player: pen.name for player, pen in reading.pens.items()}
    names = dict(pens if len(set(pens.values())) == 2 else places)
    titles = {player: name.capitalize() for player, name in names.items()}
    keys = {player: (player.lower(), places[player], pens.get(player, "").casefold()) for player in PLAYERS}
    choices = listed([f"{p} for the {places[p]} half" + (f" ({pens[p]})" if p in pens else "") for p in PLAYERS], "or")
    named: set[Player] = set()
    warnings = []
    for key, name in given.items():
        fits = [player for player in PLAYERS if key in keys[player]]
        if len(fits) == 1 and fits[0] not in named:
            named.add(fits[0])
            names[fits[0]], titles[fits[0]] = name, printable(name)
        else:
            why = ("neither player is", "another name was given for", "both players are")[len(fits)]
            message = f'The name "{name}" is not used, since {why} "{key}". Name a player by {choices}.'
            warnings.append(Doubt("name-not-used", printable(message), unsettles=False))
    return Names(names, titles, places, tuple(warnings))


def _places(reading: Reading, fold: Fold) -> dict[Player, str]:
    middle = np.add(fold.start_mm, fold.end_mm) / 2
    points_mm = np.array([fold.start_mm, fold.end_mm, middle, middle + fold.normal])
    start, end, centre, into_b = reading.sheet_map.to_px(points_mm)
    along = end - start
    across = np.array([-along[1], along[0]])
    across *= np.sign(across @ (into_b - centre))
    axis = int(abs(along[0]) >= abs(along[1]))
    first, second = (("left", "right"), ("top", "bottom"))[axis]
    return {"A": first, "B": second} if across[axis] > 0 else {"A": second, "B": first}
