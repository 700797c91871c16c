"""The ways in which a photo can give no verdict, or a game cannot be kept."""

from typing import ClassVar, Literal, Self, TypeAlias

# What people can do about a message. The command words each for its flags, and the page for its controls.
Remedy: TypeAlias = Literal[
    "add-shot",
    "closer",
    "count",
    "corners",
    "extra-shot",
    "fold",
    "join",
    "keep",
    "pages",
    "point",
    "replace",
    "score",
    "sheet",
    "spot",
]


class RefereeError(Exception):
    """Base of every error that the referee raises on purpose. The message names the cause and what to try."""

    code: ClassVar[str]
    remedies: tuple[Remedy, ...] = ()

    def with_remedy(self, *remedies: Remedy) -> Self:
        """This error, with the codes of what would mend it."""
        self.remedies = remedies
        return self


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


class BackOfSheetError(RefereeError):
    """A page of a scan is blank, or is the back of another."""

    code = "back-of-sheet"


class OtherSheetError(RefereeError):
    """A further photo does not show the sheet of its game."""

    code = "other-sheet"


class StaleError(RefereeError):
    """What a change was made to has changed since its sender saw it."""

    code = "stale"

    def __init__(self, subject: str) -> None:
        super().__init__(
            f"{subject} was changed in another window or by someone else, so your change was not made. "
            "Look at it as it now stands, and make the change again if you still want it."
        )


class StorageError(RefereeError):
    """The data folder cannot be read or written."""

    code = "storage"

    @classmethod
    def of(cls, error: OSError) -> Self:
        """Word a failure of the operating system's as one of the data folder."""
        return cls(f"The data folder cannot be used ({error.strerror}). Check it, and its disk's free space.")


class LockedError(StorageError):
    """The database is sound, and someone else has held it for too long."""

    code = "busy"


class DamagedRecordError(StorageError):
    """One record cannot be read, though the disk can."""


class NewerFormatError(RefereeError):
    """Something was saved by a later release, in a format that this one does not know."""

    code = "newer-format"

    def __init__(self, subject: str, found: int, known: int) -> None:
        super().__init__(
            f"{subject} was saved by a newer Paper Referee (format {found}; this one reads up to {known}). "
            "Nothing was changed. Upgrade Paper Referee to open it."
        )
