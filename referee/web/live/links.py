"""The tokens of read-only scoreboards, one for each table. They are on disk, so a link outlasts a restart."""

import json
import secrets
import threading
from pathlib import Path

from referee.errors import NewerFormatError
from referee.keeping.disk import write_whole

LINKS_VERSION = 1


class Links:
    """The file is read at each use, since `serve` and `watch` may share it."""

    def __init__(self, data: Path) -> None:
        self._path, self._lock = data / "live" / "scoreboards.json", threading.Lock()

    def owner_of(self, token: str) -> str | None:
        """Whose table a token shows, if anyone's. Raises `NewerFormatError`."""
        offered = token.encode(errors="replace")
        return next((o for o, own in self._tokens().items() if secrets.compare_digest(own.encode(), offered)), None)

    def token_of(self, owner: str, *, renew: bool = False) -> str:
        """A table's token. With `renew` it is a new one, and the old one is dead. Raises `NewerFormatError`."""
        with self._lock:
            tokens = self._tokens()
            if renew or owner not in tokens:
                tokens[owner] = secrets.token_urlsafe(16)
                write_whole(self._path, json.dumps({"version": LINKS_VERSION, "tokens": tokens}).encode())
            return tokens[owner]

    def _tokens(self) -> dict[str, str]:
        try:
            record = json.loads(self._path.read_bytes())
            if record["version"] > LINKS_VERSION:
                raise NewerFormatError("The list of scoreboard links", record["version"], LINKS_VERSION)
            return {owner: token for owner, token in record["tokens"].items() if token and isinstance(token, str)}
        except (OSError, AttributeError, KeyError, TypeError, ValueError):  # new links can be made
            return {}
