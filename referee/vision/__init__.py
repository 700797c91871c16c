"""From a photo to a reading, one stage a module."""
