"""Photos as people have them."""

from referee.photo.photo import Photo

__all__ = ["Photo"]
