"""Photos as people have them."""

from referee.photo.load import load_photo
from referee.photo.photo import Photo

__all__ = ["Photo", "load_photo"]
