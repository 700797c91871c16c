"""How much one visitor, one network address and everyone together may ask of a server."""

import math
import time
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NamedTuple

from referee.photo.pages import MOST_PAGES
from referee.web.errors import BusyError, FullError

MINUTE_S = 60
GB = 1_000_000_000


class Asker(NamedTuple):
    """Whose request is in hand. Anyone can take a new cookie, so an address is limited too."""

    owner: str = ""
    address: str = ""


ASKER: ContextVar[Asker] = ContextVar("asker", default=Asker())  # noqa: B039 (it is a tuple)


class Shares(NamedTuple):
    """One limit, at three levels."""

    visitor: float = math.inf
    address: float = math.inf
    everyone: float = math.inf


@dataclass(frozen=True)
class Limits:
    """These are of a server at home. `docs/reference/public.md` explains the public ones."""

    uploads_a_minute: Shares = Shares()  # noqa: RUF009 (it is a tuple)
    photos_waiting: Shares = Shares(everyone=100)  # noqa: RUF009 (three classes at once, and about a minute)
    stored_bytes: Shares = Shares()  # noqa: RUF009
    pages: int = MOST_PAGES
    cameras: int = 4  # each holds up to 100 MB of frames, and wants a core for a moment after every fold


def public_limits(most_gb: float, cameras: int) -> Limits:
    """A class of 35 behind one address stays within each."""
    return Limits(Shares(120, 600, 1200), Shares(4, 80, 160), Shares(GB, everyone=most_gb * GB), 200, cameras)


class Quota:
    """Counts uploads against the limits. Only the event loop may use it."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._recent: deque[tuple[float, tuple[str, ...]]] = deque()
        self._waiting: Counter[str] = Counter()

    @contextmanager
    def place_in_queue(self) -> Iterator[None]:
        """Held from the first byte of an upload to its verdict. Raises `BusyError`."""
        keys, now_s = (f"visitor {ASKER.get().owner}", f"address {ASKER.get().address}", ""), time.monotonic()
        while self._recent and now_s - self._recent[0][0] > MINUTE_S:
            self._recent.popleft()
        levels = zip(keys, ("You have", "Your network has", "The referee has"), strict=True)
        for level, (key, who) in enumerate(levels):
            times = [sent_s for sent_s, own in self._recent if own[level] == key]
            if len(times) >= self.limits.uploads_a_minute[level]:
                raise BusyError(f"{who} had too many photos in one minute.", times[0] + MINUTE_S - now_s)
            if self._waiting[key] >= self.limits.photos_waiting[level]:
                raise BusyError(f"{who} too many photos waiting.", 5 + self._waiting[key] / 2)
        self._recent.append((now_s, keys))
        self._waiting += Counter(keys)
        try:
            yield
        finally:
            self._waiting -= Counter(keys)

    def require_room(self, own_bytes: int, all_bytes: int) -> None:
        """Raise `FullError` if a visitor who has so much may store no more."""
        if own_bytes >= (most := self.limits.stored_bytes.visitor):
            raise FullError(f"You have {most / GB:g} GB of photos here. Delete some and empty the bin, then try again.")
        if all_bytes >= self.limits.stored_bytes.everyone:
            raise FullError("This server is full. Try again tomorrow, when older games will have been deleted.")
