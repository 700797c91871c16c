"""Paper Referee: rulings on fold-and-press paper duels, from a photo. Only the names in `__all__` are public."""

from typing import TYPE_CHECKING

from referee.api import judge
from referee.errors import NoGameError, NotFoundError, RefereeError, TooLargeError, UnreadableError, UsageError
from referee.verdict import (
    Answer,
    BoardCode,
    Change,
    Fold,
    Notice,
    Outcome,
    Player,
    Question,
    Shape,
    Sheet,
    Shot,
    Verdict,
)

__all__ = [
    "Answer",
    "BoardCode",
    "Change",
    "Fold",
    "NoGameError",
    "NotFoundError",
    "Notice",
    "Outcome",
    "Player",
    "Question",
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

if TYPE_CHECKING:
    __version__: str
else:

    def __getattr__(name: str) -> str:
        """Look `__version__` up only when it is asked for, since that takes longer than the whole import."""
        if name != "__version__":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib.metadata import version

        return version("paper-referee")
