"""The data folder: one database, and the photos. `docs/storage.md` describes every format."""
