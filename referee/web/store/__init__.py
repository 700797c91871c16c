"""The data folder: a database of games, and their photos. `docs/storage.md` describes every format."""
