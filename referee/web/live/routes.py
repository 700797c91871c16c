"""TODO."""

from starlette.routing import Route

from referee.web.library import Library
from referee.web.workers import Workers


def live_routes(library: Library, workers: Workers) -> list[Route]:
    """TODO."""
    return []
