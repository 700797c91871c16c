"""A game as people hold it, and every change to it: by flag, by tap, on the live screen or from a roster."""
