"""Names for the arrays that pass between modules."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

# OpenCV's stubs return a wide union of element types, so these name the meaning and leave the type open.
Points: TypeAlias = NDArray[Any]  # (..., 2) floats, each (x, y)
Image: TypeAlias = NDArray[Any]  # (rows, columns) or (rows, columns, 3) in blue, green, red
Array: TypeAlias = NDArray[Any]
