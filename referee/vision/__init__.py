"""From a photo to a reading, one stage a module."""

from referee.vision.reader import read
from referee.vision.spot import read_spot

__all__ = ["read", "read_spot"]
