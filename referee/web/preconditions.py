"""The preconditions of a request that changes something."""

import re

from starlette.requests import Request

from referee.common.errors import UsageError
from referee.storage.preconditions import Preconditions

LONGEST_KEY = 200


def preconditions_of(request: Request) -> Preconditions:
    """Read `If-Match` and `Idempotency-Key`. A key holds for one visitor and one route. Raises `UsageError`."""
    seen, key = request.headers.get("if-match", "*"), request.headers.get("idempotency-key", "")
    if not (found := re.fullmatch(r'\*|(?:W/)?"?(\d{1,15})(?:-\w+)?"?', seen, re.ASCII)):  # as a proxy may leave it
        raise UsageError('If-Match takes the revision that you saw, as in: If-Match: "3"')
    if len(key) > LONGEST_KEY:
        raise UsageError(f"An Idempotency-Key may have up to {LONGEST_KEY} characters.")
    scoped = f"{request.state.visitor.owner} {request.method} {request.scope['path']} {key}"
    return Preconditions(int(found[1]) if found[1] else None, scoped if key else None)
