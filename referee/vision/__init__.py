"""From a photo to a reading, one stage a module."""

from referee.vision.reader import read
from referee.vision.spot import find_marks, read_spot

__all__ = ["find_marks", "read", "read_spot"]
