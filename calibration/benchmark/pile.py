"""Scoring a pile: speed on two cores, memory, the report's size, and finding two photos of one sheet.

Run it on an idle Linux machine.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

from calibration.benchmark.tables import share, table
from calibration.render import mix, play_game, render, shoot
from calibration.render.camera import SIZES_PX

RENDERS, COPIES = 30, 10  # rendering takes longer than reading, so each render is saved as several different files
SHEETS_TWICE = 40
POLL_S = 0.25


@dataclass(frozen=True)
class Run:
    """What one run of the command took."""

    seconds: float
    megabytes: float  # the peaks of all its processes, added up


def _ordinary_photo(seed: int) -> bytes:
    return render(seed, mix(seed, trouble=0) - set(SIZES_PX) | {"12mp"}).jpeg


def _two_photos(seed: int) -> tuple[bytes, bytes]:
    scene = play_game(seed, mix(seed) - {"no-shots"})
    return shoot(seed, scene).jpeg, shoot(seed + 10**9, scene).jpeg


def _peaks_kb(parent: int) -> dict[int, int]:
    peaks = {}
    for path in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            fields = dict(re.findall(r"^(Pid|PPid|VmHWM):\s+(\d+)", path.read_text(), re.MULTILINE))
            if "VmHWM" in fields and str(parent) in (fields["Pid"], fields["PPid"]):
                peaks[int(fields["Pid"])] = int(fields["VmHWM"])
    return peaks


def _score(photos: Path, cache: Path, *options: str | Path) -> Run:
    command = [sys.executable, "-m", "referee", "score", photos, "--cache", cache, "--names", "a=Ana,b=Ben", *options]
    start, peaks = time.perf_counter(), {}
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peaks.update(_peaks_kb(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(POLL_S)
    if process.returncode not in (0, 4):
        raise RuntimeError(f"The command failed with status {process.returncode}.")
    return Run(time.perf_counter() - start, sum(peaks.values()) * 1024 / 1e6)


def measure_pile(seeds: range) -> None:
    """Score 30 and 300 photos of ordinary games, each time with nothing remembered."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        many, few = folder / "photos", folder / "photos" / "0"
        with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
            photos = list(pool.map(_ordinary_photo, seeds[:RENDERS]))
        for copy in range(COPIES):
            (many / str(copy)).mkdir(parents=True)
            for number, jpeg in enumerate(photos):
                (many / str(copy) / f"{number}.jpg").write_bytes(jpeg + bytes(copy))  # decoders stop before the tail

        small = _score(few, folder / "small", "--jobs", "2")
        two = _score(many, folder / "two", "--jobs", "2")
        one = _score(many, folder / "one", "--jobs", "1")
        again = _score(many, folder / "two", "--jobs", "2", "--rules", "foldshot")
        report = _score(many, folder / "two", "--jobs", "2", "--html", folder / "report.html")
        count = len(photos) * COPIES
        runs = {
            f"{len(photos)} photos, two cores": small,
            f"{count} photos, two cores": two,
            f"{count} photos, one thread": one,
            "The same again under other rules, two cores": again,
            "The same again with `--html`, two cores": report,
        }
        table(
            ["Pile", "Seconds", "Peak memory, MB"],
            [(title, f"{run.seconds:.1f}", f"{run.megabytes:.0f}") for title, run in runs.items()],
        )
        table(
            ["Measure", "Found", "Target"],
            [
                (
                    f"Two cores against one thread, of {os.cpu_count()}",
                    f"{one.seconds / two.seconds:.2f}×",
                    "1.6× or more",
                ),
                (
                    f"Memory at {count} against {len(photos)}",
                    f"{two.megabytes / small.megabytes - 1:+.0%}",
                    "within 20%",
                ),
                (f"Report for {count}", f"{(folder / 'report.html').stat().st_size / 1e6:.1f} MB", "under 30 MB"),
            ],
        )


def measure_same_sheets(seeds: range) -> None:
    """Score a pile in which each sheet, played under mixed conditions, is photographed twice from random places."""
    with tempfile.TemporaryDirectory() as name:
        photos = Path(name, "photos")
        photos.mkdir()
        with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
            for seed, takes in zip(seeds, pool.map(_two_photos, seeds[:SHEETS_TWICE]), strict=False):
                for take, jpeg in enumerate(takes):
                    (photos / f"{seed}-{take}.jpg").write_bytes(jpeg)
        command = [sys.executable, "-m", "referee", "score", str(photos), "--json", "--cache", f"{name}/cache"]
        lines = list(map(json.loads, subprocess.run(command, capture_output=True, check=False).stdout.splitlines()))
    twins = {line["pile"]["label"]: line["pile"]["same_sheet"] for line in lines if "error" not in line}
    pairs = [(f"{seed}-0.jpg", f"{seed}-1.jpg") for seed in seeds[:SHEETS_TWICE]]
    found = [second in twins[first] for first, second in pairs if first in twins and second in twins]
    wrong = [any(other.split("-")[0] != label.split("-")[0] for other in own) for label, own in twins.items()]
    table(
        ["Two rendered photos of each sheet", "Share"],
        [
            ("Pairs flagged, where both gave a verdict", share(found)),
            ("Photos flagged with another sheet", share(wrong)),
        ],
    )
