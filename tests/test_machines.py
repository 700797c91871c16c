"""What differs on Windows and macOS, with stand-ins for them."""

import io
import sys
from pathlib import Path

import pytest

from referee.cli.arguments import expanded
from referee.cli.console import prepare_streams
from referee.common.errors import UsageError
from referee.common.files import save_over
from referee.web.network import listen, ranked

ROOM = ("10.20.4.17", "/20")
OTHERS = {
    "linux": [
        "lo 127.0.0.1/8",
        "docker0 172.17.0.1/16",
        "eth1 169.254.3.3/16",
        "virbr0 192.168.122.1/24",
        "tun0 192.168.9.6/24",
    ],
    "windows": [
        "vEthernet (WSL) 172.25.16.1/20",
        "Ethernet 2 192.168.56.1/255.255.255.0",
        "OpenVPN Wintun 192.168.200.6/24",
        "School 192.168.77.3/32",
        "Tailscale 100.101.2.3/10",
    ],
    "macos": ["utun4 192.168.5.9/32", "bridge100 192.168.64.1/24", "vnic0 10.211.55.2/24"],
}


@pytest.mark.parametrize(
    ("system", "name"),
    [("linux", "enp3s0"), ("windows", "WLAN"), ("windows", "vEthernet (External)"), ("macos", "en5")],
)
def test_the_rooms_network_is_offered_first(system, name):
    adapters = [tuple(line.rsplit(" ", 1)) for line in OTHERS[system]]
    assert ranked([*adapters, (name, "".join(ROOM))])[0] == ROOM[0]


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a second loopback address")
def test_a_port_that_another_server_holds_is_not_shared_on_macos(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with listen("127.0.0.1", 0) as first, pytest.raises(UsageError, match="in use"):
        listen("127.0.0.2", first.getsockname()[1])


def test_a_file_that_a_virus_scanner_holds_for_a_moment_is_replaced(tmp_path, monkeypatch):
    replace, refusals = Path.replace, [PermissionError()] * 2

    def held(draft, path):
        if refusals:
            raise refusals.pop()
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", held)
    save_over([b"new"], tmp_path / "results.csv")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


def test_wildcards_are_expanded_where_the_shell_did_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b [1].jpg", "a [1].jpg", "c.png"):
        Path(name).touch()
    assert expanded(["? [1].*", "c.png", "*.gif"]) == ["a [1].jpg", "b [1].jpg", "c.png", "*.gif"]


def test_a_pipe_on_windows_takes_any_name(monkeypatch):
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    prepare_streams()
    print("Łucja 王", end="", flush=True)
    assert pipe.buffer.getvalue().decode() == "Łucja 王"
