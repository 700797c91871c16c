"""Taking in a request's body, within limits."""

import asyncio
import logging
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
from python_multipart.multipart import File, create_form_parser
from starlette.requests import ClientDisconnect, Request

from referee.common.errors import TooLargeError, UnreadableError, UsageError
from referee.common.printable import printable

MOST_PHOTO_BYTES = 80_000_000  # a 200 MP phone's JPEG is about 60 MB
MOST_JSON_BYTES = 100_000  # a correction takes a few hundred, and a list of ids or names far less than this
LONGEST_SOURCE = 255  # as long as a file's name can be
SHARE_PATH = "/share"  # where a phone's share menu posts a form, if the service worker is not running
STALLED_S = 45  # with no byte for this long, the phone has left the network
TOO_LARGE = (
    f"This file is larger than the {MOST_PHOTO_BYTES // 10**6} MB that the referee takes. "
    "Send a photo, not a video, and as a JPEG: 12 megapixels are plenty."
)
MOST_SHARED = 10
IN_MEMORY = {"MAX_MEMORY_FILE_SIZE": MOST_PHOTO_BYTES}
BROKEN_OFF = "The upload broke off before its end. Check the connection, and send it again."

logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # its warnings quote what a visitor sent


def source_of(request: Request) -> str | None:
    """Give the name of the file in a request's body, if its query has one."""
    return printable(request.query_params.get("source", "")[:LONGEST_SOURCE]) or None


@asynccontextmanager
async def spooled(
    request: Request, folder: Path, most_bytes: int, too_large: str
) -> AsyncIterator[Callable[[], bytes]]:
    """Receive a photo, and give a function that returns its bytes.

    It waits on the disk, in a file with no name, so that a queue takes no memory and a kill leaves no location behind.
    """
    if request.headers.get("content-type", "").startswith("multipart/") and request.scope["path"] != SHARE_PATH:
        raise UsageError("Send the photo's bytes as the whole body, not as a form.")
    with tempfile.TemporaryFile(dir=folder) as file:
        async for chunk in _chunks(request, most_bytes, too_large):
            await asyncio.to_thread(file.write, chunk)

        def content() -> bytes:
            file.seek(0)
            return file.read()

        yield content


def files_in_form(content: bytes, content_type: str) -> list[tuple[str, bytes]]:
    """Give the name and the bytes of each file in a form. Raises `UsageError` if there is none."""
    files: list[tuple[str, bytes]] = []

    def take(file: File) -> None:
        file.file_object.seek(0)
        files.append((printable((file.file_name or b"").decode(errors="replace")), file.file_object.read()))

    with suppress(ValueError):
        parser = create_form_parser({"Content-Type": content_type.encode()}, None, take, config=IN_MEMORY)
        parser.write(content)
        parser.finalize()
    if not 0 < len(files) <= MOST_SHARED:
        raise UsageError(f"Share from 1 to {MOST_SHARED} photos at a time.")
    return files


async def json_object(request: Request) -> dict[str, Any]:
    """The body as a JSON object. Raises `UsageError`."""
    content = b"".join([chunk async for chunk in _chunks(request, MOST_JSON_BYTES, "The request is too long.")])
    try:
        return msgspec.json.decode(content, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise UsageError("The body must be a JSON object, in which all text is well-formed Unicode.") from None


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
