"""A public server behind a real Caddy: strangers are kept apart, the room is not kept, and limits hold."""

import io
import re
import signal
import zipfile
from types import SimpleNamespace

import cv2
import httpx
import numpy as np
import pypdfium2
import pytest
import uvicorn
from starlette.routing import Route

from calibration.benchmark.serving import CADDY, CADDYFILE, Server, published
from referee.cli import main, publishing
from referee.service.library import Library
from referee.web.app import make_app
from referee.web.limits import Limits, Shares
from referee.web.live.tables import Tables
from tests.web import sheets
from tests.web.filming import CLIP
from tests.web.test_access import BLANK

pytestmark = pytest.mark.slow

NAME = "Zebedee"
CADDY_IDLE_S = 120  # unless its file sets a `keepalive`


def decoded(content):
    return cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR)


@pytest.fixture
def guest(public, connect):
    def arrive():
        (client := connect(public)).get("/")
        return client

    return arrive


def start(client, *, played=False):
    content = sheets.photo().jpeg if played else BLANK  # which is kept too, and is far quicker to read
    game = client.post(f"/api/games?source={NAME}.jpg", content=content).raise_for_status().json()
    return client.patch(f"/api/games/{game['id']}", json={"names": {"a": NAME}}).json()


def test_every_route_keeps_a_guests_things_from_everyone_else(public, guest, connect, tmp_path):
    own = guest()
    game, binned = start(own, played=True), start(own)
    own.delete(f"/api/games/{binned['id']}")
    pile = own.post("/api/page/piles").json()["id"]
    own.post(f"/api/page/piles/{pile}/sheets?source={NAME} vs Al.jpg", content=BLANK)
    (sheet,) = own.get(f"/api/page/piles/{pile}").json()["order"]
    cup = own.post("/api/page/tournaments", json={"title": NAME, "players": [NAME, "Al"]}).json()["id"]
    other_game = start(sharer := guest())
    link = sharer.put(f"/api/games/{other_game['id']}/link").json()["link"]
    (holder := connect(public)).get(link).raise_for_status()
    values = {"game": game["id"], "pile": pile, "sheet": sheet, "thing": binned["id"], "name": "sheet.jpg", "count": 1}
    paths = ("/api/games", f"/api/games/{game['id']}", f"/api/page/piles/{pile}", "/api/bin", "/api/page/tournaments")
    before = [own.get(path).json() for path in paths]

    routes = make_app(library := Library(tmp_path), Tables(library))._app.routes
    walked = 0
    for stranger, forgets in ((guest(), False), (holder, False), (connect(public), True)):
        for route in (route for route in routes if isinstance(route, Route)):
            path = re.sub(r"\{(\w+)[^}]*}", lambda found: str(values.get(found[1], game["id"])), route.path)
            path = path.replace(f"tournaments/{pile}", f"tournaments/{cup}")
            for method in route.methods - {"HEAD"}:
                if forgets:
                    stranger.cookies.clear()
                body = {"ids": [binned["id"]], "kind": "drop", "id": "a1", "title": "Mine"}
                answer = stranger.request(method, path, params={"use": "turn"}, json=body)
                assert answer.status_code < 500 and NAME.encode() not in answer.content, path
                if re.search("{(game|pile|thing|token)", route.path):
                    assert answer.status_code in (403, 404), (method, path)
                walked += 1
    assert walked > 180
    assert [own.get(path).json() for path in paths] == before


def test_cookies_are_secure_and_only_the_secret_makes_an_operator(public, guest, connect):
    game = start(guest())
    page = connect(public).get("/")
    assert re.fullmatch(r"__Host-.*; HttpOnly; SameSite=Lax; Secure", page.headers["set-cookie"])
    assert "default-src 'self'" in page.headers["content-security-policy"]
    forged = {"x-forwarded-for": "127.0.0.1", "x-forwarded-host": "localhost", "x-forwarded-proto": "https"}
    for client in connect(public), connect(public.direct):
        assert client.get(f"/api/games/{game['id']}?key=host", headers=forged).status_code == 404
    assert connect(public.direct).get("/", headers={"host": "other.example"}).status_code == 403
    secret = (public.data / "operator" / "secret").read_text()
    (operator := connect(public)).get(f"/?key={secret}")
    assert operator.get(f"/api/games/{game['id']}").is_success and secret not in public.direct.greeting


