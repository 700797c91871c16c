"""What can go wrong with a request, beyond what can go wrong with a photo."""

import math

from referee.common.errors import RefereeError
from referee.game.wording import counted


class ForbiddenError(RefereeError):
    """The request lacks the key, or comes from another site."""

    code = "forbidden"


class BusyError(RefereeError):
    """Too much is being asked at once."""

    code = "busy"

    def __init__(self, what: str, wait_s: float) -> None:
        self.wait_s = max(1, math.ceil(wait_s))
        super().__init__(f"{what} Try again in {counted(self.wait_s, 'second')}.")


class FullError(RefereeError):
    """A visitor, or the server, has stored all that is allowed."""

    code = "full"


HTTP_STATUS = {
    "usage": 400,
    "forbidden": 403,
    "not-found": 404,
    "newer-format": 409,
    "stale": 409,
    "too-large": 413,
    "unreadable": 415,
    "no-game": 422,
    "other-sheet": 422,
    "busy": 503,
    "full": 507,
    "storage": 507,
}
