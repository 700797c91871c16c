"""The HTTP reference's example gives the game that it shows, and each route that it lists is there."""

import json
import re
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from referee import vision
from referee.service.library import Library
from referee.web.app import make_app
from referee.web.live.tables import Tables
from tests.storage import keeping

PAGE = (Path(__file__).parents[2] / "docs/reference/http.md").read_text("utf-8")


@pytest.fixture
def client(tmp_path, monkeypatch):
    monkeypatch.setattr(vision, "read", keeping.read)
    return TestClient(make_app(library := Library(tmp_path), Tables(library)), "http://localhost")


def test_the_example_gives_the_keys_that_are_shown(client):
    url = re.search(r"curl --data-binary @game.jpg 'http://[^/]*(.*)'", PAGE)[1]
    shown_game, shown_error = map(json.loads, re.findall(r"```json\n(.*?)```", PAGE, re.DOTALL))
    game = client.post(url, content=keeping.photo(1)).json()
    assert set(shown_game) <= set(game) and game["settings"] == shown_game["settings"]
    assert client.post("/api/games?source=notes.txt", content=b"Milk, eggs").json() == shown_error


def test_each_listed_route_is_there(client):
    cells = re.findall(r"^\| (`[A-Z]+[ `][^|]*?) ?(/[^`?]*)", PAGE, re.MULTILINE)
    listed = {(method, re.sub("ID|NAME", "*", path)) for words, path in cells for method in re.findall("[A-Z]+", words)}
    routes = [route for route in client.app._app.routes if hasattr(route, "methods")]
    served = {(method, re.sub("{.*?}", "*", route.path)) for route in routes for method in route.methods}
    assert len(listed) > 20 and listed - served == set()
