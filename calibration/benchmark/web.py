"""The page over loopback: the wait for a verdict, and a class uploading at once. Run it on an idle Linux machine."""

import re
import statistics
import tempfile
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import httpx
from playwright.sync_api import Page

from calibration.benchmark.serving import CHROMIUM, Server, chromium
from calibration.benchmark.tables import table
from calibration.render import mix, render

PHOTOS, CLASS = 6, 30
PATIENCE_S = 600
PAUSE_S = 0.25  # between the visits that test whether the page still answers
# From the choice of a file to the frame that shows the verdict, by the page's own clock.
STOPWATCH = """() => { window.verdictMs = new Promise((resolve) => addEventListener("change", () => {
  const start = performance.now();
  const shown = () => document.querySelector(".answer");
  const look = () => shown() ? resolve(performance.now() - start) : requestAnimationFrame(look);
  look();
}, { capture: true, once: true })); }"""


def _upload(server: Server, photo: Path) -> bool:
    with photo.open("rb") as file:
        answer = httpx.post(f"{server.url}/api/games", content=file, timeout=PATIENCE_S, trust_env=False)
    return answer.is_success and "outcome" in answer.json()["verdict"]


def _verdict_ms(page: Page, server: Server, photo: Path) -> float:
    page.goto(server.url)
    page.evaluate(STOPWATCH)
    page.set_input_files("input[type=file]", photo)
    page.wait_for_selector(".answer", timeout=1000 * PATIENCE_S)
    waited = float(page.evaluate("window.verdictMs"))
    page.wait_for_load_state("networkidle")
    return waited


def _visits_ms(server: Server, uploads: list[Future[bool]]) -> dict[str, list[float]]:
    """How long the parts of the page take to come while the uploads last."""
    with httpx.Client(base_url=server.url, timeout=PATIENCE_S, trust_env=False) as client:
        game = f"/api/games/{client.get('/api/games').json()['games'][0]['id']}"
        paths = {"the page": "/", "a kept game": game, "its sheet": f"{game}/pictures/sheet.jpg"}
        times: dict[str, list[float]] = {name: [] for name in paths}
        while not times["the page"] or not all(upload.done() for upload in uploads):
            for name, path in paths.items():
                times[name].append(1000 * client.get(path).raise_for_status().elapsed.total_seconds())
            time.sleep(PAUSE_S)
    return times


def _peak_mb(server: Server) -> str:
    status = Path(f"/proc/{server.process.pid}/status")
    found = re.search(r"VmHWM:\s*(\d+) kB", status.read_text()) if status.exists() else None
    return f"{int(found[1]) * 1024 / 1e6:.0f} MB" if found else "not known on this system"


def _spread(times_ms: list[float]) -> str:
    return f"{statistics.median(times_ms):.0f} ms, at worst {max(times_ms):.0f} ms"


def measure_web(seeds: range) -> None:
    """Time 12 MP photos of ordinary games, from a server that has just started."""
    with tempfile.TemporaryDirectory() as folder:
        photos = [Path(folder, f"{seed}.jpg") for seed in seeds[:PHOTOS]]
        for seed, photo in zip(seeds, photos, strict=False):
            photo.write_bytes(render(seed, mix(seed, trouble=0) | {"12mp"}).jpeg)
        with Server(Path(folder, "data")) as server:
            waits = "not measured: Chromium is not installed"
            if CHROMIUM:
                with chromium() as browser:
                    page = browser.new_page()
                    waits = _spread([_verdict_ms(page, server, photo) for photo in photos])
            _upload(server, photos[0])
            start = time.perf_counter()
            with ThreadPoolExecutor(CLASS) as pool:
                uploads = [pool.submit(_upload, server, photos[index % len(photos)]) for index in range(CLASS)]
                visits = _visits_ms(server, uploads)
            answered = f"{sum(upload.result() for upload in uploads)} verdicts in {time.perf_counter() - start:.1f} s"
            rows = [
                ("From choosing a photo to its verdict on the screen, median", waits),
                (f"{CLASS} uploads at once", answered),
                *((f"Fetching {name} meanwhile, median", _spread(times)) for name, times in visits.items()),
                ("The server's peak memory", _peak_mb(server)),
            ]
    table(["The web page, 12 MP JPEG over loopback", "Measured"], rows)
