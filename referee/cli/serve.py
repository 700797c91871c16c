"""`referee serve`: the web page, for phones and laptops."""

import argparse
import ipaddress
import sys
import threading
from pathlib import Path

from referee.cli.console import FAILED, complain
from referee.errors import UsageError

SUMMARY = "Open the referee's web page, and with --share let phones on this network use it."
LOOPBACK, EVERY_ADDRESS = "127.0.0.1", "0.0.0.0"
GOODBYE_S = 5  # for answers under way when the server is stopped


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    add_page_arguments(parser)


def add_page_arguments(parser: argparse._ActionsContainer) -> None:
    """Add the options of every command that serves the page."""
    parser.add_argument("--share", action="store_true", help="serve the local network, to those who scan the QR code")
    parser.add_argument("--address", type=_address, metavar="IP", help="with --share: the one address to share on")
    parser.add_argument("--port", type=_port, metavar="N", help="(default: 8642 or the next free one; 0 takes any)")
    parser.add_argument("--no-open", action="store_true", help="do not open the page in a browser")
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="where games are kept (default: your data folder)")


def run(options: argparse.Namespace) -> int:
    """Serve until stopped."""
    if options.address and not options.share:
        raise UsageError("--address says where to share the page, so it needs --share.")

    import webbrowser

    import platformdirs
    import uvicorn

    from referee.errors import NewerFormatError, StorageError
    from referee.web.access import Sharing
    from referee.web.app import make_app
    from referee.web.library import Library
    from referee.web.network import listen, local_addresses

    addresses = ([options.address] if options.address else local_addresses()) if options.share else []
    if options.share and not addresses:
        raise UsageError("This machine is on no network, so the page cannot be shared. Join the phones' Wi-Fi first.")
    try:
        library = Library(options.data or platformdirs.user_data_path("paper-referee", appauthor=False))
    except (NewerFormatError, StorageError) as error:
        complain(str(error))
        return FAILED

    with listen((options.address or EVERY_ADDRESS) if options.share else LOOPBACK, options.port) as listener:
        port = listener.getsockname()[1]
        sharing = Sharing(f"http://{addresses[0]}:{port}") if options.share else None
        link = f"http://{options.address or LOOPBACK}:{port}/" + (f"?key={sharing.host_key}" if sharing else "")
        app = make_app(library, sharing)
        if sharing:
            _invite(sharing.link, addresses[1:])
        _say(f"Games are kept in {library.folder}")
        _say(f"{'Your own link, which shows every game' if sharing else 'The referee is at'}: {link}")
        _say("Press Ctrl+C to stop." if sharing else "Press Ctrl+C to stop. To use it from a phone, add --share.")
        if not options.no_open:  # in a thread, since a browser that runs in the terminal does not return
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        config = uvicorn.Config(
            app, log_level="warning", proxy_headers=False, server_header=False, timeout_graceful_shutdown=GOODBYE_S
        )
        uvicorn.Server(config).run([listener])
    return 0


def _invite(link: str, other_addresses: list[str]) -> None:
    import segno

    # Drawn in black and white whatever the terminal's own colours, since many phones cannot read an inverted code.
    coloured = sys.stderr is not None and sys.stderr.isatty()
    rows = [list(row) for row in segno.make_qr(link).matrix_iter(border=2)]
    for upper, lower in zip(rows[::2], [*rows[1::2], [0] * len(rows)], strict=True):
        line = "".join(" ▄▀█"[2 * bool(top) + bool(bottom)] for top, bottom in zip(upper, lower, strict=True))
        _say(f"\x1b[30;107m{line}\x1b[0m" if coloured else line)
    _say(f"Guests on this network scan the code, or open: {link}")
    if other_addresses:
        _say(f"If phones cannot connect, try --address {' or '.join(other_addresses)}.")


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) < 2**16):
        raise argparse.ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)


def _address(text: str) -> str:
    try:
        if not (address := ipaddress.IPv4Address(text)).is_unspecified:
            return str(address)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError("give one of this machine's addresses, such as 192.168.1.20")
