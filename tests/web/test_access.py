"""Who is let in. Every request here goes to a server of the tests' own, on loopback."""

import ipaddress
import queue
import ssl
import webbrowser
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import cv2
import httpx
import numpy as np
import platformdirs
import pytest
from cryptography import x509

from referee.cli import console, main
from referee.report.encoding import encode
from referee.web import network
from referee.web.certificate import certificate_for
from referee.web.network import listen
from tests.web.calls import at, ok, refusal, start

pytestmark = pytest.mark.slow

BLANK = encode(np.full((60, 80, 3), 200, np.uint8))


def entered(connect, server, link):
    client = connect(server)
    answer = client.get(link)
    assert (answer.status_code, answer.headers["location"]) == (303, "/")
    return client


@pytest.mark.parametrize("path", ["/", "/?key=wrong", "/?key=é", "/static/js/main.js", "/api/about", "/api/games"])
def test_without_the_key_nothing_is_served(shared, connect, path):
    answer = connect(shared).get(path)
    assert (answer.status_code, "Scan its QR code" in answer.text) == (403, True)


def test_guests_have_only_their_own_games_and_the_host_has_all(shared, connect):
    guests_link, hosts_link = shared.links
    one, other, host = (entered(connect, shared, link) for link in (guests_link, guests_link, hosts_link))
    games = [start(client, BLANK) for client in (one, other, host)]

    def listed(client):
        return {game["id"] for game in ok(client.get("/api/games"))["games"]}

    assert (listed(one), listed(other)) == ({games[0]["id"]}, {games[1]["id"]})
    assert listed(host) >= {game["id"] for game in games}
    requests = [("GET", part) for part in ("", "/verdict", "/case", "/pictures/photo.jpg")]
    requests += [("POST", part) for part in ("/undo", "/corrections", "/photos?use=turn")]
    for method, part in (*requests, ("PATCH", ""), ("DELETE", "")):
        for game in games[1:]:
            body = {"kind": "drop", "id": "A1"} if part == "/corrections" else {}
            assert refusal(one.request(method, at(game) + part, json=body))[:2] == (404, "not-found")
    assert ok(host.patch(at(games[0]), json={"rules": "foldshot"}))["settings"]["rules"] == "foldshot"
    assert ok(one.get("/api/about"))["page"]["invitation"] is None
    assert ok(host.get("/api/about"))["page"]["invitation"]["link"] == guests_link


def test_the_terminals_code_holds_the_guests_link(shared):
    lines = [line for line in shared.greeting.splitlines() if set(line) <= set(" ▄▀█")]
    rows = [[0 if letter in inked else 255 for letter in line] for line in lines for inked in ("▀█", "▄█")]
    code = np.pad(np.array(rows, np.uint8), 4, constant_values=255).repeat(8, 0).repeat(8, 1)
    found = [detector.detectAndDecode(code)[0] for detector in (cv2.QRCodeDetector(), cv2.QRCodeDetectorAruco())]
    assert shared.links[0] in found


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example"},
        {"host": "localhost.other.example"},
        {"origin": "https://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_other_sites_can_neither_read_nor_post(api, shared, connect, headers):
    for client in (api, entered(connect, shared, shared.links[1])):
        assert refusal(client.get("/api/games", headers=headers))[:2] == (403, "forbidden")
        assert refusal(client.post("/api/games", content=BLANK, headers=headers))[:2] == (403, "forbidden")


def test_a_link_on_another_site_opens_the_page_but_no_frame_holds_it(api, server):
    answer = api.get("/", headers={"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"})
    assert (answer.status_code, server.url.startswith("http://127.0.0.1:")) == (200, True)
    assert "frame-ancestors 'none'" in answer.headers["content-security-policy"]


def press_ctrl_c(seconds):
    raise KeyboardInterrupt


@pytest.mark.parametrize(("options", "address"), [([], "127.0.0.1"), (["--share"], "0.0.0.0")])
def test_only_sharing_asks_for_the_network_and_the_hosts_page_opens(options, address, monkeypatch, tmp_path, capsys):
    asked, opened = [], queue.Queue()
    monkeypatch.setattr(network, "listen", lambda wanted, port: asked.append(wanted) or listen("127.0.0.1", 0))
    monkeypatch.setattr(network, "local_addresses", lambda: ["192.168.1.20"])
    monkeypatch.setattr(platformdirs, "user_data_path", lambda name, appauthor: tmp_path / name)
    monkeypatch.setattr(console, "time", SimpleNamespace(sleep=press_ctrl_c))
    monkeypatch.setattr(webbrowser, "open", opened.put)
    assert main(["serve", *options]) == 130
    link, said = opened.get(timeout=60), capsys.readouterr().err
    assert (set(asked), link.startswith("http://127.0.0.1:"), link in said) == ({address}, True, True)
    assert ("http://192.168.1.20:" in said, "?key=" in link) == (bool(options),) * 2
    assert (tmp_path / "paper-referee" / "games.sqlite").exists()


def test_a_taken_port_and_a_lone_address_are_explained(server, tmp_path, capsys):
    assert main(["serve", "--no-open", "--port", str(server.port), "--data", str(tmp_path)]) == 2
    assert "Choose another with --port" in capsys.readouterr().err
    assert main(["serve", "--address", "127.0.0.1"]) == 2
    assert "needs --share" in capsys.readouterr().err


def test_a_guest_is_the_same_guest_over_https(shared, connect):
    guest = entered(connect, shared, shared.links[0])
    game, port = start(guest, BLANK), ok(guest.get("/api/about"))["page"]["secure_port"]
    trust = ssl.create_default_context(cafile=shared.data / "https" / "certificate.pem")
    with httpx.Client(base_url=f"https://127.0.0.1:{port}", verify=trust, trust_env=False, timeout=120) as secure:
        assert refusal(secure.get("/api/games"))[:2] == (403, "forbidden")
        secure.cookies = guest.cookies
        assert [entry["id"] for entry in ok(secure.get("/api/games"))["games"]] == [game["id"]]


def test_the_certificate_is_private_suits_ios_and_is_renewed_only_when_it_must_be(tmp_path):
    path = certificate_for("192.168.1.20", tmp_path)
    first = path.read_bytes()
    made = x509.load_pem_x509_certificate(first)
    extension = made.extensions.get_extension_for_class
    assert (path.stat().st_mode & 0o777, made.signature_hash_algorithm.name) == (0o600, "sha256")
    assert list(extension(x509.SubjectAlternativeName).value) == [x509.IPAddress(ipaddress.ip_address("192.168.1.20"))]
    assert list(extension(x509.ExtendedKeyUsage).value) == [x509.OID_SERVER_AUTH]
    assert not extension(x509.BasicConstraints).value.ca
    assert made.not_valid_after_utc - made.not_valid_before_utc <= timedelta(398)

    def after(days, address):
        return certificate_for(address, tmp_path, datetime.now(UTC) + timedelta(days)).read_bytes()

    assert after(300, "192.168.1.20") == first
    assert len({first, after(363, "192.168.1.20"), after(363, "10.0.0.7"), after(0, "10.0.0.7")}) == 4
    path.write_bytes(path.read_bytes()[100:])
    ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate_for("10.0.0.7", tmp_path))
