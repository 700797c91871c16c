"""Rendered games on a tournament's boards."""

from dataclasses import replace

import cv2
import numpy as np

from calibration.render import shoot
from calibration.render.printed_board import play_on_board
from referee.report.printing.board import board_page
from referee.report.printing.page import Words
from referee.service.library import Library
from referee.tournament.piles import Piles
from referee.tournament.rounds.keeping import Tournaments
from referee.tournament.rounds.papers import board_of


def state_in(data):
    tournaments = Tournaments(Piles(Library(data)))
    return tournaments.state(tournaments.every(None)[0].id, None)


def play(state, fixture, tags=(), *, coded=True, own_board=True, lettered=False):
    """A photo of a game, any way up, and its winner's name or None. Lettering takes half the time to render."""
    fixture, coded = fixture if own_board else replace(fixture, code="M0"), coded and own_board
    seed, (dealt, page) = 100 * fixture.round + fixture.table, board_of(state, fixture)
    page = page if coded else board_page(dealt)
    items = tuple(item for item in page.items if lettered or not isinstance(item, Words))
    scene = play_on_board(seed, dealt, tags, replace(page, items=items))
    pixels = cv2.imdecode(np.frombuffer(shoot(seed, scene).jpeg, np.uint8), cv2.IMREAD_COLOR)
    upper, lower = (len(scene.standing(side)) for side in (0, 1))
    winner = None if upper == lower else fixture.names[lower > upper]
    return cv2.imencode(".jpg", np.rot90(pixels, seed))[1].tobytes(), winner
