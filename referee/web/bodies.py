"""Taking in a request's body, within limits."""

import asyncio
import json
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from starlette.requests import ClientDisconnect, Request

from referee.common.errors import TooLargeError, UnreadableError, UsageError

MOST_PHOTO_BYTES = 80_000_000  # a 200 MP phone's JPEG is about 60 MB
MOST_JSON_BYTES = 100_000  # a correction takes a few hundred, and a list of ids or names far less than this
STALLED_S = 45  # with no byte for this long, the phone has left the network
TOO_LARGE = (
    f"This file is larger than the {MOST_PHOTO_BYTES // 10**6} MB that the referee takes. "
    "Send a photo, not a video, and as a JPEG: 12 megapixels are plenty."
)
BROKEN_OFF = "The upload broke off before its end. Check the connection, and send it again."


@asynccontextmanager
async def spooled(request: Request, folder: Path) -> AsyncIterator[Callable[[], bytes]]:
    """Receive a photo, and give a function that returns its bytes.

    It waits on the disk, in a file with no name, so that a queue takes no memory and a kill leaves no location behind.
    """
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise UsageError("Send the photo's bytes as the whole body, not as a form.")
    with tempfile.TemporaryFile(dir=folder) as file:
        async for chunk in _chunks(request, MOST_PHOTO_BYTES, TOO_LARGE):
            await asyncio.to_thread(file.write, chunk)

        def content() -> bytes:
            file.seek(0)
            return file.read()

        yield content


async def json_object(request: Request) -> dict[str, Any]:
    """The body as a JSON object. Raises `UsageError`."""
    content = b"".join([chunk async for chunk in _chunks(request, MOST_JSON_BYTES, "The request is too long.")])
    try:
        found = json.loads(content)
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise UsageError("The body must be a JSON object.")
    return found


async def _chunks(request: Request, most_bytes: int, too_large: str) -> AsyncIterator[bytes]:
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise TooLargeError(too_large)
    stream, received = request.stream(), 0
    while True:
        try:
            chunk = await asyncio.wait_for(anext(stream, b""), STALLED_S)
        except (ClientDisconnect, TimeoutError):
            raise UnreadableError(BROKEN_OFF) from None
        if not chunk:
            return
        if (received := received + len(chunk)) > most_bytes:
            raise TooLargeError(too_large)
        yield chunk
