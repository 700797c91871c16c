"""All that a program can depend on, as lines. Run it as a module to print them, for a release's file here."""

import dataclasses
import inspect
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
import typer

import referee
from calibration.benchmark.serving import Server
from referee.cli import app
from referee.service.library import Library
from referee.web.app import make_app
from referee.web.live.tables import Tables

SAMPLES = Path(__file__).parents[2] / "sample_photos"
RUNS = {  # the wrong rules are sure to bring a warning
    "judge": ["judge", SAMPLES / "official-board.jpg", "--coach", "--call", "a1=miss", "--rules", "foldshot"],
    "failure": ["judge", SAMPLES / "README.md"],
    "score": ["score", SAMPLES / "two-pens.jpg", SAMPLES / "short-game.json", "--cache", ".", "--rules", "foldshot"],
    "watch": ["watch", SAMPLES / "short-game.mp4"],
}


def flags():
    for name, command in typer.main.get_command(app).commands.items():
        for option in command.params:
            yield from (f"flag {name} {flag}" for flag in option.opts + option.secondary_opts if flag[0] == "-")


def routes():
    with tempfile.TemporaryDirectory() as folder:
        library = Library(Path(folder))
        for route in make_app(library, Tables(library))._app.routes:
            yield from (f"route {method} {route.path}" for method in sorted(getattr(route, "methods", ["GET"])))


def names():
    for name in referee.__all__:
        thing = getattr(referee, name)
        if inspect.isfunction(thing) or dataclasses.is_dataclass(thing):
            for each in inspect.signature(thing).parameters.values():
                yield f"name {name}({each.name}) {each.kind.name.lower()}"
                if each.default is not each.empty:
                    yield f"name {name}({each.name}={each.default!r})"
        if inspect.isclass(thing):
            yield from (f"name {name}.{member}" for member in dir(thing) if member[0] != "_" and member != "args")
            yield from (f"name {name} is a {base.__name__}" for base in thing.__mro__[1:-1])


def keys(data, path):
    if isinstance(data, dict):
        for key, value in data.items():
            yield f"{path}.{key}"
            yield from keys(value, f"{path}.{key}") if key != "verdict" else ()  # `judge` stands for every verdict
    elif isinstance(data, list):
        for item in data:
            yield from keys(item, path + "[]")


def printed():
    for name, arguments in RUNS.items():
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-m", "referee", *arguments, "--json"]
            lines = subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout.splitlines()
        for data in map(json.loads, lines):
            yield from keys(data, f"json {name} {data.get('event', '')}")


def served():
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        with httpx.Client(base_url=server.url, timeout=120, trust_env=False) as api:
            game = api.post("/api/games", content=(SAMPLES / "two-pens.jpg").read_bytes()).json()
            answers = {path: api.get(f"/api/{path}").json() for path in ("about", "games", "games/none")}
        for name, answer in (answers | {"games/id": game}).items():
            yield from keys({key: value for key, value in answer.items() if key != "page"}, f"http {name} ")


PARTS = {"flag": flags, "route": routes, "name": names, "json": printed, "http": served}

if __name__ == "__main__":
    print(*sorted({line for part in PARTS.values() for line in part()}), sep="\n")
