"""Checking a request's JSON against the types that it should have."""

from typing import Any, get_args

import msgspec

from referee.common.errors import UsageError
from referee.game.wording import listed


def checked(data: object, kind: Any, complaint: str) -> Any:
    """Convert JSON to a type. Raises `UsageError`, whose message begins with the complaint."""
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        raise UsageError(f"{complaint} ({error}).") from None


def kinds_of(union: Any) -> list[str]:
    """List the values of "kind" that tell the members of a union of structs apart."""
    return [member.__struct_config__.tag for member in get_args(union)]


def by_kind(data: dict[str, Any], union: Any, noun: str) -> Any:
    """Convert JSON to the member of a union that its "kind" names. Raises `UsageError`."""
    if data.get("kind") not in (kinds := kinds_of(union)):
        raise UsageError(f'A {noun}\'s "kind" must be {listed(kinds, "or")}.')
    return checked(data, union, f"This {noun} makes no sense")
