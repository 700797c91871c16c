"""Two clients, each with a server of its own on one data folder, against a simple model.

They edit at random, send changes twice and from stale pages, restart their servers, and meet faults of the disk.
For a long run, give the number of sessions: REFEREE_SESSIONS=2000 pytest -s -n 0 tests/storage/test_two_clients.py
"""

import copy
import itertools
import os
import sqlite3
import tempfile
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from unittest.mock import patch

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from referee import vision
from referee.common.errors import NotFoundError, StaleError, StorageError, UsageError
from referee.service.edits import parse
from referee.service.library import Library
from referee.storage.preconditions import Preconditions
from referee.storage.records import HOST
from referee.tournament.adding import add_sheet
from referee.tournament.notes import decision_word
from referee.tournament.piles import Piles
from tests.storage import keeping

SHEETS = 4
NAMES = (("", "Ana", "Ben", "Cy"), ("", "Di", "Ed"))  # of the two halves
steps = Counter()


@dataclass
class Sheet:
    names: list = field(default_factory=lambda: ["", ""])
    result: str = ""
    use: bool | None = None
    binned: bool = False
    calls: list = field(default_factory=lambda: [None])  # of the winning shot, after each step
    depth: int = 0
    touch: bool = False
    version: int = 0  # of all this
    game_version: int = 0  # of its names, rules and calls


@dataclass
class Client:
    piles: Piles
    revision: int = 0
    game_revisions: dict = field(default_factory=dict)
    saw: dict = field(default_factory=dict)  # the model's sheets, when it last looked
    last: object = None  # the change that it last had acknowledged


@contextmanager
def disk_failing(countdown):
    """The disk fails at one statement or flush. A commit that is reported as failed has been made all the same."""

    def is_due():
        return next(ticks) == countdown

    class Connection(sqlite3.Connection):
        def execute(self, sql, *values):
            cursor = super().execute(sql, *values) if sql == "COMMIT" else None
            if is_due():
                raise sqlite3.OperationalError("disk I/O error")
            return cursor or super().execute(sql, *values)

    def fsync(descriptor):
        if is_due():
            raise OSError(28, "No space left on device")

    ticks = itertools.count()
    with patch("sqlite3.connect", partial(sqlite3.connect, factory=Connection)), patch("os.fsync", fsync):
        yield


clients, numbers, faults = st.integers(0, 1), st.integers(0, SHEETS - 1), st.none() | st.integers(0, 30)


