"""Where to put a dot in a game on screen."""

from referee.game.board import Fold


def dot_for(view: dict, right_mm: float = 0) -> list[float]:
    """The dot whose mark falls this far to the right of the middle of the first shape that is left to hit."""
    target = next(shape for shape in view["shapes"] if shape["owner"] != view["turn"] and not shape["taken"])
    x, y, _ = target["place"]
    return list(Fold(*map(tuple, view["fold"])).mirror((x + right_mm, y)))
