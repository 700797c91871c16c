"""A real server for the tests to share, and a real browser."""

from types import SimpleNamespace

import httpx
import pytest

from calibration.benchmark.serving import CADDY, CHROMIUM, Server, chromium, published
from tests.web.browsing import SCREENS, visiting

PATIENCE_S = 120  # no test is timed: this only ends a wait that would never end


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as running:
        yield running
    assert "Traceback" not in "".join(running.log)


@pytest.fixture(scope="package")
def shared(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("shared"), "--share", "--address", "127.0.0.1") as running:
        yield running


@pytest.fixture
def connect():
    """Makes clients, each with cookies of its own."""
    clients = []

    def client_of(running):
        clients.append(httpx.Client(base_url=running.url, timeout=PATIENCE_S, trust_env=False, verify=False))
        return clients[-1]

    yield client_of
    for client in clients:
        client.close()


@pytest.fixture
def api(server, connect):
    return connect(server)


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not on the PATH, so the page cannot be driven")
    with chromium() as running:
        yield running


@pytest.fixture(params=SCREENS)
def page(browser, server, request):
    with visiting(browser, server.url, request.param) as opened:
        yield opened


@pytest.fixture
def phone(browser, server):
    with visiting(browser, server.url, "phone") as opened:
        yield opened


@pytest.fixture(scope="package")
def public(tmp_path_factory):
    if CADDY is None:
        pytest.skip("Caddy is not on the PATH, so the public server cannot be tried behind it")
    with published(tmp_path_factory.mktemp("public")) as (running, url):
        yield SimpleNamespace(url=url, data=running.data, direct=running)
        assert running.log == []  # before it is killed, at which Python may warn of what it leaves
