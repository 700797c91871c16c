"""Giving a table all the frames of one source."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from referee.common.errors import NoGameError, UnreadableError
from referee.live.capture.frames import Frame, FrameSource, Outage
from referee.live.capture.video import VideoFile
from referee.service.live.table import Table

LOOKS_APART = 1.3  # for a game in a time-lapse, each look is so many times further in than the last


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
    if isinstance(source, VideoFile):
        if table.standing.state is None and not damage:
            yield from _feed_slowed(table, source)
        for frame in source.last_look():
            table.see(frame)
    if table.standing.state is None:
        raise damage or NoGameError(f"No game was found in {source.name}. {table.guide.advice or ''}".strip())
    table.close(cut_short=damage is not None)
    yield
    if damage:
        raise damage


def _feed_slowed(table: Table, video: VideoFile) -> Iterator[None]:
    """Nothing lies still in a time-lapse. Reading a frame whole is slow, so few are tried until a game shows."""
    due = 0.0
    for place, (_, frames) in enumerate(groupby(video.slowed(), lambda frame: frame.filmed_t)):
        if table.standing.state or place >= due:
            due = LOOKS_APART * place
            for frame in frames:
                table.see(frame)
                yield
