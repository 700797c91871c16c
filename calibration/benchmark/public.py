"""A public server behind Caddy on loopback: a class at once, a greedy visitor, a full store, and reduced photos."""

import io
import sqlite3
import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import httpx
import psutil
from PIL import Image as Pillow

from calibration.benchmark.abuse import beside_abuse
from calibration.benchmark.accuracy import game_figures
from calibration.benchmark.serving import Server, published
from calibration.benchmark.tables import table
from calibration.marking import MarkedGame, mark_game
from calibration.render import mix, render
from calibration.trials import on_all_cores, verdict_or_none

PHOTOS, CLASS, STORED, REPEATS = 4, 35, 10_000, 5
PATIENCE_S, PAUSE_S = 600, 0.2
LONGEST_PX, QUALITY = 3200, 88  # as in the page's reduce.js


def _visitor(url: str) -> httpx.Client:
    client = httpx.Client(base_url=url, verify=False, timeout=PATIENCE_S, trust_env=False)
    client.get("/").raise_for_status()
    return client


def _seconds(client: httpx.Client, path: str, photo: bytes | None = None) -> float:
    start = time.perf_counter()
    client.request("POST" if photo else "GET", path, content=photo).raise_for_status()
    return time.perf_counter() - start


def _memory_mb(server: Server) -> float:
    process = psutil.Process(server.process.pid)
    return sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) / 1e6


def _class_at_once(server: Server, url: str, photos: list[bytes]) -> list[tuple[str, str]]:
    *visitors, onlooker = [_visitor(url) for _ in range(CLASS + 1)]
    pages, memory, start = [], [], time.perf_counter()
    with ThreadPoolExecutor(CLASS) as pool:
        uploads = [pool.submit(_seconds, own, "/api/games", photos[n % PHOTOS]) for n, own in enumerate(visitors)]
        while not all(upload.done() for upload in uploads):
            pages.append(_seconds(onlooker, "/"))
            memory.append(_memory_mb(server))
            time.sleep(PAUSE_S)
    return [
        (f"{len([each.result() for each in uploads])} visitors upload at once", f"{time.perf_counter() - start:.1f} s"),
        ("The page meanwhile: median (worst)", f"{statistics.median(pages):.3f} s ({max(pages):.2f})"),
        ("Peak memory with the decoders, sampled", f"{max(memory):.0f} MB"),
    ]


def _beside_a_greedy_one(url: str, photo: bytes) -> tuple[str, str]:
    own, greedy, done = _visitor(url), _visitor(url), threading.Event()

    def flood() -> None:
        while not done.is_set():
            with suppress(httpx.HTTPError):
                _seconds(greedy, "/api/games", photo)

    alone = statistics.median(_seconds(own, "/api/games", photo) for _ in range(REPEATS))
    with ThreadPoolExecutor(4) as pool:
        for _ in range(4):
            pool.submit(flood)
        time.sleep(2)
        beside = statistics.median(_seconds(own, "/api/games", photo) for _ in range(REPEATS))
        done.set()
    return "A verdict alone, and beside four uploads without pause", f"{alone:.2f} s, {beside:.2f} s"


def _with_a_full_store(server: Server, url: str, photo: bytes) -> list[tuple[str, str]]:
    own = _visitor(url)
    game = own.post("/api/games", content=photo).json()["id"]
    asked = {
        "An upload": ("/api/games", photo),
        "The list of games": ("/api/games", None),
        "A game": (f"/api/games/{game}", None),
        "The list of piles": ("/api/page/piles", None),
    }

    def times() -> list[float]:
        return [
            statistics.median(_seconds(own, *each) for _ in range(REPEATS * (1 if each[1] else 6)))
            for each in asked.values()
        ]

    before = times()
    with closing(sqlite3.connect(server.data / "games.sqlite")) as db, db:
        for number in range(STORED):
            key = {"new": f"{number:016x}", "owner": f"guest{number // 5}", "old": game}
            rest = "source, added_at, changed_at, settings, summary, depth, revision, binned, used_at"
            db.execute(f"INSERT INTO games SELECT :new, :owner, {rest} FROM games WHERE id = :old", key)
            db.execute("INSERT INTO observations SELECT id, :new, record FROM observations WHERE game = :old", key)
            db.execute("INSERT INTO steps SELECT :new, depth, observation, record FROM steps WHERE game = :old", key)
    return [
        (f"{name}, before and after {STORED:,} more games", f"{1000 * first:.0f} ms, {1000 * second:.0f} ms")
        for name, first, second in zip(asked, before, times(), strict=True)
    ]


def measure_public(seeds: range) -> None:
    """With 12 MP photos of ordinary games, sent whole."""
    photos = [render(seed, mix(seed, trouble=0) | {"12mp"}).jpeg for seed in seeds[:PHOTOS]]
    with tempfile.TemporaryDirectory() as folder, published(Path(folder)) as (server, url):
        rows = [*_class_at_once(server, url, photos), _beside_a_greedy_one(url, photos[0])]
        table(["A public server, rendered 12 MP photos", "Measured"], rows + _with_a_full_store(server, url, photos[0]))
    table(["Another visitor's verdict", "Measured"], beside_abuse(photos[0]))


def _both_ways(seed: int) -> tuple[MarkedGame, MarkedGame, int, int]:
    rendered = render(seed, mix(seed) | {"12mp"})
    with Pillow.open(io.BytesIO(rendered.jpeg)) as picture:
        size, exif = picture.size, picture.getexif()
        picture.thumbnail((LONGEST_PX, LONGEST_PX), Pillow.Resampling.BICUBIC)
        picture.save(reduced := io.BytesIO(), "JPEG", quality=QUALITY, exif=exif)
        scale = max(picture.size) / max(size)
    whole, small = (
        verdict_or_none(each, rules=rendered.truth["rules"]) for each in (rendered.jpeg, reduced.getvalue())
    )
    marked = mark_game(rendered.truth, whole), mark_game(_scaled(rendered.truth, scale), small)
    return *marked, len(rendered.jpeg), reduced.tell()


def _scaled(truth: Any, scale: float, key: str = "") -> Any:
    """The truth in a smaller picture's pixels. What counts as a clear shot stays as it was."""
    if isinstance(truth, dict):
        return {name: _scaled(value, scale, name) for name, value in truth.items()}
    if isinstance(truth, list | tuple):
        return [_scaled(each, scale, key) for each in truth]
    return (truth + 0.5) * scale - 0.5 if key.endswith("_px") and truth is not None else truth


def measure_reduced(seeds: range) -> None:
    """The same photos whole, and as the page of a public server sends them."""
    whole, small, *sizes = zip(*on_all_cores(_both_ways, list(seeds)), strict=True)
    columns = [
        game_figures(list(games)) | {"Mean size": f"{statistics.mean(size) / 1e6:.1f} MB"}
        for games, size in zip((whole, small), sizes, strict=True)
    ]
    table(["Rendered 12 MP photos", "Whole", "Reduced"], [(name, *(c[name] for c in columns)) for name in columns[0]])
