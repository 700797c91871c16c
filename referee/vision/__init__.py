"""From a photo to a reading, one stage a module."""

from referee.vision.pipeline import read

__all__ = ["read"]
