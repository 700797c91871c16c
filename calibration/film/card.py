"""A film of the calibration card, inked with a game's pens and moved about under that game's camera."""

from dataclasses import replace

import cv2
import numpy as np
import pypdfium2
from numpy.random import Generator

from calibration.film import Film
from calibration.film.game import Game
from calibration.film.gestures import Gestures
from calibration.film.optics import ANGLE, PLACE
from calibration.film.timeline import Timeline
from calibration.render.players import fire
from calibration.render.scene import Line, Scene
from referee.profile import card
from referee.profile.card_page import card_page
from referee.report.printing.formats import pdf

PRINT_PX_PER_MM = 12
# Where the card's middle is put, as shares of the frame: the middle, then towards each corner.
PLACES = np.array([[0.5, 0.5], [0.3, 0.42], [0.7, 0.42], [0.7, 0.58], [0.3, 0.58]])


def _inked_card(rng: Generator, played: Scene, pens: int) -> Game:
    """The product's own PDF, printed in toner that is not quite black, inked, and folded a little off its line."""
    middle = played.size_mm / 2
    crease = Line(middle + np.array([0, rng.normal(0, 0.5)]), rng.normal(0, 0.003))
    scene = replace(played, fold=Line(middle, 0.0), crease=crease, ink=[], shots=[])
    for pen in range(pens):
        holding = replace(scene, pens=(played.pens[pen],) * 2)
        for place in card.places_mm(pen):
            fire(rng, holding, 1, middle + place + rng.normal(0, 0.6, 2), rng.uniform(0.9, 1.6), void=False)
    with pypdfium2.PdfDocument(pdf([card_page((played.size_mm[0], played.size_mm[1]))])) as document:
        page = document[0].render(scale=PRINT_PX_PER_MM * 25.4 / 72).to_numpy()
        return Game(scene, scene.ink, printed=cv2.convertScaleAbs(page, alpha=0.88, beta=0.12 * 255))


def card_film(game: Film, pens: int = 2) -> tuple[Film, list[float]]:
    """The film, and the five times at which the card lies still with no hand on it."""
    rng, camera = np.random.default_rng([game.seed, 16]), game.camera
    line = Timeline([_inked_card(rng, game.timeline.games[0].scene, pens)], ready_s=[0.0])
    players, times_s = Gestures(rng, camera, line), []
    line.pose.follow(-1, 0, players.resting_pose()[None])
    for number, place in enumerate(PLACES):
        if number:
            pose = players.resting_pose()
            pose[PLACE] = camera.on_table(camera.frame_to_stage(place * camera.lens.size_px, np.zeros(3)))
            pose[ANGLE] = rng.normal(0, 0.15)
            players.reach(1, players.edge(1))
            players.carry(1, players.edge(1), pose, 0.8)
            players.leave(1)
        players.wait(1.2, 1.6)
        times_s.append(players.now)
    line.seconds = players.now
    return replace(game, timeline=line), times_s
