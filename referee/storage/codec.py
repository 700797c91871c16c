"""Records as JSON and back, checked against their types by msgspec."""

import json
from typing import Any, TypeVar

import msgspec
import numpy as np

from referee.common.errors import DamagedRecordError, NewerFormatError

Record = TypeVar("Record")

# Raise it with any change that an earlier release would misread, and bring the old records up to it in `migration`.
RECORD_VERSION = 3


def as_json(record: object) -> Any:
    """Turn a record into dicts, lists and numbers, with every digit, so that a reopened game is ruled as it was."""
    return msgspec.to_builtins(record, enc_hook=lambda array: array.tolist())


def from_json(data: object, kind: type[Record]) -> Record:
    """Turn dicts, lists and numbers into a record. Raises `ValueError`."""
    return msgspec.convert(data, kind, strict=False, dec_hook=lambda _, numbers: np.array(numbers, float))


def pack(record: object) -> str:
    """Write a record as text, with its version."""
    return json.dumps({"version": RECORD_VERSION, **as_json(record)}, separators=(",", ":"))


def unpack(text: str | bytes, kind: type[Record], subject: str) -> Record:
    """Read a record from text. Raises `NewerFormatError` or `StorageError`, whose messages begin with the subject."""
    try:
        data = json.loads(text)
        if data["version"] > RECORD_VERSION:
            raise NewerFormatError(subject, data["version"], RECORD_VERSION)
        return from_json(data, kind)
    except (KeyError, TypeError, ValueError) as error:
        raise DamagedRecordError(
            f"{subject} has a damaged record, so it cannot be opened. Start the referee again to have it repaired."
        ) from error