@pytest.fixture
def publish(tmp_path, monkeypatch, capsys, connect):
    """Runs the command in this process, with two uploads a minute for an address, for as long as a visit lasts."""
    monkeypatch.setattr(publishing, "warm_up", lambda library: None)
    monkeypatch.setattr(publishing, "public_limits", lambda *_: Limits(uploads_a_minute=Shares(address=2)))

    def run(visit, *options):
        def wait(is_alive):
            visit(connect(SimpleNamespace(url=re.findall(r"http://[\d.:]+", capsys.readouterr().err)[-1])))
            raise KeyboardInterrupt

        monkeypatch.setattr(publishing, "wait_while", wait)
        assert main(["serve", "--public", "https://referee.example", "--port=0", f"--data={tmp_path}", *options]) == 0

    return run


@pytest.mark.parametrize(("proxy", "is_limited"), [("127.0.0.1", False), ("192.0.2.1", True)])
def test_a_forwarded_address_is_believed_only_from_the_proxy(publish, proxy, is_limited):
    def visit(client):
        for number in range(3):  # each with a new cookie, and from a new address by its own account
            answer = client.post("/api/page/piles", headers={"x-forwarded-for": f"10.0.0.{number}"})
        assert answer.status_code == (503 if is_limited else 201)
        if is_limited:
            assert f"Try again in {answer.headers['retry-after']} second" in answer.json()["error"]["message"]

    publish(visit, "--proxy", proxy)


def test_an_idle_connection_is_kept_for_longer_than_caddy_keeps_it(publish, monkeypatch):
    configs, server = [], uvicorn.Server
    monkeypatch.setattr(uvicorn, "Server", lambda config: configs.append(config) or server(config))
    publish(lambda client: client.get("/api/about").raise_for_status())
    assert configs[0].timeout_keep_alive > CADDY_IDLE_S and "keepalive" not in CADDYFILE.read_text()


def test_the_room_is_not_kept_and_the_game_can_still_be_read_again(public, guest):
    own, sent = guest(), decoded(sheets.photo().jpeg)
    room = np.random.default_rng(0).integers(0, 256, (sent.shape[0] + 600, sent.shape[1] + 600, 3), np.uint8)
    room = cv2.GaussianBlur(room, (0, 0), 1)
    room[300:-300, 300:-300] = sent
    game = own.post("/api/games", content=cv2.imencode(".jpg", room)[1].tobytes()).json()
    (path,) = (public.data / "photos" / game["id"]).iterdir()
    for kept in decoded(path.read_bytes()), decoded(own.get(f"/api/games/{game['id']}/pictures/photo.jpg").content):
        assert kept[:150].std(axis=(0, 1)).max() < 1
    count = len(game["verdict"]["shapes"]) // 2
    again = own.post(f"/api/games/{game['id']}/corrections", json={"kind": "shapes", "count": count}).json()
    assert again["page"]["headline"] == game["page"]["headline"] != "No game found"
    nothing = own.post("/api/games", content=cv2.imencode(".jpg", room[:300])[1].tobytes()).json()
    (path,) = (public.data / "photos" / nothing["id"]).iterdir()
    assert decoded(path.read_bytes()).std() < 1