class TwoClients(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.folder, self.keys = Path(self.scratch.name), map(str, itertools.count())
        self.clients = [Client(Piles(Library(self.folder))) for _ in range(2)]
        self.pile, self.model, self.ids = self.clients[0].piles.start(HOST).id, {}, {}

    def teardown(self):
        self.scratch.cleanup()

    def stored(self):
        piles = self.clients[0].piles
        with piles.library.database.transaction() as db:
            binned = {sheet.id for sheet in piles.records.sheets(self.pile, binned=True)}
            found = {}
            for sheet in piles.records.sheets(self.pile) + piles.records.sheets(self.pile, binned=True):
                self.ids[number := int(sheet.label[0])] = sheet.id
                assert number not in found and piles.library.photos.files(sheet.id)
                found[number] = (sheet.notes.use, decision_word(sheet.notes.decision), sheet.id in binned)
                if sheet.id not in binned:
                    game = piles.library.games.load(sheet.id, None)
                    names, call = game.settings.names, game.step.corrections.calls.get("a2")
                    found[number] += ([names.get("a", ""), names.get("b", "")], call, game.depth, game.settings.touch)
            assert db.execute("SELECT count(*) FROM games").fetchone() == (len(found),)
        return found

    @staticmethod
    def expected(model):
        return {
            number: (s.use, s.result, s.binned, *(() if s.binned else (s.names, s.calls[s.depth], s.depth, s.touch)))
            for number, s in model.items()
        }

    def send(self, client, fault, request, effect, refusal=None):
        """After a fault the change is wholly made or wholly not, and the client sends it again."""
        after, refusals = copy.deepcopy(self.model), (refusal,) if refusal else ()
        if not refusal:
            effect(after)
        if fault is not None:
            try:
                with disk_failing(fault):
                    request()
            except StorageError:
                steps["faults"] += 1
            except refusals:
                pass
            assert self.stored() in (self.expected(self.model), self.expected(after))
        try:
            request()
        except refusals:
            steps[refusal.__name__] += 1
            return
        assert not refusal
        self.model, self.clients[client].last = after, request
        self.look(client)

    @initialize()
    def two_sheets(self):
        for number in (0, 1):
            self.add(number, number, None)
        self.look(0)

    @rule(client=clients)
    def look(self, client):
        own = self.clients[client]
        self.stored()
        own.revision, own.saw = own.piles.score(self.pile, None).revision, copy.deepcopy(self.model)
        shown = (number for number, sheet in self.model.items() if not sheet.binned)
        own.game_revisions = {n: own.piles.library.games.load(self.ids[n], None).revision for n in shown}

    @rule(client=clients)
    def restart(self, client):
        self.clients[client].piles = Piles(Library(self.folder))

    @rule(client=clients)
    def send_again(self, client):
        """Much later, perhaps. Deleting and restoring have no ticket, and are sent again only at once."""
        if request := self.clients[client].last:
            steps["repeats"] += 1
            try:
                request()
            except NotFoundError:
                assert any(sheet.binned for sheet in self.model.values())

    @rule(client=clients, number=numbers, fault=faults)
    def add(self, client, number, fault):
        if number not in self.model or not self.model[number].binned:

            def request():
                add_sheet(self.clients[client].piles, self.pile, f"{number}.png", keeping.photo(number), None)

            self.send(client, fault, request, lambda model: model.setdefault(number, Sheet(touch=self.touch)))
            self.clients[client].last = None

    touch = False

    def refusal(self, client, number, version):
        if self.model[number].binned:
            return NotFoundError
        is_stale = getattr(self.clients[client].saw[number], version) != getattr(self.model[number], version)
        return StaleError if is_stale else None

    def shows(self, client, number):
        return number in self.clients[client].game_revisions

    edits = st.one_of(
        st.integers(0, 1).flatmap(lambda half: st.tuples(st.just(half), st.sampled_from(NAMES[half]))),
        st.tuples(st.just("result"), st.sampled_from(["", "draw", "half:A", "half:B"])),
        st.tuples(st.just("use"), st.sampled_from([None, False])),
    )

    @rule(client=clients, number=numbers, edit=edits, fault=faults)
    def edit_sheet(self, client, number, edit, fault):
        if not self.shows(client, number):
            return
        (key, value), conditions = edit, Preconditions(self.clients[client].revision, next(self.keys))
        changes = {"names": [value if half == key else None for half in (0, 1)]} if key in (0, 1) else {key: value}

        def effect(model):
            model[number].version += 1
            if key in (0, 1):
                model[number].names[key] = value
                model[number].game_version += 1
            else:
                setattr(model[number], key, value)

        def request():
            self.clients[client].piles.change_sheet(self.pile, None, conditions, self.ids[number], changes)

        self.send(client, fault, request, effect, self.refusal(client, number, "version"))

    @rule(client=clients, number=numbers, action=st.sampled_from(["hit", "miss", "undo", "redo"]), fault=faults)
    def edit_game(self, client, number, action, fault):
        if not self.shows(client, number):
            return
        sheet, conditions = (
            self.model[number],
            Preconditions(self.clients[client].game_revisions[number], next(self.keys)),
        )
        step = {"undo": -1, "redo": 1}.get(action)

        def effect(model):
            own = model[number]
            own.version, own.game_version = own.version + 1, own.game_version + 1
            if step:
                own.depth += step
            elif own.calls[own.depth] != action:
                own.calls, own.depth = [*own.calls[: own.depth + 1], action], own.depth + 1

        def request():
            library = self.clients[client].piles.library

            def call(game):
                return library.corrected(game, parse({"kind": "call", "id": "a2", "call": action}))

            library.change(self.ids[number], None, conditions, {-1: library.undone, 1: library.redone}.get(step, call))

        no_step = UsageError if step and not 0 <= sheet.depth + step < len(sheet.calls) else None
        self.send(client, fault, request, effect, self.refusal(client, number, "game_version") or no_step)

    @rule(client=clients, touch=st.booleans(), fault=faults)
    def change_rules(self, client, touch, fault):
        if any(sheet.binned for sheet in self.model.values()):
            return
        self.look(client)
        conditions = Preconditions(self.clients[client].revision, next(self.keys))

        def effect(model):
            for own in model.values():
                own.touch, own.version, own.game_version = touch, own.version + 1, own.game_version + 1

        self.send(
            client,
            fault,
            lambda: self.clients[client].piles.change(self.pile, None, conditions, {"touch": touch}),
            effect,
        )
        self.touch = touch

    @rule(client=clients, number=numbers, fault=faults)
    def delete_or_restore(self, client, number, fault):
        if number not in self.model:
            return
        library, binned = self.clients[client].piles.library, not self.model[number].binned

        def effect(model):
            model[number].binned, model[number].version = binned, model[number].version + 1

        def request():
            if self.ids[number] in (each.id for each in library.bin.contents(None)) and not binned:
                library.restore(self.ids[number], None)
            elif binned and self.ids[number] in (each.id for each in library.games.listings(None)):
                library.delete(self.ids[number], None)

        self.send(client, fault, request, effect)
        self.clients[client].last = None

    @invariant()
    def nothing_is_lost_or_doubled_and_the_standings_equal_a_recount(self):
        steps["steps"] += 1
        assert self.stored() == self.expected(self.model)
        recount = Counter()
        for sheet in self.model.values():
            result = sheet.result or ("half:A" if sheet.calls[sheet.depth] != "miss" else "")
            if all(sheet.names) and not sheet.binned and sheet.use is None:
                won = {"half:A": (2, 0), "half:B": (0, 2), "draw": (1, 1), "": (0, 0)}[result]
                recount.update(dict(zip(sheet.names, won, strict=True)))
        assert [keeping.points(client.piles, self.pile) for client in self.clients] == [dict(recount)] * 2


def test_no_acknowledged_change_is_lost_and_none_is_made_twice(monkeypatch):
    monkeypatch.setattr(vision, "read", keeping.read)
    sessions = int(os.environ.get("REFEREE_SESSIONS", 12))
    quick = settings(
        max_examples=sessions,
        stateful_step_count=40,
        derandomize=True,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(TwoClients, settings=quick)
    print(dict(steps))
    assert all(steps[met] for met in ("faults", "repeats", "StaleError"))
