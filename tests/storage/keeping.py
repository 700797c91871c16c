"""Kept games and piles in a line each. A photo is a tiny picture whose shade says which position it shows."""

import sqlite3
from contextlib import closing
from functools import cache

import numpy as np

from referee.report.encoding import encode
from referee.storage.preconditions import UNCONDITIONAL
from referee.storage.records import HOST, Settings
from referee.tournament.adding import add_sheet
from tests.report.readings import reading
from tests.tournament.piles import position

NO_GAME = 255


def photo(number, take=0):
    """Each take of one number is another file of the same sheet, on which A wins by shots a1 and a2."""
    return encode(np.full((8, 8 + take, 3), number, np.uint8))


@cache
def _reading(number):
    return reading(fold=None, shots=(), why_no_game="No fold.") if number == NO_GAME else reading(position(misses=6))


def read(picture, hints):
    return _reading(int(picture.pixels[0, 0, 0]))


def start(library, number, owner=HOST):
    return library.start(photo(number), owner, f"{number}.png", Settings()).game


def pile_of(piles, *numbers, owner=HOST):
    """Its id. Ana beats a pupil on each sheet."""
    pile = piles.start(owner).id
    piles.change(pile, None, UNCONDITIONAL, {"title": "7B"})
    for number in numbers:
        add_sheet(piles, pile, f"Ana-top vs Pupil{number}.png", photo(number), None)
    return pile


def points(piles, pile):
    return {line.name: line.points for line in piles.score(pile, None).pile.standings.lines}


def execute(folder, script):
    with closing(sqlite3.connect(folder / "games.sqlite")) as db:
        db.executescript(script)
