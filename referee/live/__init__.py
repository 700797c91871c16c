"""Refereeing from a camera: frames, the wait for a still sheet, the running game and its events."""
