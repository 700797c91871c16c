"""Files that survive a kill or a power cut."""

import os
from contextlib import suppress
from pathlib import Path


def data_folder() -> Path:
    """Where this user's games and profiles are kept."""
    import platformdirs

    return platformdirs.user_data_path("paper-referee", appauthor=False)


def write_whole(path: Path, content: bytes) -> None:
    """Write or replace a file of our own. On return it is on the disk; after a kill it is the old one or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    for folder in (path.parent, path.parent.parent):
        with suppress(OSError):  # Windows cannot open a folder, and does not need to
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
