"""Paper Referee: rulings on fold-and-press paper duels, from a photo. Only the names in `__all__` are public."""

from typing import TYPE_CHECKING

from referee.api.judging import judge
from referee.api.organising import Season, Tournament
from referee.api.printing import Printout, board, booklet
from referee.api.scoring import Results, ScoredGame, Standing, score
from referee.api.spotting import SpotVerdict, judge_spot
from referee.api.watching import Event, watch
from referee.common.errors import NoGameError, NotFoundError, RefereeError, TooLargeError, UnreadableError, UsageError
from referee.report.verdict import (
    Answer,
    BoardCode,
    Change,
    Coaching,
    Fold,
    Notice,
    Outcome,
    Pending,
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
    "Coaching",
    "Event",
    "Fold",
    "NoGameError",
    "NotFoundError",
    "Notice",
    "Outcome",
    "Pending",
    "Player",
    "Printout",
    "Question",
    "RefereeError",
    "Results",
    "ScoredGame",
    "Season",
    "Shape",
    "Sheet",
    "Shot",
    "SpotVerdict",
    "Standing",
    "TooLargeError",
    "Tournament",
    "UnreadableError",
    "UsageError",
    "Verdict",
    "board",
    "booklet",
    "judge",
    "judge_spot",
    "score",
    "watch",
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
