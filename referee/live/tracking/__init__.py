"""Where the sheet is in each frame, and when it lies still and open."""