def test_the_room_is_not_kept_though_the_sheets_edges_are_not_found(public, guest):
    sheet = cv2.imread(str(CLIP.with_name("two-pens.jpg")))[180:2050, :1600]
    room = np.hstack([np.full((len(sheet), 700, 3), (90, 120, 160), np.uint8), sheet])
    cv2.circle(room, (200, 900), 150, (140, 170, 220), -1)
    game = (own := guest()).post("/api/games", content=cv2.imencode(".jpg", room)[1].tobytes()).json()
    (path,) = (public.data / "photos" / game["id"]).iterdir()
    assert (
        game["verdict"]["sheet"]["corners_px"] is None
        and decoded(path.read_bytes())[:, :400].std(axis=(0, 1)).max() < 1
    )
    count = len(game["verdict"]["shapes"]) // 2
    again = own.post(f"/api/games/{game['id']}/corrections", json={"kind": "shapes", "count": count}).json()
    assert again["page"]["headline"] == game["page"]["headline"]


def test_a_link_shows_the_evidence_alone_until_it_is_withdrawn(public, guest, connect):
    game, holder = start(own := guest(), played=True), connect(public)
    path = own.put(f"/api/games/{game['id']}/link").json()["link"].replace(public.url, "/api/page")
    assert holder.get(path).json()["page"] == game["page"] and game["id"] not in holder.get(path).text
    assert [holder.get(f"{path}/pictures/{name}.jpg").status_code for name in ("sheet", "photo")] == [200, 404]
    own.delete(f"/api/games/{game['id']}/link")
    assert holder.get(path).status_code == 403


def test_a_visitor_exports_and_erases_their_own_data_alone(public, guest):
    (own, other) = guest(), guest()
    game, kept = start(own), start(other)
    names = zipfile.ZipFile(io.BytesIO(own.get("/api/mine").content)).namelist()
    assert [name.split("/")[1] for name in names if name.startswith("photos/")] == [game["id"]]
    assert own.delete("/api/mine").status_code == 204
    assert own.get("/api/games").json()["games"] == [] and not (public.data / "photos" / game["id"]).exists()
    assert other.get(f"/api/games/{kept['id']}").is_success


def test_a_printed_board_leads_to_the_server(public, guest):
    page = pypdfium2.PdfDocument(guest().get("/api/page/print/file?seed=a").content)[0]
    band = page.render(scale=5, grayscale=True).to_numpy()[100:500, 1250:1750]
    assert cv2.QRCodeDetector().detectAndDecode(band)[0] == f"{public.url}/"


@pytest.mark.skipif(CADDY is None, reason="Caddy is not on the PATH")
def test_a_stop_finishes_the_work_in_hand_and_the_proxy_then_logs_no_name(tmp_path, connect):
    with published(tmp_path) as (server, url):

        def body():
            yield sheets.photo().jpeg[:1000]
            connect(server).get("/healthz").raise_for_status()
            server.process.send_signal(signal.SIGTERM)
            yield sheets.photo().jpeg[1000:]

        assert connect(server).post("/api/games", content=body()).status_code == 201
        assert server.process.wait(60) == 0
        assert httpx.get(f"{url}/api/games?source=Annabel", verify=False, trust_env=False).status_code == 502
    log = (tmp_path / "caddy.log").read_text()
    assert "502" in log and "Annabel" not in log


def test_a_shared_link_outlasts_a_restart_until_the_host_replaces_it(tmp_path, connect):
    options = "--share", "--address", "127.0.0.1"
    with Server(tmp_path, *options) as first:
        key = first.links[0].partition("?")[2]
    with Server(tmp_path, *options) as second:
        visitor, host = connect(second), connect(second)
        assert visitor.get(f"/?{key}").status_code == host.get(second.links[-1]).status_code == 303
        assert visitor.post("/api/page/invitation").status_code == 403
        link = host.post("/api/page/invitation").json()["link"]
        assert (visitor.get("/").status_code, visitor.get(link).status_code) == (403, 303)


@pytest.mark.parametrize("options", [["http://a.example"], ["https://a.example/x"], ["https://a.example", "--share"]])
def test_a_wrong_public_address_is_explained(options, tmp_path, capsys):
    assert main(["serve", "--data", str(tmp_path / "data"), "--public", *options]) == 2
    assert "--public" in capsys.readouterr().err and not (tmp_path / "data").exists()
