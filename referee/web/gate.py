"""What every request passes through: the check of who asks, and the headers that every answer carries."""

import ipaddress
from contextlib import suppress

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from referee.common.errors import NewerFormatError
from referee.web.access import COOKIE_S, Passes, Sharing, admit, is_page
from referee.web.documents import error_dict
from referee.web.errors import HTTP_STATUS, ForbiddenError
from referee.web.limits import ASKER, Asker

HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}
PUBLIC_HEADERS = {"strict-transport-security": "max-age=31536000", "cross-origin-opener-policy": "same-origin"}
# It needs no other file, since none would be served.
REFUSAL = (
    '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">'
    '<meta name="color-scheme" content="light dark"><title>Paper Referee</title>'
    "<main><h1>Paper Referee</h1><p>{}</p></main></html>"
)


class Gate:
    """Turns away those who may not enter, and puts the others in the request's state as `visitor`."""

    def __init__(self, app: ASGIApp, sharing: Sharing | None, passes: Passes) -> None:
        self._app, self._sharing, self._passes = app, sharing, passes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request, answer = HTTPConnection(scope), self._app
        cookies: tuple[tuple[str, str], ...] = ()
        try:
            request.state.visitor = visitor = admit(request, self._sharing, self._passes)
            ASKER.set(Asker(visitor.owner, _network(request)))
            cookies = visitor.cookies
            if scope["path"] == "/" and "key" in request.query_params:  # keep the key out of the address bar
                answer = RedirectResponse("/", 303)
        except (ForbiddenError, NewerFormatError) as error:
            status = HTTP_STATUS[error.code]
            answer = JSONResponse(error_dict(error.code, str(error)), status)
            if is_page(scope["path"]):
                answer = HTMLResponse(REFUSAL.format(error), status)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                headers.setdefault("cache-control", "no-store" if scope["path"].startswith("/api/") else "no-cache")
                if is_public := bool(self._sharing and self._sharing.is_public):
                    headers.update(PUBLIC_HEADERS)
                for name, value in cookies:
                    attributes = f"Max-Age={COOKIE_S}; Path=/; HttpOnly; SameSite=Lax" + "; Secure" * is_public
                    headers.append("set-cookie", f"{name}={value}; {attributes}")
            await send(message)

        await answer(scope, receive, send_with_headers)


def _network(request: HTTPConnection) -> str:
    """The asker's address. Under IPv6 one household has a whole /64."""
    host = request.client.host if request.client else ""
    with suppress(ValueError):
        address = ipaddress.IPv6Address(host)
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return host
