"""Keeping the complaints of C codecs off standard error.

libjpeg, libpng and libtiff write straight to the descriptor, and neither OpenCV nor Pillow lets a caller stop them.
So the descriptor points at a temporary file while any thread decodes, and all else written there is passed on.
"""

import os
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_COMPLAINT = re.compile(
    rb"Corrupt JPEG|Premature end of JPEG|Invalid SOS|Inconsistent progression|Warning: unknown JFIF|Unknown Adobe"
    rb"|libpng |\[ ?(WARN|ERROR):\d|TIFF\w+:|\w+(Decode|Lib):|Fax\w+:|tempfile\.tif:|\s*$"
)


class _Diversion:
    """Standard error, led into a file for as long as anyone uses this."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._listeners: dict[int, list[bytes]] = {}
        self._real = self._file = -1

    def join(self, complaints: list[bytes]) -> None:
        with self._lock:
            if not self._listeners:
                with suppress(OSError):  # with no standard error, or nowhere to write, decoding goes on undiverted
                    self._start()
            self._listeners[id(complaints)] = complaints

    def leave(self, complaints: list[bytes]) -> None:
        with self._lock:
            if self._file >= 0:
                self._stop()
            del self._listeners[id(complaints)]
            if self._listeners:
                with suppress(OSError):
                    self._start()

    def _start(self) -> None:
        real = os.dup(2)
        try:
            self._file = _scratch_file()
        except OSError:
            os.close(real)
            raise
        self._real = real
        os.dup2(self._file, 2)

    def _stop(self) -> None:
        os.dup2(self._real, 2)
        os.close(self._real)
        with os.fdopen(self._file, "rb") as file:
            self._real = self._file = -1
            file.seek(0)
            lines = file.readlines()
        for complaints in self._listeners.values():
            complaints.extend(filter(_COMPLAINT.match, lines))
        if others := b"".join(line for line in lines if not _COMPLAINT.match(line)):
            with suppress(OSError):
                os.write(2, others)


def _scratch_file() -> int:
    if hasattr(os, "memfd_create"):
        return os.memfd_create("codec-complaints")
    import tempfile

    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())


_DIVERSION = _Diversion()


@contextmanager
def quiet_codecs() -> Iterator[list[bytes]]:
    """Hold back what codecs print. Afterwards the list holds those lines, from every thread that was decoding."""
    complaints: list[bytes] = []
    _DIVERSION.join(complaints)
    try:
        yield complaints
    finally:
        _DIVERSION.leave(complaints)


def quiet_pillow() -> None:
    """Drop Pillow's warnings, which are of damaged metadata and of sizes that `check_size` refuses."""
    warnings.filterwarnings("ignore", module=r"PIL\.")
