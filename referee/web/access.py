"""Who may use the server: pages of its own origin, and when it is shared, only those who hold a key."""

import hashlib
import ipaddress
import re
import secrets
import socket
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from referee.storage.records import HOST
from referee.web.errors import ForbiddenError

GUEST_COOKIE = "referee-guest"
COOKIE_S = 400 * 86400  # the longest that browsers allow; the guest's cookie is all that ties them to their games
NO_KEY = "This referee is private. Scan its QR code, or ask for its link. The link changes each time that it starts."
NO_SCOREBOARD = "This scoreboard's link is mistyped, or has been replaced. Ask the players for it."
SCOREBOARD_COOKIE = "referee-scoreboard"
SCOREBOARD_PATH = re.compile(r"(?:/api/page)?/scoreboard/([^/]*)")
PAGE_FILES = ("/static/", "/fonts/")


def _new_key() -> str:
    return secrets.token_urlsafe(16)


@dataclass(frozen=True)
class Sharing:
    """The keys of a shared server, which last until it stops."""

    address: str  # as guests reach it: "http://192.168.1.20:8642"
    secure_port: int  # where the same is served over HTTPS
    guest_key: str = field(default_factory=_new_key)
    host_key: str = field(default_factory=_new_key)

    @property
    def link(self) -> str:
        """What the QR code holds."""
        return f"{self.address}/?key={self.guest_key}"


@dataclass(frozen=True)
class Visitor:
    """Whoever made a request."""

    owner: str  # of the games that they add
    cookies: tuple[tuple[str, str], ...] = ()  # to give them

    @property
    def is_host(self) -> bool:
        """Whether they started the server."""
        return self.owner == HOST

    @property
    def limited_to(self) -> str | None:
        """The owner whose games they may see and change, or None for all."""
        return None if self.is_host else self.owner


def admit(request: HTTPConnection, sharing: Sharing | None, scoreboard_owner: Callable[[str], str | None]) -> Visitor:
    """The visitor behind a request. Raises `ForbiddenError`, or what `scoreboard_owner` does.

    A scoreboard's token opens its own paths, and by a cookie the files that every page is made of.
    """
    _check_host(request, shared=sharing is not None)
    _check_origin(request)
    path = request.scope["path"]
    if found := SCOREBOARD_PATH.match(path):
        if (owner := scoreboard_owner(found[1])) is None:
            raise ForbiddenError(NO_SCOREBOARD)
        return Visitor(owner, ((SCOREBOARD_COOKIE, found[1]),) if is_page(path) else ())
    if sharing is None:
        return Visitor(HOST)
    key_cookie = f"referee-key-{urlsplit(sharing.address).port}"  # cookies take no notice of ports
    kept = request.cookies.get(key_cookie, "")
    offered = (request.query_params.get("key", "").encode(), kept.encode(errors="replace"))
    for key in (sharing.host_key, sharing.guest_key):
        if any(secrets.compare_digest(key.encode(), each) for each in offered):
            cookies = () if kept == key else ((key_cookie, key),)
            return Visitor(HOST, cookies) if key == sharing.host_key else _guest(request, cookies)
    if path.startswith(PAGE_FILES) and scoreboard_owner(request.cookies.get(SCOREBOARD_COOKIE, "")):
        return Visitor("")
    raise ForbiddenError(NO_KEY)


def is_page(path: str) -> bool:
    """Whether people open this path themselves."""
    return path == "/" or path.startswith("/scoreboard/")


def _guest(request: HTTPConnection, cookies: tuple[tuple[str, str], ...]) -> Visitor:
    token = request.cookies.get(GUEST_COOKIE, "")
    if not re.fullmatch(r"[\w-]{22}", token, re.ASCII):
        token = _new_key()
        cookies = (*cookies, (GUEST_COOKIE, token))
    return Visitor(hashlib.sha256(token.encode()).hexdigest(), cookies)


def _check_host(request: HTTPConnection, *, shared: bool) -> None:
    """Another site can point a name of its own at this machine, but cannot pass as an address or as its name."""
    found = re.fullmatch(r"(?:\[([0-9a-f:]+)\]|([\w.-]+))(?::\d+)?", request.headers.get("host", "").lower())
    name = (found[1] or found[2]) if found else ""
    try:
        known = ipaddress.ip_address(name).is_loopback or shared
    except ValueError:
        own = socket.gethostname().lower().partition(".")[0]
        known = name == "localhost" or (shared and name in (own, f"{own}.local"))
    if not known:
        raise ForbiddenError("The referee does not answer to this name. Use the link that it printed when it started.")


def _check_origin(request: HTTPConnection) -> None:
    """A link on another site may open the page, and that is all."""
    headers = request.headers
    own = f"{request.scope['scheme']}://{headers['host']}".lower()
    opens_page = is_page(request.scope["path"]) and headers.get("sec-fetch-dest") == "document"
    foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not opens_page
    if foreign or headers.get("origin", own).lower() != own:
        raise ForbiddenError("The referee answers only its own page, and not those of other sites.")
