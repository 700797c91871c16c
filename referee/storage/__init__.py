"""The data folder: one database, and the photos. `docs/developers/storage.md` describes every format."""
