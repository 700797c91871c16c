"""Why a photo gave no verdict, as data that can wait, travel between processes and be printed."""

import os
from dataclasses import dataclass
from typing import Any, Self

from referee.common.errors import RefereeError, Remedy
from referee.report.verdict import SCHEMA


def cause_of(error: Exception) -> str:
    """A fault of the referee's own, on one line. Under `REFEREE_DEBUG` it is raised again."""
    if os.environ.get("REFEREE_DEBUG"):
        raise error
    return " ".join(f"{type(error).__name__}: {error}".split())


@dataclass(frozen=True)
class Failure:
    """The code and the message of an error."""

    code: str
    message: str
    remedies: tuple[Remedy, ...] = ()

    @classmethod
    def of(cls, error: Exception) -> Self:
        """The failure for any error."""
        if isinstance(error, RefereeError):
            return cls(error.code, str(error), error.remedies)
        return cls.internal(cause_of(error))

    @classmethod
    def internal(cls, cause: str) -> Self:
        """A fault of the referee's own."""
        advice = "Try another photo, and please report this one."
        return cls("internal", f"The referee itself failed on this photo ({cause}). {advice}")

    def to_dict(self, source: str | None) -> dict[str, Any]:
        """The object that stands in place of a verdict."""
        remedies = {"remedies": list(self.remedies)} if self.remedies else {}
        return {"schema": SCHEMA, "source": source, "error": {"code": self.code, "message": self.message, **remedies}}
