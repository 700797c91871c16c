"""`referee serve`."""

from typer import Exit

from referee.cli import arguments
from referee.cli.console import FAILED, say, wait_while
from referee.cli.keeping import open_library


def serve(
    share: arguments.Share = False,
    address: arguments.Address = None,
    port: arguments.Port = None,
    no_open: arguments.NoOpen = False,
    data: arguments.Data = None,
) -> None:
    """Open the referee's web page, also for phones on this network.

    referee serve --share
    """
    from referee.cli.hosting import shared_addresses, showing

    page = arguments.PageOptions(share, address, port, not no_open, data)
    shared_addresses(page)  # wrong usage makes no data folder
    with showing(open_library(data), None, page) as server:
        say("Press Ctrl+C to stop." if share else "Press Ctrl+C to stop. To use it from a phone, add --share.")
        wait_while(server.is_alive)
    raise Exit(FAILED)  # the server has logged why it ended
