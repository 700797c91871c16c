"""The type of a photo as callers give it, named without importing numpy."""

import os
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, TypeAlias

if TYPE_CHECKING:
    from PIL.Image import Image as PillowImage

    from referee.common.arrays import Array
else:
    Array = PillowImage = Any

PhotoSource: TypeAlias = str | os.PathLike[str] | bytes | Array | BinaryIO | PillowImage
Channels: TypeAlias = Literal["rgb", "bgr"]  # the order of an array's colours
