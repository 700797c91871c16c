"""From a photo to a reading, one stage a module."""

from referee.vision.pipeline import read
from referee.vision.spot import read_spot

__all__ = ["read", "read_spot"]
