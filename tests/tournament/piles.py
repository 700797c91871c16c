"""Entries of a pile in a line each, ruled from known positions."""

import itertools
from dataclasses import replace

import numpy as np

from referee.game.options import GameOptions
from referee.service.ruling import rule
from referee.storage.records import Notes, Seat
from referee.tournament.entries import Entry, Play
from referee.tournament.seats import place_names
from tests.game.builders import board, shot
from tests.report.readings import reading

_seeds = itertools.count()


def position(a_hits=2, b_hits=0, misses=0, *, doubtful=False):
    """Two shapes a side. Each call puts the shots elsewhere, so that no two positions are taken for one sheet."""
    rng = np.random.default_rng(next(_seeds))
    turns, shots = max(a_hits, b_hits) + misses, []
    for by, hits, at, bare_y in (("a", a_hits, "B", 250), ("b", b_hits, "A", 10)):
        for n in range(1, turns + 1):
            if n > hits:
                shots.append(shot(f"{by}{n}", (rng.uniform(10, 200), bare_y + rng.uniform(0, 30))))
            elif doubtful and by == "a" and n == hits:
                shots.append(shot(f"{by}{n}", f"{at}{n}", 10.3, spread=0.2))
            else:
                shots.append(shot(f"{by}{n}", f"{at}{n}", rng.uniform(-7, 7)))
    return board("A1 A2 B1 B2", *shots)


def entry(players="Ana Ben", played=None, *, label=None, alike=False, **notes):
    """The first player has the top half, and the blue pen."""
    seen = reading(played or position())
    notes = Notes(**{"seats": tuple(map(Seat, players.split(), "ab")), **notes})
    play = Play.of(rule(seen, GameOptions(names=place_names(seen, notes.seats))))
    if not alike:  # these positions all have the same shapes, and so few shots that two may match by chance
        play = replace(play, fingerprint=replace(play.fingerprint, pieces=replace(play.fingerprint.pieces, shots=())))
    return Entry(label or f"{players}.jpg", play, notes)
