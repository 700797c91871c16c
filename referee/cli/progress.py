"""How far a long run has got, on standard error."""

import sys
import time
from contextlib import suppress

BAR = 24  # characters
LINES = 10  # for a whole run, where standard error is a log and not a terminal


class Progress:
    """One line that is written over on a terminal, and a few lines elsewhere."""

    def __init__(self, total: int) -> None:
        self._total, self._done, self._start_s = total, 0, time.monotonic()
        self._live = sys.stderr is not None and sys.stderr.isatty()
        self._show()

    def advance(self) -> None:
        """Count one more as done."""
        self._done += 1
        if self._live or self._done * LINES // self._total > (self._done - 1) * LINES // self._total:
            self._show()

    def close(self) -> None:
        """Clear the line for what follows."""
        if self._live:
            _write(f"\r{'':79}\r")

    def _show(self) -> None:
        line = f"Judged {self._done} of {self._total}"
        if not self._live:
            _write(f"{line}\n")
            return
        if 2 < self._done < self._total:
            left_s = (time.monotonic() - self._start_s) / self._done * (self._total - self._done)
            line += f", about {left_s / 60:.0f} min left" if left_s > 90 else f", about {left_s:.0f} s left"
        _write(f"\r[{'#' * (BAR * self._done // self._total):{BAR}}] {line:52}")


def _write(text: str) -> None:
    if sys.stderr is not None:
        with suppress(OSError):
            print(text, end="", file=sys.stderr, flush=True)
