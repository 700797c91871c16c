"""How much one visitor, one network address and everyone together may ask of a server."""

import math
import time
from collections import Counter, deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NamedTuple

from referee.photo.pages import MOST_PAGES
from referee.web.errors import BusyError, FullError

MINUTE_S = 60
GB = 1_000_000_000
STORE_SHARE, TABLES_SHARE = 0.25, 0.75  # of one address. By default, 5 GB and the 18 tables of a class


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
    """A server's limits, by default those at home. `docs/reference/public.md` explains the public ones."""

    uploads_a_minute: Shares = Shares()  # noqa: RUF009 (it is a tuple)
    photos_waiting: Shares = Shares(everyone=100)  # noqa: RUF009 (three classes at once, and about a minute)
    stored_bytes: Shares = Shares()  # noqa: RUF009
    pages: int = MOST_PAGES
    cameras: Shares = Shares(everyone=4)  # noqa: RUF009 (each holds up to 100 MB of frames, and wants a core at a fold)


def public_limits(most_gb: float, cameras: int) -> Limits:
    """Give limits that a class of 35 behind one address stays within, and that no address can spend for the others."""
    stored = Shares(GB, most_gb * GB * STORE_SHARE, most_gb * GB)
    tables = Shares(address=max(1, math.floor(cameras * TABLES_SHARE)), everyone=cameras)
    return Limits(Shares(120, 600), Shares(4, 80, 160), stored, 200, tables)


class Quota:
    """Counts uploads against the limits. Only the event loop may use it."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._recent: deque[tuple[float, tuple[str, ...]]] = deque()
        self._waiting: Counter[str] = Counter()
        self._stored: dict[str, dict[str, int]] = {}  # for each address, the bytes of each owner that it has sent for
        self._unmeasured: dict[str, set[str]] = {}  # and the owners who may have stored more since
        self._counted_s: dict[str, float] = {}  # when each full address was last counted anew

    @contextmanager
    def place_in_queue(self) -> Iterator[None]:
        """Hold a place from the first byte of an upload to its verdict. Raises `BusyError`."""
        keys, now_s = (f"visitor {ASKER.get().owner}", f"address {ASKER.get().address}", ""), time.monotonic()
        while self._recent and now_s - self._recent[0][0] > MINUTE_S:
            self._recent.popleft()
        levels = zip(keys, ("You have", "Your network has", "The referee has"), strict=True)
        for level, (key, who) in enumerate(levels):
            times = [sent_s for sent_s, own in self._recent if own[level] == key]
            if len(times) >= self.limits.uploads_a_minute[level]:
                raise BusyError(f"{who} had too many photos in one minute.", times[0] + MINUTE_S - now_s)
            # A crowd from other addresses must not shut out one that has nothing waiting.
            if self._waiting[key] >= self.limits.photos_waiting[level] * (1 if self._waiting[keys[1]] else 2):
                raise BusyError(f"{who} too many photos waiting.", 5 + self._waiting[key] / 2)
        self._recent.append((now_s, keys))
        self._waiting += Counter(keys)
        try:
            yield
        finally:
            self._waiting -= Counter(keys)

    def to_measure(self, owner: str) -> set[str]:
        """Name the owners whose bytes `require_room` needs. Once a minute that is all those of a full address."""
        address, now_s = ASKER.get().address, time.monotonic()
        owners, known = {owner, *self._unmeasured.get(address, ())}, self._stored.get(address, {})
        is_due = now_s - self._counted_s.get(address, -math.inf) > MINUTE_S
        if is_due and sum(known.values()) >= self.limits.stored_bytes.address:
            self._counted_s[address] = now_s
            return owners | set(known)
        return owners

    def require_room(self, owner: str, sizes: Mapping[str, int], all_bytes: int) -> None:
        """Raise `FullError` if an owner may store no more, given the bytes of those that `to_measure` named."""
        address, most = ASKER.get().address, self.limits.stored_bytes
        known = {**self._stored.get(address, {}), **sizes}
        self._stored[address] = {each: size for each, size in known.items() if size}
        sending = {each for each in self._unmeasured.get(address, ()) if self._waiting[f"visitor {each}"]}
        self._unmeasured[address] = {owner, *sending}
        advice = "Delete some and empty the bin, then try again."
        if sizes[owner] >= most.visitor:
            raise FullError(f"You have {most.visitor / GB:g} GB of photos here. {advice}")
        if sum(known.values()) >= most.address:
            raise FullError(f"People on your network have {most.address / GB:g} GB of photos here. {advice}")
        if all_bytes >= most.everyone:
            raise FullError("This server is full. Try again tomorrow, when older games will have been deleted.")
