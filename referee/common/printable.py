"""Keeping people's text as text."""

import re

# Control codes, line breaks, the codes that reverse what follows, and the stand-ins for bytes that were not text.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with each character that would act on a terminal, or cannot be encoded, spelt out as an escape."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)
