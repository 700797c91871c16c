"""`referee serve`."""

import os
from typing import Annotated, Any

from typer import Exit

from referee.cli import arguments
from referee.cli.console import FAILED, say, wait_while
from referee.cli.keeping import open_library
from referee.common.errors import UsageError

PUBLIC = "On the web, behind a reverse proxy"
LOOPBACK, USUAL_PORT = "127.0.0.1", 8642


def _setting(flag: str, metavar: str, text: str) -> Any:
    return arguments.option(flag, metavar, text, PUBLIC, envvar=f"REFEREE_{flag[2:].upper().replace('-', '_')}")


def serve(
    share: arguments.Share = False,
    address: arguments.Address = None,
    port: arguments.Port = None,
    no_open: arguments.NoOpen = False,
    data: arguments.Data = None,
    public: Annotated[str | None, _setting("--public", "https://NAME", "Serve anyone, at this address")] = None,
    proxy: Annotated[str, _setting("--proxy", "IP", "The proxy's address or network. Default: 127.0.0.1")] = LOOPBACK,
    keep_days: Annotated[int, _setting("--keep-days", "N", "Erase what goes unused so long. Default: 30")] = 30,
    expire_all: Annotated[bool, _setting("--expire-all", "", "Also erase what this server did not take in")] = False,
    most_gb: Annotated[float, _setting("--most-gb", "N", "Of photos in all. Default: 20")] = 20,
    tables: Annotated[int, _setting("--tables", "N", "Live games at once. Default: 24")] = 24,
    contact: Annotated[str, _setting("--contact", "TEXT", "Where people send reported rulings")] = "",
) -> None:
    """Open the referee's web page, also for phones on this network or on the web.

    referee serve --share
    """
    from referee.cli.hosting import shared_addresses, showing
    from referee.cli.publishing import Publishing

    if public:
        if share:
            raise UsageError("Give --share for this network, or --public for the web, and not both.")
        given = os.environ.get
        address = address or given("REFEREE_ADDRESS") or LOOPBACK
        if port is None:
            port = int(text) if (text := given("REFEREE_PORT") or str(USUAL_PORT)).isdecimal() else -1
        raise Exit(
            Publishing(public, address, port, data, proxy, keep_days, expire_all, most_gb, tables, contact).serve()
        )
    page = arguments.PageOptions(share, address, port, not no_open, data)
    shared_addresses(page)  # wrong usage makes no data folder
    with showing(open_library(data), None, page) as server:
        say("Press Ctrl+C to stop." if share else "Press Ctrl+C to stop. To use it from a phone, add --share.")
        wait_while(server.is_alive)
    raise Exit(FAILED)  # the server has logged why it ended
