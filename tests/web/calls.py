"""The API in a word or two."""


def ok(response) -> dict:
    assert response.is_success, response.text
    return response.json()


def refusal(response) -> tuple[int, str, str]:
    error = response.json()["error"]
    return response.status_code, error["code"], error["message"]


def at(game: dict) -> str:
    return f"/api/games/{game['id']}"


def start(api, content: bytes, **query) -> dict:
    return ok(api.post("/api/games", content=content, params=query))


def add(api, game: dict, content: bytes, use: str = "turn") -> dict:
    return ok(api.post(f"{at(game)}/photos", content=content, params={"use": use}))


def correct(api, game: dict, kind: str, **more) -> dict:
    return ok(api.post(f"{at(game)}/corrections", json={"kind": kind, **more}))


def undo(api, game: dict) -> dict:
    """The game as it was before its last step, but for the offer to redo that."""
    undone = ok(api.post(f"{at(game)}/undo"))
    assert undone["redo"]
    return undone | {"redo": None}
