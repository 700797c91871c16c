"""Time and memory, beside what it costs only to decode the same files. Run it on an idle machine, on Linux or macOS."""

import cProfile
import pstats
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from itertools import count, islice
from pathlib import Path

import numpy as np

import referee
from calibration.benchmark.tables import table
from calibration.render import children_mix, mix, play_game, shoot
from calibration.render.camera import choose_view
from calibration.render.players import draw_shapes, play
from calibration.render.stationery import lay_sheet

PHOTOS, REPEATS = 8, 3
SHOTS = range(17, 24)
JUDGE = ("-m", "referee", "judge", "--json")
DECODE = ("-c", "import cv2, sys\nfor path in sys.argv[1:]: cv2.imread(path)")
STAGES = {
    "load_photo": "Decode",
    "frame_sheets": "Find the sheet",
    "segment_sheet": "Flatten and segment",
    "find_drawings": "Figures",
    "find_layout": "Fold and pairs",
    "with_both_halves": "Blots beside their reflection",
    "weigh": "Patches, and evidence on each shot",
    "measure_close_calls": "Close calls again",
    "retrace": "Outlines traced again",
    "photo_faults": "Faults of the photo",
    "rule_board": "Rules",
    "judge": "All",
}
# A child's peak counts the memory of the process that forked it, so a small one stands between.
WATCHER = (
    "import resource, subprocess, sys, time; start = time.perf_counter();"
    "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
    "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def _seconds_to_judge(jpeg: bytes) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        referee.judge(jpeg)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def _process(arguments: Sequence[str]) -> tuple[float, float]:
    """The median seconds and the peak megabytes of a Python process."""
    command = [sys.executable, "-c", WATCHER, sys.executable, *arguments]
    runs = np.array([subprocess.check_output(command).split() for _ in range(REPEATS)], float)
    return float(np.median(runs[:, 0])), float(runs[:, 1].max()) * (1 if sys.platform == "darwin" else 1024) / 1e6


def _stages(paths: list[str]) -> None:
    referee.judge(paths[0])
    with cProfile.Profile() as profile:
        for path in paths:
            referee.judge(path)
    spent = pstats.Stats(profile).get_stats_profile().func_profiles
    table(
        ["Stage, one photo at a time, under a profiler", "ms"],
        [(title, f"{1000 * spent[name].cumtime / len(paths):.0f}") for name, title in STAGES.items()],
    )


def _scaling(seed: int) -> None:
    rows = []
    for shots, size in (
        (8, (1512, 2016)),
        (8, (3024, 4032)),
        (20, (3024, 4032)),
        (130, (3024, 4032)),
        (8, (6048, 8064)),
    ):
        rng = np.random.default_rng(seed)
        scene = lay_sheet(rng, frozenset())
        draw_shapes(rng, scene, 6)
        view = choose_view(rng, scene, size)
        play(rng, scene, shots, to_the_end=False)
        rows.append(
            (
                f"{size[0] * size[1] / 1e6:.0f} MP",
                shots,
                f"{1000 * _seconds_to_judge(shoot(seed, scene, view).jpeg):.0f}",
            )
        )
    table(["Photo", "Shots", "ms"], rows)


def _crowded(seeds: range, folder: str) -> list[str]:
    """Photos of the children's sheets with the most shapes."""
    games = [(seed, play_game(seed, children_mix(seed, trouble=0) | {"12mp", "struck-out"})) for seed in seeds[:12]]
    chosen = sorted(games, key=lambda game: -len(game[1].shapes))[: PHOTOS // 2]
    for seed, scene in chosen:
        Path(f"{folder}/crowded-{seed}.jpg").write_bytes(shoot(seed, scene).jpeg)
    return [f"{folder}/crowded-{seed}.jpg" for seed, _ in chosen]


def measure_speed(seeds: range) -> None:
    """Time the command on 12 MP photos of ordinary games of about 20 shots."""
    games = ((seed, play_game(seed, mix(seed, trouble=0) | {"12mp"})) for seed in count(seeds[0]))
    chosen = list(islice(((seed, scene) for seed, scene in games if len(scene.shots) in SHOTS), PHOTOS))
    with tempfile.TemporaryDirectory() as folder:
        paths = [f"{folder}/{seed}.jpg" for seed, _ in chosen]
        for (seed, scene), path in zip(chosen, paths, strict=True):
            Path(path).write_bytes(shoot(seed, scene).jpeg)
        # Each is followed at once by its yardstick, since a shared machine's speed drifts.
        alone = np.array([(_process([*JUDGE, path]), _process([*DECODE, path])) for path in paths])
        batch = np.array([_process([*program, *paths * 3]) for program in (JUDGE, DECODE)])
        one = alone[..., 0].mean(0)
        further = (batch[:, 0] - one) / (3 * len(paths) - 1)
        crossed = np.mean([(_process([*JUDGE, p]), _process([*DECODE, p])) for p in _crowded(seeds, folder)], axis=0)
        times = (
            ("Each further photo of a batch", further),
            ("A whole process, one photo", one),
            ("A whole process, one crowded and crossed-out sheet", crossed[:, 0]),
        )
        peaks = (("Peak memory, one photo", alone[..., 1].max(0)), ("Peak memory, a batch", batch[:, 1]))
        table(
            ["12 MP JPEG", "Referee", "`cv2.imread` only", "Ratio"],
            [
                (name, f"{1000 * own:.0f} ms", f"{1000 * bare:.0f} ms", f"{own / bare:.1f}")
                for name, (own, bare) in times
            ]
            + [(name, f"{own:.0f} MB", f"{bare:.0f} MB", "") for name, (own, bare) in peaks],
        )
        _stages(paths)
    _scaling(seeds[0])
