"""Limits, fair turns and isolated decoding, without a server."""

import asyncio
import os
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import pytest

from referee.common.errors import TooLargeError, UnreadableError
from referee.game.options import GameOptions
from referee.service.library import Library
from referee.service.processes import Isolated
from referee.web.errors import BusyError, FullError
from referee.web.limits import ASKER, GB, Asker, Quota, public_limits
from referee.web.live.tables import Tables
from referee.web.workers import WorkerPool


def test_a_class_behind_one_address_is_let_in_and_a_greedy_visitor_is_not():
    quota = Quota(public_limits(20, 18))
    with ExitStack() as waiting:
        for pupil in [*range(35)] * 2 + [0, 0]:
            ASKER.set(Asker(str(pupil), "school"))
            waiting.enter_context(quota.place_in_queue())
        with pytest.raises(BusyError, match=r"You have too many photos waiting. Try again in \d+ seconds"):
            waiting.enter_context(quota.place_in_queue())
    with quota.place_in_queue():
        quota.require_room("0", {"0": GB - 1}, 20 * GB - 1)
    for own, stored in (GB, GB), (0, 20 * GB):
        with pytest.raises(FullError, match=r"[Tt]ry again"):
            quota.require_room("0", {"0": own}, stored)


def upload(quota, *asker):
    ASKER.set(Asker(*asker))
    return quota.place_in_queue()


def test_a_flood_spends_only_its_senders_share():
    quota, refused = Quota(public_limits(20, 24)), 0
    with ExitStack() as waiting:
        for number in range(1300):
            try:
                with upload(quota, str(number), f"flood {number % 2}"):
                    pass
            except BusyError:
                refused += 1
        for number in range(160):
            waiting.enter_context(upload(quota, f"slow {number}", f"slow {number % 2}"))
        with upload(quota, "parent", "home"):
            assert refused == 100


def test_new_cookies_stop_at_their_addresss_share_of_the_store_until_it_is_freed():
    quota, stored = Quota(public_limits(20, 24)), Counter()

    def store(owner, address):
        with upload(quota, owner, address):
            quota.require_room(owner, {each: stored[each] for each in quota.to_measure(owner)}, stored.total())
            stored[owner] += GB // 2

    with pytest.raises(FullError, match="on your network have 5 GB"):
        for cookie in range(40):
            store(str(cookie), "greedy")
    assert stored.total() == 5 * GB
    store("parent", "home")
    stored.clear()
    store("again", "greedy")


def test_one_address_cannot_hold_every_live_table(tmp_path):
    tables, limits = Tables(Library(tmp_path), cameras=public_limits(20, 24).cameras), []

    async def connect():
        for number, address in enumerate(["school"] * 19 + ["home"]):
            ASKER.set(Asker(str(number), address))
            try:
                tables.connect(await tables.of(str(number)), "camera", GameOptions())
            except BusyError as error:
                limits.append((number, "from one network" in str(error)))

    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, connect()).result()
    assert limits == [(18, True)]


def test_addresses_take_turns_and_so_do_the_visitors_behind_one():
    async def ask(pool, order, *asker):
        ASKER.set(Asker(*asker))
        await pool.run(partial(order.append, asker[0]))

    async def crowd():
        pool, order = WorkerPool(1, "test"), []
        askers = [("greedy", "school")] * 4 + [("pupil", "school"), ("parent", "home")]
        await asyncio.gather(*(ask(pool, order, *asker) for asker in askers))
        return order

    with ThreadPoolExecutor(1) as thread:  # the browser's loop may be running on this one
        order = thread.submit(asyncio.run, crowd()).result()
    assert order == ["greedy", "parent", "pupil", "greedy", "greedy", "greedy"]


@pytest.mark.slow
def test_work_that_dies_hangs_or_swells_ends_only_itself():
    isolated = Isolated()
    for work in (partial(os._exit, 1), *[partial(bytearray, 3 * GB)] * (sys.platform == "linux")):
        with pytest.raises(UnreadableError):
            isolated(work)
    with pytest.raises(TooLargeError, match="too long"):
        Isolated(0.2)(partial(time.sleep, 600))
    assert isolated(os.getpid) != os.getpid()
