"""Tournaments: whether played boards credit themselves, and how long pairing and printing take."""

import time
from dataclasses import replace
from functools import cache

import numpy as np

from calibration.benchmark.tables import share, table
from calibration.render import Rendered, mix, shoot
from calibration.render.printed_board import play_on_board
from calibration.trials import on_all_cores
from referee import vision
from referee.photo import load_photo
from referee.storage.records import HOST, KeptPile
from referee.storage.tournaments import Entrant, Tournament
from referee.tournament.rounds.edits import EDITS
from referee.tournament.rounds.fixtures import Fixture
from referee.tournament.rounds.papers import board_of, boards_pdf
from referee.tournament.rounds.recognising import recognise
from referee.tournament.rounds.state import State

PLAYERS, ROUNDS = 200, 8


def played(state: State, fixture: Fixture, seed: int, tags: frozenset[str] = frozenset()) -> Rendered:
    """A rendered photo of a game on a match's board."""
    dealt, page = board_of(state, fixture)
    return shoot(seed, play_on_board(seed, dealt, tags, page))


def _state(tournament: Tournament) -> State:
    return State(KeptPile("", HOST, "Benchmark", "", {"rules": "fold-to-fire"}, tournament=tournament))


@cache
def _swiss(seed: int, rounds: int) -> tuple[State, list[float]]:
    """A tournament with results by lot, and how long each round took to pair."""
    entrants, rng, times = tuple(Entrant(f"Entrant {n}") for n in range(PLAYERS)), np.random.default_rng(seed), []
    tournament = Tournament(str(seed), "swiss", entrants, rounds, 4, "a4")
    for _ in range(rounds):
        start = time.perf_counter()
        tournament, _ = EDITS["pair"](_state(tournament), {})
        times.append(time.perf_counter() - start)
        decided = tuple(replace(match, entered="A" if rng.random() < 0.55 else "B") for match in tournament.rounds[-1])
        tournament = replace(tournament, rounds=(*tournament.rounds[:-1], decided))
    return _state(tournament), times


def _credit(job: tuple[int, int]) -> tuple[str, list[str]]:
    first_seed, seed = job
    state, _ = _swiss(first_seed, 2)
    fixture = list(state.fixtures.values())[seed % len(state.fixtures)]
    rendered = played(state, fixture, seed, mix(seed))
    reading = vision.read(photo := load_photo(rendered.jpeg))
    code, half = recognise(photo, reading, state) or (None, None)
    if code is None or half is None or reading.fold is None:
        return "wrong match" if code not in (None, fixture.code) else "left to the organiser", rendered.truth["tags"]
    upper = next(shape for shape in rendered.scene.shapes if shape.side == 0)
    truth = rendered.truth["shapes"][rendered.scene.shapes.index(upper)]
    x, y = reading.sheet_map.to_mm(np.mean(truth["outline_px"], axis=0))
    fate = (
        "wrong match" if code != fixture.code else "credited" if reading.fold.half((x, y)) == half else "wrong player"
    )
    return fate, rendered.truth["tags"]


def measure_tournament(seeds: range) -> None:
    """Time a Swiss tournament of 200, and photograph a played board for each seed under mixed conditions."""
    state, times = _swiss(seeds[0], ROUNDS)
    start = time.perf_counter()
    boards_pdf(state)
    rows = [(f"Pairing, the slowest of {ROUNDS} rounds", max(times)), ("A round's PDF", time.perf_counter() - start)]
    table([f"{PLAYERS} players", "Seconds"], [(name, f"{seconds:.2f}") for name, seconds in rows])
    fates = on_all_cores(_credit, [(seeds[0], seed) for seed in seeds])
    kinds = ("credited", "left to the organiser", "wrong match", "wrong player")
    table(["Rendered played boards", "Share"], [(kind, share(fate == kind for fate, _ in fates)) for kind in kinds])
    for seed, (fate, tags) in zip(seeds, fates, strict=True):
        if fate != "credited":
            print(f"{seed} {' '.join(tags)}: {fate}")
