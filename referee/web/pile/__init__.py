"""Scoring a pile on the page."""
