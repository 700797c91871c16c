"""Play on screen, and the coach."""
