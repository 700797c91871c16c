"""`referee serve --public`: a server for strangers, behind a reverse proxy."""

import ipaddress
import logging
import os
import re
import traceback
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from referee.cli.console import FAILED, say, wait_while
from referee.cli.hosting import serving
from referee.cli.keeping import open_library
from referee.common.errors import StorageError, UsageError
from referee.common.files import save_over
from referee.common.printable import printable
from referee.storage.expiry import count_lasting, make_all_expire
from referee.storage.links import new_secret
from referee.web import network
from referee.web.access import Sharing
from referee.web.health import warm_up
from referee.web.limits import public_limits

SECRET_VARIABLE, SECRET_FILE = "REFEREE_SECRET", "operator/secret"


@dataclass(frozen=True)
class Publishing:
    """The operator's settings."""

    public: str
    address: str
    port: int
    data: Path | None
    proxy: str
    keep_days: int
    expire_all: bool
    most_gb: float
    tables: int
    contact: str

    def serve(self) -> int:
        """Serve until stopped, and return the exit status. Raises a `RefereeError`."""
        self._check()
        with network.listen(self.address, self.port) as listener:
            library = open_library(self.data, timedelta(self.keep_days), offers_recovery=False)
            with library.database.transaction(writing=True) as db:
                if self.expire_all:
                    make_all_expire(db)
                lasting = count_lasting(db)
            origin = self.public.lower().rstrip("/").removesuffix(":443")
            sharing, limits = (
                Sharing(origin, None, None, _secret(library.folder), printable(self.contact)),
                public_limits(self.most_gb, self.tables),
            )
            warm_up(library)
            try:
                with serving(library, None, sharing, {listener: None}, limits, self.proxy) as server:
                    logging.getLogger("uvicorn.error").addFilter(_without_words)
                    say(f"Games are kept in {library.folder}, for {self.keep_days} days after their last use.")
                    if lasting:
                        say(f"Games and piles that it did not take in ({lasting}) stay, unless you add --expire-all.")
                    where = SECRET_VARIABLE if os.environ.get(SECRET_VARIABLE) else library.folder / SECRET_FILE
                    say(f"The operator opens {origin}/?key= with the secret in {where}")
                    say(f"The referee is at http://{self.address}:{listener.getsockname()[1]}/ for the proxy.")
                    wait_while(server.is_alive)
            except KeyboardInterrupt:
                return 0
        return FAILED

    def _check(self) -> None:
        if not re.fullmatch(r"https://[a-z0-9.-]+(:\d{1,5})?/?", self.public, re.IGNORECASE | re.ASCII):
            raise UsageError("--public takes the address that people will open, with no path: https://referee.example")
        try:
            ipaddress.IPv4Address(self.address)
            for each in self.proxy.split(","):
                ipaddress.ip_network(each.strip())
        except ValueError:
            raise UsageError(
                "--address takes an IP address, and --proxy addresses or networks like 10.0.0.0/8."
            ) from None
        if not (0 <= self.port < 2**16 and 0 < self.keep_days <= 36500 and self.most_gb > 0 and self.tables >= 0):
            raise UsageError("--port is 0 to 65535, --keep-days 1 to 36500, --most-gb above 0, and --tables 0 or more.")


def _secret(folder: Path) -> str:
    """It is never printed, since others may read the log."""
    path = folder / SECRET_FILE
    try:
        if not (secret := os.environ.get(SECRET_VARIABLE)) and not path.exists():
            path.parent.mkdir(mode=0o700, exist_ok=True)
            save_over([new_secret().encode()], path)
        secret = secret or path.read_text("ascii", "replace").strip()
    except OSError as error:
        raise StorageError.of(error) from error
    if not re.fullmatch(r"[\w-]{16,}", secret, re.ASCII):
        raise UsageError("The operator's secret must be 16 or more letters, digits, hyphens or underscores.")
    return secret


def _without_words(record: logging.LogRecord) -> bool:
    """A fault is logged by its kind and its place in the code. Its message might hold a name."""
    if record.exc_info and (error := record.exc_info[1]):
        record.msg = f"{type(error).__name__} at\n{''.join(traceback.format_tb(error.__traceback__))}"
        record.args, record.exc_info = None, None
    return True
