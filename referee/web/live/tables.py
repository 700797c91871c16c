"""The tables of one server: one for each visitor, loaded while it is in use, and fed by one camera at a time."""

import asyncio
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from referee.common.errors import StorageError, TooLargeError, UsageError
from referee.game.options import GameOptions
from referee.live.capture.frames import Frame, Outage
from referee.photo import load_photo
from referee.service.library import Library
from referee.service.live.keeping import Keeper
from referee.service.live.table import Table, TableConfig
from referee.storage.journals import Journal
from referee.storage.records import HOST
from referee.web.errors import BusyError
from referee.web.limits import ASKER, Limits, Shares
from referee.web.live.still import Stills
from referee.web.workers import WorkerPool

CAMERA_THREADS = 4  # tables that are looked at at once
LONGEST_SIDE_PX = 4096  # of a frame; the page reduces a larger one
SILENCE_S = 6.0  # with no frame for so long, a camera is lost: a reloaded page is back sooner
IDLE_S = 120.0  # after which a table with no camera gives up its memory, and is read from its journal when wanted
ROUND_S = 1.0

NO_FRAMES = "No picture is coming from the camera. The game is saved, and goes on when the picture is back."
HAS_A_CAMERA = "This table has the camera of `referee watch`, and takes no other."
ALL_BUSY = "The referee follows up to {} live games at once{}, and has that many."
GAME_S = 180


@dataclass(eq=False)
class TableSlot:
    """A table, with what the page needs to know of it."""

    table: Table
    has_own_camera: bool = False  # the command feeds it
    is_agreed: bool = False  # the players chose settings here, which a camera that connects must not replace
    camera: str | None = None  # the page that feeds it
    address: str = ""  # of that page
    used_s: float = field(default_factory=time.monotonic)
    looking: asyncio.Lock = field(default_factory=asyncio.Lock)
    stills: Stills = field(default_factory=Stills)
    id: str = field(default_factory=lambda: secrets.token_hex(4))  # of this loading
    loaded_s: float = field(default_factory=time.monotonic)
    told_before: int = 0  # how many of its events are from before this loading

    @property
    def is_fed(self) -> bool:
        """Whether frames are coming."""
        return self.has_own_camera or self.camera is not None


class Tables:
    """A server's tables, for the event loop alone. `watched` is one that the command feeds, and is the host's."""

    def __init__(self, library: Library, watched: Table | None = None, cameras: Shares = Limits.cameras) -> None:
        self.closing = False  # any thread may set it, to end the waits for news
        self._library, self._cameras, self._pool = library, cameras, WorkerPool(CAMERA_THREADS, "camera")
        self._places = {HOST: TableSlot(watched, has_own_camera=True)} if watched else {}
        self._loading = asyncio.Lock()

    async def of(self, owner: str) -> TableSlot:
        """A visitor's table, with the game that it last had. Raises `NewerFormatError`."""
        async with self._loading:
            if owner not in self._places:
                self._places[owner] = await asyncio.to_thread(self._load, owner)
            return self._places[owner]

    def connect(self, place: TableSlot, camera: str, options: GameOptions) -> None:
        """Let a page feed a table, in place of any other. Raises `UsageError` or `BusyError`."""
        if place.has_own_camera:
            raise UsageError(HAS_A_CAMERA)
        address = ASKER.get().address
        others = [each.address for each in self._places.values() if each.is_fed and each is not place]
        if len(others) >= self._cameras.everyone:
            raise BusyError(ALL_BUSY.format(self._cameras.everyone, ""), GAME_S)
        if others.count(address) >= self._cameras.address:
            raise BusyError(ALL_BUSY.format(self._cameras.address, " from one network"), GAME_S)
        place.camera, place.address, place.used_s = camera, address, time.monotonic()
        if not place.is_agreed:
            place.table.options = options

    async def see(self, place: TableSlot, jpeg: bytes, taken_s: float) -> None:
        """Give a table its next frame. Raises `UnreadableError`, `TooLargeError` or `StorageError`."""

        def feed() -> None:
            photo = self._library.decoding(partial(load_photo, jpeg))
            if max(photo.size_px) > LONGEST_SIDE_PX:
                raise TooLargeError(f"A frame may be up to {LONGEST_SIDE_PX} pixels long.")
            place.table.see(Frame(photo.pixels, taken_s - place.loaded_s))

        async with place.looking:
            await self._pool.run(feed)
            place.used_s = time.monotonic()

    async def forget(self, owner: str) -> None:
        """Unload a visitor's table, once any frame in hand has been seen."""
        if (place := self._places.get(owner)) and not place.has_own_camera:
            place.camera = None
            async with place.looking:
                self._places.pop(owner, None)

    async def tend(self) -> None:
        """Go the rounds until cancelled."""
        try:
            while True:
                await asyncio.sleep(ROUND_S)
                await self.go_round(time.monotonic())
        finally:
            self._pool.close()

    async def go_round(self, now_s: float) -> None:
        """Bring each table up to date with its log, give up silent cameras, and unload the tables that are idle."""
        for owner, place in list(self._places.items()):
            with suppress(StorageError):  # a page that asks meets the same fault, and is told
                await asyncio.to_thread(place.table.catch_up)
            if place.has_own_camera or place.looking.locked():
                continue
            if place.camera is None and now_s - place.used_s > IDLE_S:
                self._places.pop(owner, None)
            elif place.camera and now_s - place.used_s > SILENCE_S:
                place.camera = None
                async with place.looking:
                    with suppress(StorageError):  # the next frame meets the same fault, and has a page to tell
                        await self._pool.run(partial(place.table.see, Outage(NO_FRAMES)))

    def _load(self, owner: str) -> TableSlot:
        journal = Journal(self._library.database, f"page-{owner}")
        table = Table(TableConfig(journal=journal, keeper=Keeper(self._library, owner)))
        standing = table.standing
        return TableSlot(table, told_before=standing.announced if standing.state else 0)
