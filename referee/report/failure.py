"""Why a photo gave no verdict, as data that can wait, travel between processes and be printed."""

import os
from dataclasses import dataclass
from typing import Any, Self

from referee.errors import RefereeError
from referee.verdict import SCHEMA


@dataclass(frozen=True)
class Failure:
    """The code and the message of an error."""

    code: str
    message: str

    @classmethod
    def of(cls, error: Exception) -> Self:
        """The failure for any error. A fault of the referee's own is raised again under `REFEREE_DEBUG`."""
        if isinstance(error, RefereeError):
            return cls(error.code, str(error))
        if os.environ.get("REFEREE_DEBUG"):
            raise error
        return cls.internal(" ".join(f"{type(error).__name__}: {error}".split()))

    @classmethod
    def internal(cls, cause: str) -> Self:
        """A fault of the referee's own."""
        advice = "Try another photo, and please report this one."
        return cls("internal", f"The referee itself failed on this photo ({cause}). {advice}")

    def to_dict(self, source: str) -> dict[str, Any]:
        """The object that stands in place of a verdict."""
        return {"schema": SCHEMA, "source": source, "error": {"code": self.code, "message": self.message}}
