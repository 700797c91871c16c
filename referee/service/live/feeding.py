"""Giving a table all the frames of one source."""

from collections.abc import Iterable, Iterator

from referee.errors import NoGameError, UnreadableError
from referee.live.capture.frames import Frame, FrameSource, Outage
from referee.service.live.table import Table


def feed(table: Table, source: FrameSource, frames: Iterable[Frame | Outage]) -> Iterator[None]:
    """Pause after each frame, and after the game is ended as it stands.

    Raises `NoGameError` if there was none, and `UnreadableError`, after that ending, for a file that broke off.
    """
    damage = None
    for frame in frames:
        if isinstance(frame, Outage) and not source.live:
            damage = UnreadableError(frame.message)
            break
        table.see(frame)
        yield
    if table.standing.state is None:
        raise damage or NoGameError(f"No game was found in {source.name}. {table.guide.advice or ''}".strip())
    table.close()
    yield
    if damage:
        raise damage
