"""The socket to listen on, and the address at which phones can reach it."""

import ipaddress
import os
import socket
from collections.abc import Iterable

import ifaddr

from referee.errors import UsageError

USUAL_PORTS = range(8642, 8652)  # the first that is free; a steady port keeps what the browser remembers
# Adapters that lead to containers, virtual machines and tunnels, and not to the room's network.
VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vmware", "vbox", "virtual", "hyper-v", "tun", "utun", "wg")


def listen(address: str, port: int | None) -> socket.socket:
    """A listening socket, on the given port or the first usual one that is free. Raises `UsageError`."""
    for candidate in USUAL_PORTS if port is None else [port]:
        # With its protocol named, asyncio turns off the delay of small packets, which is 40 ms a request.
        listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
        try:
            if os.name != "nt":  # there it would let two servers share the port
                listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            listener.bind((address, candidate))
            listener.listen()
        except OSError as error:
            listener.close()
            cause = error.strerror
        else:
            return listener
    raise UsageError(f"The referee cannot listen on {address}, port {candidate} ({cause}). Choose another with --port.")


def listen_near(address: str, port: int) -> socket.socket:
    """A listening socket on this port if it is free, or else on any. Raises `UsageError`."""
    try:
        return listen(address, port % 2**16)
    except UsageError:
        return listen(address, 0)


def local_addresses() -> list[str]:
    """This machine's addresses, the likeliest to be on the room's network first. No packet is sent to find them."""
    adapters = ifaddr.get_adapters()
    return ranked((adapter.nice_name, ip.ip) for adapter in adapters for ip in adapter.ips if isinstance(ip.ip, str))


def ranked(addresses: Iterable[tuple[str, str]]) -> list[str]:
    """IPv4 addresses, each given with its adapter's name, in the order in which to offer them."""

    def unlikeliness(pair: tuple[str, str]) -> tuple[bool, ...]:
        name, ip = pair[0].lower(), ipaddress.ip_address(pair[1])
        return ip.is_link_local, name.startswith(VIRTUAL), not ip.is_private, not pair[1].startswith("192.168.")

    usable = [pair for pair in addresses if not ipaddress.ip_address(pair[1]).is_loopback]
    return [address for _, address in sorted(usable, key=unlikeliness)]
