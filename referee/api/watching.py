"""`referee.watch`."""

import os
from collections.abc import Generator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from referee.common.errors import UsageError
from referee.game.rules import RulesName, Unseen


@dataclass(frozen=True, kw_only=True)
class Event:
    """One announcement. `t` is the time in seconds of the newest frame that it used."""

    event: str  # its kind, such as "shot", "foul" or "end"
    t: float
    message: str
    details: Mapping[str, Any] = field(repr=False)  # the other keys of its JSON

    def to_dict(self) -> dict[str, Any]:
        """The object that `referee watch --json` prints."""
        return {"event": self.event, "t": self.t, "message": self.message, **self.details}


def watch(
    source: str | int | os.PathLike[str] | None = None,
    *,
    rules: RulesName | None = None,
    paper: str | tuple[float, float] | None = None,
    names: Mapping[str, str] | None = None,
    unseen: Unseen = "mirror",
    extra_shot: bool = False,
    touch: bool = False,
    shapes: int | None = None,
    profile: str | os.PathLike[str] | None = None,
) -> Generator[Event, None, None]:
    """Referee from a camera's number, a stream's URL or a video file, and give each event as it comes.

    The options are those of `judge`. A file ends with the event "end"; a camera goes on until the generator is closed.
    It raises a `RefereeError` as it is read, and keeps nothing on disk.
    """
    from referee.live.capture.sources import open_source
    from referee.service.arguments import make_hints, make_options, make_profile
    from referee.service.live.feeding import feed
    from referee.service.live.table import Table, TableConfig

    if not isinstance(source, str | int | os.PathLike | None):
        raise UsageError(f"The source must be a camera's number, a URL or a path, not {source!r}.")
    events: list[Event] = []

    def announce(told: dict[str, Any]) -> None:
        details = dict(told)
        events.append(Event(**{key: details.pop(key) for key in ("event", "t", "message")}, details=details))

    options, hints = make_options(rules, names, unseen, extra_shot, touch=touch), make_hints(paper, shapes=shapes)
    table = Table(TableConfig(options, hints, make_profile(profile), announce=announce))
    with closing(open_source(None if source is None else str(source))) as frames:
        for _ in feed(table, frames, frames.frames()):
            while events:
                yield events.pop(0)
