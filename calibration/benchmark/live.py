"""`referee watch` as a process: its rulings on fresh films, its speed, and an hour of video. For Linux or macOS."""

import itertools
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import av

from calibration.benchmark.tables import share, table
from calibration.film import mix
from calibration.film.conditions import FOULS
from calibration.film.marking import MarkedFilm, Record, mark_film
from calibration.film.shelf import Take, shelve

REPEATS = 3
RATES_FPS = (30, 10)
HOUR_S, EARLY_S, PIECE_S = 3600, 300, 60
HOUR_FPS = 5  # with 720p, this keeps the hour to 18,000 frames and about half a gigabyte
DECODE = ("-c", "import cv2, sys\nvideo = cv2.VideoCapture(sys.argv[1])\nwhile video.read()[0]: pass")
# A child's peak counts the memory of the process that forked it, so a small one stands between.
WATCHER = (
    "import resource, subprocess, sys, time; start = time.perf_counter(); subprocess.run(sys.argv[1:]);"
    "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


@dataclass(frozen=True)
class Run:
    """What a process printed, and what it cost."""

    events: list[Record]
    seconds: float
    peak_mb: float


def _run(arguments: Sequence[str]) -> Run:
    """Run Python with a home folder of its own, so that no game is kept among the user's, or resumed from them."""
    with tempfile.TemporaryDirectory() as home:
        folders = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"), home)
        command = [sys.executable, "-c", WATCHER, sys.executable, *arguments]
        *lines, cost = subprocess.check_output(command, env=os.environ | folders, text=True).splitlines()
    seconds, peak = map(float, cost.split())
    events = [event for event in map(json.loads, lines) if "event" in event]
    return Run(events, seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6)


def _watch(path: Path, truth: Record) -> Run:
    house = ["--extra-shot"] * ("extra-shot" in truth["tags"])
    return _run(["-m", "referee", "watch", str(path), "--json", "--rules", truth["rules"], *house])


def game_takes(seeds: range) -> list[Take]:
    """A short game under each seed's mix. Every third is hand-held, and every second has the next foul in turn."""
    takes = []
    for number, seed in enumerate(seeds):
        tags = mix(seed) - set(FOULS) | {"short"}
        if number % 3 == 0:
            tags = tags - {"bumped"} | {"hand-held"}
        if number % 2:
            tags = tags - {"one-pen", "extra-shot"} | {FOULS[number // 2 % len(FOULS)]}
        takes.append(Take(seed, tags))
    return takes


def _rate_takes(seed: int) -> list[Take]:
    plain = frozenset({"short", "1080p"})
    return [
        *(Take(seed, plain, fps) for fps in RATES_FPS),
        Take(seed, plain | {"flicker"}),
        Take(seed, plain | {"hdr"}, 30),
    ]


def _still_take(seed: int) -> Take:
    return Take(seed, frozenset({"720p", "flicker", "window"}), HOUR_FPS, PIECE_S)


def _figures(films: list[MarkedFilm]) -> dict[str, object]:
    delays_s = [delay for each in films for delay in each.delays_s] or [math.nan]
    return {
        "Films with no fault": share(not each.faults for each in films),
        "Shots right": share(right for each in films for right in each.shots_right),
        "Early or extra rulings": sum(each.extra_rulings for each in films),
        "Outcomes right": share(each.outcome_right for each in films),
        "Wrong outcomes called certain": sum(each.sure_and_wrong for each in films),
        "Outcomes called certain": share(each.certain for each in films),
        "Delay in s: median (worst)": f"{statistics.median(delays_s):.2f} ({max(delays_s):.2f})",
        "Fouls found": share(found for each in films for _, found in each.fouls_found),
        "False fouls": sum(each.false_fouls for each in films),
    }


def measure_rulings(seeds: range, folder: Path) -> None:
    """Mark a film for each seed. Fourteen films hold every foul."""

    def mark(take: Take) -> tuple[Record, MarkedFilm]:
        truth = take.film().truth
        return truth, mark_film(truth, _watch(take.path(folder), truth).events)

    shelve(takes := game_takes(seeds), folder)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        marked = list(pool.map(mark, takes))
    columns = [_figures([each for truth, each in marked if ("hand-held" in truth["tags"]) == held]) for held in (0, 1)]
    table(["Rendered films", "Camera on a stand", "Hand-held"], [(n, *(c[n] for c in columns)) for n in columns[0]])
    fouls = [foul for _, each in marked for foul in each.fouls_found]
    table(["Foul", "Found"], [(name, share(found for code, found in fouls if code == name)) for name in FOULS])
    for seed, (truth, each) in zip(seeds, marked, strict=True):
        if each.faults:
            print(f"{seed} {' '.join(truth['tags'])}: {'; '.join(each.faults)}")
    print(flush=True)


def measure_rate(seed: int, folder: Path) -> None:
    """Frames a second of a whole process on a 1080p game, filmed at two rates. Run it on an idle machine."""
    shelve(takes := _rate_takes(seed), folder)
    rows = []
    for take in takes:
        game, path = take.film(), take.path(folder)
        # Each is followed at once by its yardstick, since a shared machine's speed drifts.
        runs = [(_watch(path, game.truth), _run([*DECODE, str(path)])) for _ in range(REPEATS)]
        own, bare = (len(game) / statistics.median(run.seconds for run in each) for each in zip(*runs, strict=True))
        right = share(mark_film(game.truth, runs[0][0].events).shots_right)
        title = f"{len(game)} frames at {take.fps} a second" + "".join(
            f", {tag}" for tag in take.tags & {"flicker", "hdr"}
        )
        rows.append((title, f"{own:.0f}", f"{bare:.0f}", f"{own / bare:.2f}", right))
    table(["1080p file", "Refereed, frames a second", "Only decoded", "Ratio", "Shots right"], rows)


def loop_video(piece: Path, times: int, path: Path) -> None:
    """Write a video that is another so many times over, by copying its packets."""
    with av.open(piece) as source, av.open(path, "w") as looped:
        stream = looped.add_stream_from_template(source.streams.video[0])
        packets = [(bytes(each), each.pts or 0, each.is_keyframe) for each in source.demux() if each.size]
        length, time_base = 2 * packets[-1][1] - packets[-2][1], source.streams.video[0].time_base
        for turn, (content, pts, is_keyframe) in itertools.product(range(times), packets):
            packet = av.Packet(content)
            packet.stream, packet.time_base, packet.is_keyframe = stream, time_base, is_keyframe  # type: ignore[assignment]
            packet.pts = packet.dts = turn * length + pts
            looped.mux(packet)


def measure_hour(seed: int, folder: Path, seconds: float = HOUR_S) -> None:
    """The events and the peak of memory, for minutes and for an hour of a still sheet under flicker and shadows."""
    shelve([take := _still_take(seed)], folder)
    truth, rows = take.film().truth, []
    for length_s in (EARLY_S * seconds / HOUR_S, seconds):
        with tempfile.TemporaryDirectory() as scratch:
            loop_video(take.path(folder), math.ceil(length_s / truth["seconds"]), path := Path(scratch, "long.mp4"))
            run = _watch(path, truth)
        kinds = [event["event"] for event in run.events]
        told = ", ".join(f"{kinds.count(kind)} `{kind}`" for kind in dict.fromkeys(kinds))
        watched_s = max((event["t"] for event in run.events), default=0)
        rows.append((f"{watched_s / 60:.0f}", f"{run.peak_mb:.0f} MB", told, kinds == ["ready", "end"]))
    title = f"Minutes of a still sheet with passing hands, 720p at {HOUR_FPS} frames a second"
    table([title, "Peak memory", "Events", "No other event"], rows)


def measure_live(seeds: range, folder: Path) -> None:
    """All three parts, with a game for each seed. Films are kept in `folder`."""
    shelve([*_rate_takes(seeds[0]), *game_takes(seeds), _still_take(seeds[0])], folder)
    measure_rulings(seeds, folder)
    measure_rate(seeds[0], folder)
    measure_hour(seeds[0], folder)
