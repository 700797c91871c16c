"""The ways in which a photo can give no verdict."""

from typing import ClassVar


class RefereeError(Exception):
    """Base of every error that the referee raises on purpose. The message names the cause and what to try."""

    code: ClassVar[str]


class UsageError(RefereeError, ValueError):
    """An option or a correction makes no sense, or does not fit the photo."""

    code = "usage"


class NotFoundError(RefereeError):
    """There is no such file."""

    code = "not-found"


class UnreadableError(RefereeError):
    """The file is empty, cut short or not a picture."""

    code = "unreadable"


class TooLargeError(RefereeError):
    """The picture is larger than the referee reads."""

    code = "too-large"


class NoGameError(RefereeError):
    """The picture was read, and shows no game."""

    code = "no-game"
