"""Boards and booklets to print."""
