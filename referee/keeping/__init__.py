"""Keeping things on disk: a reading as JSON, and files written whole or not at all."""
