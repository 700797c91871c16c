"""From the turns of a game to a timeline: what happens in which order, and how long each thing takes."""

import math
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from calibration.film.conditions import FOULS
from calibration.film.game import Game, Turn
from calibration.film.gestures import LEAVING_S, Gestures
from calibration.film.optics import Camera
from calibration.film.timeline import Foul, Opening, Stroke, Timeline
from calibration.render.noise import heading, wave
from calibration.render.scene import centre

LOOK_S = (1.3, 2.2)  # players look at a shot for this long before they touch the sheet again
PAUSE_CHANCE = 0.55  # that the hand leaves between the dot and the fold


def direct(rng: Generator, camera: Camera, games: list[Game], idle_s: float = 0.0) -> Timeline:
    """The timeline of these games, followed by at least `idle_s` of hands that do nothing to the sheet."""
    line = Timeline(games)
    players = Gestures(rng, camera, line)
    line.pose.follow(-1, 0, players.resting_pose()[None])
    for number, game in enumerate(games):
        if number:
            players.change_sheet()
        _set_up(players, game)
        for turn in game.turns[game.unfilmed :]:
            (_cut_over if turn.incident == "unseen-turn" else _take)(players, turn)
        players.wait(1, 1.5)
    until_s = players.now + idle_s
    while players.now < until_s:
        players.fidget()
        players.wait(0.5, 4)
    line.seconds = players.now
    if "hand-held" in games[0].scene.tags:
        _hold_by_hand(rng, line)
    line.strokes.sort(key=lambda stroke: stroke.end_s)
    return line


def _set_up(players: Gestures, game: Game) -> None:
    inks = [ink for turn in game.turns[: game.unfilmed] for fired in turn.fired for ink in fired.dot + fired.mark]
    inks += [note for turn in game.turns[: game.unfilmed] for note in turn.notes]
    if "drawing" in game.scene.tags:
        players.wait(1.5, 2.5)
        for side in (0, 1):
            for shape in game.scene.shapes[side::2]:
                players.draw(side, [shape.ink])
                if players.rng.random() < 0.5:
                    players.leave(side)
                    players.wait(0.3, 1.5)
            players.leave(side)
    else:
        inks = [shape.ink for shape in game.scene.shapes] + inks
    players.line.strokes += [Stroke(ink, -1, -1, players.game) for ink in inks]
    players.line.ready_s.append(players.now)
    players.wait(1.8, 2.6)


def _take(players: Gestures, turn: Turn) -> None:
    rng, line, side, idle = players.rng, players.line, turn.side, "idle-hands" in players.scene.tags
    hurried = [each for each in line.openings if each.clear_s == math.inf]
    pose = line.pose.last if hurried else None  # so that the truth has one place for a dot, whenever it is called
    _disturb(players, turn)
    if idle and rng.random() < 0.6:
        players.fidget()
        players.wait(0.3, 1)
    for fired in turn.fired:
        players.draw(side, fired.dot)
    dot_s = players.now
    if turn.incident in FOULS and not turn.drawn:
        line.fouls.append(Foul(turn.incident, players.game, side, dot_s, centre(turn.fired[-1].shot.dot)))
    if turn.incident in ("face-down", "covered"):  # while the dot waits
        players.leave(side)
        players.wait(0.8, 1.5)
        (players.cover if turn.incident == "covered" else players.turn_face_down)(side)
    elif rng.random() < PAUSE_CHANCE and not hurried:
        players.leave(side)
        players.wait(0.6, 1.8)
        if idle and rng.random() < 0.7:
            players.fidget()
            players.wait(0.6, 1.5)
    players.fold(side)
    for fired in turn.fired:
        players.press(side, centre(fired.shot.dot))
        players.lay(fired.mark)
    opening_s, clear_s = players.unfold(side, pose)
    line.openings = [replace(each, clear_s=clear_s) if each in hurried else each for each in line.openings]
    clear_s = math.inf if turn.hurried else clear_s
    line.openings += [Opening(fired, players.game, dot_s, opening_s, clear_s) for fired in turn.fired]
    if turn.hurried:  # the other's hand comes in as this one leaves
        players.now -= LEAVING_S
        return
    players.wait(*LOOK_S)
    for note in turn.notes:
        players.draw(side, [note])
    if turn.notes:
        players.leave(side)
        players.wait(0.4, 1.2)


def _disturb(players: Gestures, turn: Turn) -> None:
    """Whatever happens before the dot."""
    rng, line = players.rng, players.line
    if turn.drawn:
        if turn.incident == "shape-removed":
            players.rub_out(turn.side, turn.drawn)
        else:
            players.draw(turn.side, [turn.drawn])
        spot_mm = np.concatenate(turn.drawn.paths_mm).mean(0)
        line.fouls.append(Foul(str(turn.incident), players.game, turn.side, players.now, spot_mm))
        players.leave(turn.side)
    elif turn.incident == "turned-round":
        players.turn_round(turn.side)
    elif turn.incident == "slid":
        players.slide(turn.side)
    elif turn.incident == "bumped":
        rest = np.r_[heading(rng.uniform(0, 7)) * rng.uniform(6, 10), rng.uniform(-0.04, 0.04)]
        line.sway.follow(players.now, 0.6, np.outer([1.6, 0.6, 1.25, 0.9, 1], rest))
    elif turn.incident == "refocus":
        line.blur_mm.follow(players.now, 1.4, np.array([[1], [0.3], [0.7], [0.15], [0]]) * rng.uniform(0.8, 1.5))
    else:
        return
    players.wait(1.5, 2.5)


def _cut_over(players: Gestures, turn: Turn) -> None:
    for fired in turn.fired:
        players.lay(fired.dot + fired.mark + turn.notes)
        players.line.openings.append(Opening(fired, players.game, *(players.now,) * 3, unseen=True))
    players.line.pose.follow(players.now, 0, players.resting_pose()[None])
    players.wait(2, 3)


def _hold_by_hand(rng: Generator, line: Timeline) -> None:
    """Add a slow drift, a sway and a tremor to whatever else moves the camera."""
    times_s = np.arange(0, line.seconds + 1, 0.025)
    sway = np.array([line.sway.at(t) for t in times_s])
    for period_s, size_mm in ((30, 2.5), (3, 0.4), (0.45, 0.16)):
        sway += size_mm * np.stack([wave(rng, times_s, period_s) for _ in range(3)], 1) * [1, 1, 1 / 300]
    line.sway.times_s, line.sway.values = times_s.tolist(), list(sway)
