"""What typing one name costs the server, in piles of several sizes."""

import statistics
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import httpx
import psutil

from calibration.benchmark.serving import Server
from calibration.benchmark.tables import table
from calibration.render import mix, render
from calibration.render.camera import SIZES_PX
from referee.service.library import Library, with_settings
from referee.storage.log import KeptGame
from referee.storage.photos import Upload
from referee.storage.records import HOST, Notes, PileSheet, Settings, new_id
from referee.tournament.piles import Piles

RENDERS, EDITS, SIZES = 6, 40, (30, 300, 1000)


def _photo(seed: int) -> bytes:
    return render(seed, mix(seed, trouble=0) - set(SIZES_PX) - {"no-shots"}).jpeg


def some_games(library: Library, seeds: range) -> list[KeptGame]:
    """Ordinary rendered games, read but not kept."""
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        uploads = map(Upload.of, pool.map(_photo, seeds[:RENDERS]))
        return [library.read(new_id(), upload, HOST, "photo.jpg", Settings())[0] for upload in uploads]


def pile_of_copies(piles: Piles, games: list[KeptGame], size: int) -> str:
    """Each player has four games. They are copies of a few, each said to be a different game."""
    pile = piles.start(HOST).id
    with piles.changing():
        for number in range(size):
            names = {"A": f"Red team {number // 4}", "B": f"Blue team {number % (size // 4)}"}
            game = with_settings(replace(games[number % len(games)], id=new_id()), {"names": names})
            piles.records.put(pile, PileSheet(game.id, f"{number}.jpg", game.id, notes=Notes(distinct=True)))
            piles.library.save(game, new=True)
    return pile


def measure_editing(seeds: range) -> None:
    """The server's processor time from a name to the new standings."""
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        piles = Piles(Library(Path(folder)))
        games = some_games(piles.library, seeds)
        made = {size: pile_of_copies(piles, games, size) for size in SIZES}
        with Server(Path(folder)) as server, httpx.Client(base_url=server.url, timeout=300, trust_env=False) as api:
            process = psutil.Process(server.process.pid)
            for size, pile_id in made.items():
                pile, sizes = api.get(path := f"/api/page/piles/{pile_id}").json(), list[int]()
                before = sum(process.cpu_times()[:2])
                for number in range(EDITS):
                    sheet, seen = pile["order"][number % size], {"if-match": str(pile["revision"])}
                    answer = api.patch(f"{path}/sheets/{sheet}", json={"names": [f"Ana {number}", None]}, headers=seen)
                    pile, sizes = answer.raise_for_status().json(), [*sizes, len(answer.content)]
                spent_ms = 1000 * (sum(process.cpu_times()[:2]) - before) / EDITS
                rows.append((str(size), f"{spent_ms:.0f}", f"{statistics.median(sizes) / 1000:.0f}"))
    table(["Sheets in the pile", "Processor time for one name, ms", "The answer, kB"], rows)
