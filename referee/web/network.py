"""The socket to listen on, and the address at which phones can reach it."""

import errno
import ipaddress
import os
import re
import socket
import sys
from collections.abc import Iterable

import psutil

from referee.common.errors import UsageError

USUAL_PORTS = range(8642, 8652)  # the first that is free; a steady port keeps what the browser remembers
# Adapters that lead to containers, virtual machines and tunnels, and not to the room, as the three systems name them.
VIRTUAL = re.compile(
    r"^(docker|br-|veth(?!ernet)|virbr|lx[cd]br|podman|cni|vmnet|vmenet|vboxnet|vnic|bridge|u?tun|tap|wg|ppp|ipsec|zt|gpd|cscotun)"
    r"|vmware|virtualbox|wsl|default switch|vpn|wireguard|tailscale|zerotier|hamachi|nordlynx|warp|bluetooth",
    re.IGNORECASE,
)
WIRELESS = re.compile(r"^(wl|en0$)|wi-?fi|wlan", re.IGNORECASE)
TUNNELS = ipaddress.ip_network("100.64.0.0/10")  # Tailscale's and others'
FEWEST_ADDRESSES = 8  # a smaller network is one end of a tunnel; an iPhone's hotspot has 16


def listen(address: str, port: int | None) -> socket.socket:
    """A listening socket, on the given port or the first usual one that is free. Raises `UsageError`."""
    for candidate in USUAL_PORTS if port is None else [port]:
        # With its protocol named, asyncio turns off the delay of small packets, which is 40 ms a request.
        listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
        try:
            # On Windows, anything less would let a server on loopback and one on all addresses share a port.
            listener.setsockopt(socket.SOL_SOCKET, getattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_REUSEADDR), 1)
            if sys.platform == "darwin":
                _require_unused(candidate)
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


def _require_unused(port: int) -> None:
    """The BSDs let the two share a port too, and only a connection shows that it is in use."""
    with socket.socket() as probe:
        if port and probe.connect_ex(("127.0.0.1", port)) == 0:
            raise OSError(errno.EADDRINUSE, os.strerror(errno.EADDRINUSE))


def local_addresses() -> list[str]:
    """This machine's addresses, the likeliest to be on the room's network first. No packet is sent to find them."""
    states = psutil.net_if_stats()
    return ranked(
        (name, f"{own.address}/{own.netmask or 32}")
        for name, addresses in psutil.net_if_addrs().items()
        for own in addresses
        if own.family == socket.AF_INET and (name not in states or states[name].isup)
    )


def ranked(addresses: Iterable[tuple[str, str]]) -> list[str]:
    """IPv4 addresses, each given with its adapter's name and its mask, in the order in which to offer them.

    The route to the internet would be no guide, since a VPN takes that over.
    """

    def unlikeliness(adapter: tuple[str, ipaddress.IPv4Interface]) -> tuple[bool, ...]:
        name, own = adapter
        is_tunnel = own.network.num_addresses < FEWEST_ADDRESSES or own.ip in TUNNELS
        is_router = own.ip == own.network.network_address + 1  # as a host is to its virtual machines
        return (
            own.ip.is_link_local,
            is_tunnel or bool(VIRTUAL.search(name)),
            is_router,
            not WIRELESS.search(name),
            not own.ip.is_private,
            not str(own.ip).startswith("192.168."),
        )

    adapters = [(name, ipaddress.IPv4Interface(address)) for name, address in addresses]
    return [str(own.ip) for _, own in sorted(adapters, key=unlikeliness) if not own.ip.is_loopback]
