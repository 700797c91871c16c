"""Running the web page, for `serve` and for `watch`."""

import asyncio
import os
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from referee.cli.arguments import PageOptions
from referee.cli.console import say
from referee.common.errors import UsageError
from referee.service.library import Library
from referee.service.live.table import Table
from referee.storage.links import Links
from referee.web import network
from referee.web.access import Sharing
from referee.web.limits import Limits

LOOPBACK, EVERY_ADDRESS = "127.0.0.1", "0.0.0.0"
KEEP_ALIVE_S = 130  # longer than Caddy's two minutes, or it could send a request down a connection that is closing
GOODBYE_S, PUBLIC_GOODBYE_S = 5, 110  # for answers under way when the server is stopped


def shared_addresses(options: PageOptions) -> list[str]:
    """Where guests may reach the page, the likeliest first. Raises `UsageError`."""
    addresses = ([options.address] if options.address else network.local_addresses()) if options.share else []
    if options.share and not addresses:
        raise UsageError("This machine is on no network, so the page cannot be shared. Join the phones' Wi-Fi first.")
    return addresses


@contextmanager
def showing(library: Library, table: Table | None, options: PageOptions) -> Iterator[threading.Thread]:
    """Serve the page from a thread. A table that the caller feeds is the host's live screen, which is then opened.

    Raises `UsageError` or `StorageError`.
    """
    addresses = shared_addresses(options)
    interface = (options.address or EVERY_ADDRESS) if options.share else LOOPBACK
    with ExitStack() as stack:
        plain = stack.enter_context(network.listen(interface, options.port))
        listeners: dict[socket.socket, Path | None] = {plain: None}
        port, sharing = plain.getsockname()[1], None
        if options.share:
            from referee.web.certificate import certificate_for

            secure = stack.enter_context(network.listen_near(interface, port + 1))
            listeners[secure] = certificate_for(addresses[0], library.folder)
            key = Links(library.database).guest_key()
            sharing = Sharing(f"http://{addresses[0]}:{port}", secure.getsockname()[1], key)
        thread = stack.enter_context(serving(library, table, sharing, listeners))
        link = f"http://{options.address or LOOPBACK}:{port}/" + (f"?key={sharing.host_key}" if sharing else "")
        link += "#live" if table else ""
        if sharing:
            _invite(sharing, addresses[1:])
        say(f"Games are kept in {library.folder}")
        say(f"{'Your own link, which shows every game' if sharing else 'The referee is at'}: {link}")
        if options.opens:  # in a thread: a browser in the terminal does not return
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        yield thread


@contextmanager
def serving(
    library: Library,
    table: Table | None,
    sharing: Sharing | None,
    listeners: dict[socket.socket, Path | None],
    limits: Limits | None = None,
    proxy: str | None = None,
) -> Iterator[threading.Thread]:
    """One application on one event loop, behind each listener. One that has a certificate speaks HTTPS.

    Forwarded headers are believed from the addresses in `proxy` alone.
    """
    import uvicorn

    from referee.web.app import make_app
    from referee.web.live.tables import Tables

    limits, goodbye_s = limits or Limits(), PUBLIC_GOODBYE_S if proxy else GOODBYE_S
    tables = Tables(library, table, limits.cameras)
    app, servers = make_app(library, tables, sharing, limits), {}
    for listener, certificate in listeners.items():
        config = uvicorn.Config(
            app,
            log_level="warning",
            proxy_headers=bool(proxy),
            forwarded_allow_ips=proxy or "",
            server_header=False,
            timeout_keep_alive=KEEP_ALIVE_S if proxy else 5,
            timeout_graceful_shutdown=goodbye_s,
            ssl_certfile=certificate,
            lifespan="off" if certificate else "on",
        )
        servers[listener] = uvicorn.Server(config)

    async def serve() -> None:
        await asyncio.gather(*(server.serve([listener]) for listener, server in servers.items()))

    def run() -> None:
        # Windows's own loop stops accepting after a client drops at the wrong moment (CPython issue 93821).
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(serve())

    thread = threading.Thread(target=run, name="server", daemon=True)
    thread.start()
    try:
        with ExitStack() as stack:
            if threading.current_thread() is threading.main_thread():  # a system's shutdown ends it as Ctrl+C does
                stack.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, signal.default_int_handler))
            yield thread
    finally:
        tables.closing = True
        for server in servers.values():
            server.should_exit = True
        thread.join(goodbye_s + GOODBYE_S)


def _invite(sharing: Sharing, other_addresses: list[str]) -> None:
    import segno

    # Drawn in black and white whatever the terminal's own colours, since many phones cannot read an inverted code.
    coloured = sys.stderr is not None and sys.stderr.isatty()
    rows = [list(row) for row in segno.make_qr(sharing.link).matrix_iter(border=2)]
    for upper, lower in zip(rows[::2], [*rows[1::2], [0] * len(rows)], strict=True):
        line = "".join(" ▄▀█"[2 * bool(top) + bool(bottom)] for top, bottom in zip(upper, lower, strict=True))
        print(f"\x1b[30;107m{line}\x1b[0m" if coloured else line, file=sys.stderr)
    say(f"Guests on this network scan the code, or open: {sharing.link}")
    say(f"A phone that referees live is led to port {sharing.secure_port}, for HTTPS.")
    if "WSL_DISTRO_NAME" in os.environ:
        say("Phones reach WSL only if its networking mode is mirrored. Otherwise run the referee on Windows itself.")
    if other_addresses:
        say(f"If phones cannot connect, try --address {' or '.join(other_addresses)}.")
