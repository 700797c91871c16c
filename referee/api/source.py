"""The type of a photo as callers give it, named without importing numpy."""

import os
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from referee.arrays import Array
else:
    Array = Any

Source: TypeAlias = str | os.PathLike[str] | bytes | Array
