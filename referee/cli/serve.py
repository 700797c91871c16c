"""`referee serve`: the web page, for phones and laptops."""

import argparse
import ipaddress
import time
from pathlib import Path

from referee.cli.console import FAILED, say

SUMMARY = "Open the referee's web page, and with --share let phones on this network use it."
WAKE_S = 0.5  # on Windows, Ctrl+C ends a sleep but not a wait for a thread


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
    from referee.cli.hosting import open_library, shared_addresses, showing

    shared_addresses(options)  # wrong usage makes no data folder
    with showing(open_library(options.data), None, options) as server:
        say("Press Ctrl+C to stop." if options.share else "Press Ctrl+C to stop. To use it from a phone, add --share.")
        while server.is_alive():
            time.sleep(WAKE_S)
    return FAILED  # the server has logged why it ended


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
