"""Tournaments on the page: the organiser's screen, the room's, and the guests' way to send a sheet."""
