"""Who may use the server: pages of its own origin; if it is shared, those who hold a key; if public, anyone."""

import hashlib
import ipaddress
import re
import secrets
import socket
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from referee.storage.links import new_secret
from referee.storage.records import HOST
from referee.web.bodies import SHARE_PATH
from referee.web.errors import ForbiddenError

GUEST_COOKIE = "referee-guest"
COOKIE_S = 400 * 86400  # the longest that browsers allow; the guest's cookie is all that ties them to their games
NO_KEY = "This referee is private. Scan its QR code, or ask for its link. It may have been replaced."
NO_PASS = "This link is mistyped, or has been withdrawn or replaced. Ask whoever sent it for a new one."
PASS_COOKIE = "referee-pass"
PASS_PATH = re.compile(r"(?:/api/page)?/(room|scoreboard|shared)/([^/]*)")
PAGE_FILES = ("/static/", "/fonts/", "/manifest.webmanifest", "/worker.js")
ABOUT_PATH = "/api/about"  # a shared verdict is drawn by the same code as the page, which asks for this
HEALTH_PATH = "/healthz"
NOBODY = ""  # who owns nothing
# From a read-only link's kind and token to the owner whose place its holder takes, on its own paths alone.
Passes: TypeAlias = Callable[[str, str], str | None]


@dataclass
class Sharing:
    """How others reach a server. One that is public has no key for guests."""

    address: str  # as guests reach it: "http://192.168.1.20:8642"
    secure_port: int | None  # where the same is served over HTTPS
    guest_key: str | None
    host_key: str = field(default_factory=new_secret)
    contact: str = ""  # how to reach whoever runs it

    @property
    def is_public(self) -> bool:
        """Whether anyone may come."""
        return self.guest_key is None

    @property
    def link(self) -> str:
        """What the QR code holds."""
        return f"{self.address}/" + f"?key={self.guest_key}" * (not self.is_public)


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


def admit(request: HTTPConnection, sharing: Sharing | None, passes: Passes) -> Visitor:
    """The visitor behind a request. Raises `ForbiddenError`, or what `passes` does.

    A read-only link opens its own paths, and by a cookie the files that every page is made of.
    """
    path, public = request.scope["path"], sharing.address if sharing and sharing.is_public else None
    if public and path == HEALTH_PATH:
        return Visitor(NOBODY)
    _check_host(request, public, shared=sharing is not None)
    _check_origin(request, public)
    prefix = "__Host-" if public else ""  # no other site, not even a sibling, can then set the cookie
    if found := PASS_PATH.match(path):
        if (owner := passes(found[1], found[2])) is None:
            raise ForbiddenError(NO_PASS)
        return Visitor(owner, ((PASS_COOKIE, f"{found[1]}.{found[2]}"),) if is_page(path) and not public else ())
    if sharing is None:
        return Visitor(HOST)
    key_cookie = f"{prefix}referee-key-{urlsplit(sharing.address).port}"  # cookies take no notice of ports
    kept = request.cookies.get(key_cookie, "")
    offered = (request.query_params.get("key", "").encode(), kept.encode(errors="replace"))
    for key in filter(None, (sharing.host_key, sharing.guest_key)):
        if any(secrets.compare_digest(key.encode(), each) for each in offered):
            cookies = () if kept == key else ((key_cookie, key),)
            return Visitor(HOST, cookies) if key == sharing.host_key else _guest(request, GUEST_COOKIE, cookies)
    kind, _, token = request.cookies.get(PASS_COOKIE, "").partition(".")
    is_page_file = path.startswith(PAGE_FILES) or (path == ABOUT_PATH and (public or kind == "shared"))
    if is_page_file and (public or passes(kind, token) is not None):
        return Visitor(NOBODY)
    if public:
        return _guest(request, prefix + GUEST_COOKIE, ())
    raise ForbiddenError(NO_KEY)


def is_page(path: str) -> bool:
    """Whether people open this path themselves."""
    return path == "/" or bool(PASS_PATH.fullmatch(path) and not path.startswith("/api/"))


def _guest(request: HTTPConnection, cookie: str, cookies: tuple[tuple[str, str], ...]) -> Visitor:
    token = request.cookies.get(cookie, "")
    if not re.fullmatch(r"[\w-]{22}", token, re.ASCII):
        token = new_secret()
        cookies = (*cookies, (cookie, token))
    return Visitor(hashlib.sha256(token.encode()).hexdigest(), cookies)


def _check_host(request: HTTPConnection, public: str | None, *, shared: bool) -> None:
    """Another site can point a name of its own at this machine, but cannot pass as an address or as its name."""
    found = re.fullmatch(r"(?:\[([0-9a-f:]+)\]|([\w.-]+))(?::\d+)?", request.headers.get("host", "").lower())
    name = (found[1] or found[2]) if found else ""
    try:
        known = ipaddress.ip_address(name).is_loopback or shared
    except ValueError:
        own = socket.gethostname().lower().partition(".")[0]
        known = name == "localhost" or (shared and name in (own, f"{own}.local", urlsplit(public or "").hostname))
    if not known:
        raise ForbiddenError("The referee does not answer to this name. Use the link that it printed when it started.")


def _check_origin(request: HTTPConnection, public: str | None) -> None:
    """A link on another site may open the page, and that is all."""
    headers = request.headers
    own = f"{request.scope['scheme']}://{headers['host']}".lower()
    opens_page = is_page(request.scope["path"]) and headers.get("sec-fetch-dest") == "document"
    foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not opens_page
    # A phone's share menu is no site, and the browser says so in a header that no page can set.
    is_shared = request.scope["path"] == SHARE_PATH and headers.get("sec-fetch-site") == "none"
    if foreign or not (is_shared or headers.get("origin", own).lower() in (own, public)):
        raise ForbiddenError("The referee answers only its own page, and not those of other sites.")
