"""Another visitor's verdict, while someone does their worst to a public server of our own on loopback."""

import io
import itertools
import json
import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
from PIL import Image as Pillow

from calibration.benchmark.editing import pile_of_copies
from calibration.benchmark.serving import Server
from referee.service.library import Library
from referee.storage.photos import Upload
from referee.storage.records import HOST, Settings, new_id
from referee.tournament.piles import Piles

SHEETS, REPEATS, PATIENCE_S = 1000, 5, 600
TOURNAMENTS = "/api/page/tournaments"


def beside_abuse(photo: bytes, sheets: int = SHEETS) -> list[tuple[str, str]]:
    """Give a row for the quiet time of a verdict, and one for each abuse. Any failed verdict raises."""
    with tempfile.TemporaryDirectory() as folder:
        piles = Piles(Library(data := Path(folder)))
        pile = pile_of_copies(piles, piles.library.read(new_id(), Upload.of(photo), HOST, "a.jpg", Settings()), sheets)
        with (
            Server(data, "--public", "https://referee.example") as server,
            httpx.Client(base_url=server.url, timeout=PATIENCE_S, trust_env=False) as client,
        ):
            abuses = _abuses(client, pile, (data / "operator" / "secret").read_text(), photo)
            quiet = _verdict_s(client, photo)
            rows = [
                (f"Beside {name}", f"{_while(abuse, client, photo) / quiet:.1f} times")
                for name, abuse in abuses.items()
            ]
    return [("A verdict on a quiet server", f"{quiet:.2f} s"), *rows]


def _from(address: int, visitor: int) -> dict[str, str]:
    """Give the headers that the proxy would pass on. The addresses are those set aside for documentation."""
    return {"x-forwarded-for": f"192.0.2.{address}", "cookie": f"__Host-referee-guest={visitor:022}"}


def _abuses(client: httpx.Client, pile: str, secret: str, photo: bytes) -> dict[str, Callable[[int], object]]:
    """Each is given a rising number, and makes one request. Each has addresses of its own to spend."""
    Pillow.new("1", (2_000_000, 3)).save(strip := io.BytesIO(), "PNG")
    class_of = {count: [f"Pupil {number}" for number in range(count)] for count in (2, 300)}
    cup = f"{TOURNAMENTS}/{client.post(TOURNAMENTS, json={'players': class_of[2]}, headers=_from(9, 9)).json()['id']}"
    client.patch(cup, json={"kind": "pair"}, headers=_from(9, 9))
    send = "/api/page/send/" + client.get(f"{cup}/links", headers=_from(9, 9)).json()["send"].partition("#send=")[2]

    def post(path: str, content: bytes, address: int) -> Callable[[int], object]:
        return lambda n: client.post(path, content=content, headers=_from(address + n % 2, n))

    def change_rules(n: int) -> object:
        rules = {"rules": ("foldshot", "fold-to-fire")[n % 2]}
        return client.patch(f"/api/page/piles/{pile}?key={secret}", json=rules, headers=_from(8, 8))

    def pair_a_swiss(n: int) -> object:
        started = client.post(TOURNAMENTS, json={"players": class_of[300]}, headers=_from(7, n)).json()
        return client.patch(f"{TOURNAMENTS}/{started.get('id')}", json={"kind": "pair"}, headers=_from(7, n))

    return {
        "players' files of a million lines": post("/api/page/players", b"a\n" * 10**6, 10),
        "empty uploads from two addresses": post("/api/games", b"", 20),
        "photos under ever new cookies": post("/api/games", photo, 30),
        "junk through a send link": post(send, b"junk", 40),
        "strips of 2,000,000 by 3 pixels": post("/api/games", strip.getvalue(), 50),
        "a senseless tournament": post(TOURNAMENTS, json.dumps({"players": class_of[2], "shapes": False}).encode(), 60),
        "pairing Swisses of 300": pair_a_swiss,
        "changing the rules of a large pile": change_rules,
    }


def _verdict_s(client: httpx.Client, photo: bytes) -> float:
    def once() -> float:
        start = time.perf_counter()
        client.post("/api/games", content=photo, headers=_from(1, 10**9)).raise_for_status()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(REPEATS))


def _while(abuse: Callable[[int], object], client: httpx.Client, photo: bytes) -> float:
    done = threading.Event()

    def go_on() -> None:
        for number in itertools.takewhile(lambda _: not done.is_set(), itertools.count(100)):
            abuse(number)

    with ThreadPoolExecutor(1) as pool:
        abusing = pool.submit(go_on)
        try:
            return _verdict_s(client, photo)
        finally:
            done.set()
            abusing.result()
