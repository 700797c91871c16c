"""Scoring a pile of finished games: the core that the command and the page share."""
