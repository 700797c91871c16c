"""Paper Referee: rulings on fold-and-press paper duels, from a photo. Only the names in `__all__` are public."""

from referee.api import judge
from referee.errors import NoGameError, NotFoundError, RefereeError, TooLargeError, UnreadableError, UsageError
from referee.verdict import Fold, Notice, Outcome, Player, Shape, Sheet, Shot, Verdict

__all__ = [
    "Fold",
    "NoGameError",
    "NotFoundError",
    "Notice",
    "Outcome",
    "Player",
    "RefereeError",
    "Shape",
    "Sheet",
    "Shot",
    "TooLargeError",
    "UnreadableError",
    "UsageError",
    "Verdict",
    "judge",
]
