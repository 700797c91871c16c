"""The real server and a real browser, on loopback, for the benchmark and the tests of the page."""

import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import httpx
from playwright.sync_api import Browser, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
CADDY, CADDYFILE = shutil.which("caddy"), Path(__file__).parents[2] / "deploy" / "Caddyfile"
STOP_S = 30


class Server:
    """`referee serve` or `referee watch`, in a process of its own."""

    def __init__(self, data: Path, *options: str, port: int = 0, verb: str = "serve") -> None:
        command = [sys.executable, "-m", "referee", verb, "--no-open", "--port", str(port), "--data", str(data)]
        self.process = subprocess.Popen([*command, *options], stderr=subprocess.PIPE, encoding="utf-8")
        self.data, self.greeting = data, ""
        self.log: list[str] = []  # what it says once it has started
        assert self.process.stderr is not None
        while not re.search("The referee is at|Your own link", self.greeting):
            if not (line := self.process.stderr.readline()):
                raise RuntimeError(f"The server did not start: {self.greeting}")
            self.greeting += line
        self.links: list[str] = re.findall(r"http://\S+", self.greeting)  # the guests' if it is shared, then the host's
        self.url = self.links[-1].rpartition("/")[0]
        self.port = int(self.url.rpartition(":")[2])
        threading.Thread(target=self.log.extend, args=(self.process.stderr,), daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.kill()

    def kill(self) -> None:
        """End it with no warning, as a power cut would."""
        self.process.kill()
        self.process.wait(STOP_S)


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def published(folder: Path, *options: str) -> Iterator[tuple[Server, str]]:
    """A public server behind Caddy, with the operators' own Caddyfile, and its HTTPS address on loopback."""
    name = f"localhost:{_free_port()}"
    own = "{\nadmin off\ndefault_bind 127.0.0.1\nskip_install_trust\nauto_https disable_redirects\n"
    (config := folder / "Caddyfile").write_text(CADDYFILE.read_text().replace("{\n", own, 1))
    with Server(folder / "data", "--public", f"https://{name}", *options) as server:
        settings = {"REFEREE_NAME": name, "REFEREE_UPSTREAM": f"127.0.0.1:{server.port}", "HOME": str(folder)}
        with (
            (folder / "caddy.log").open("wb") as log,
            subprocess.Popen([str(CADDY), "run", "--config", config], env=settings, stderr=log) as caddy,
        ):
            try:
                while not _answers(f"https://{name}/healthz"):
                    if caddy.poll() is not None:
                        raise RuntimeError("Caddy did not start.")
                    time.sleep(0.1)
                yield server, f"https://{name}"
            finally:
                caddy.kill()


def _answers(url: str) -> bool:
    try:
        return httpx.get(url, verify=False, trust_env=False).is_success
    except httpx.TransportError:
        return False


@contextmanager
def chromium() -> Iterator[Browser]:
    """The browser at `CHROMIUM`, with no window."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        try:
            yield browser
        finally:
            browser.close()
