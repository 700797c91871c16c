"""What can go wrong with a request, beyond what can go wrong with a photo."""

from referee.errors import RefereeError


class ForbiddenError(RefereeError):
    """The request lacks the key, or comes from another site."""

    code = "forbidden"


class BusyError(RefereeError):
    """Too many photos are waiting."""

    code = "busy"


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
    "storage": 507,
}
