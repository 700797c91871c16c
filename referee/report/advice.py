"""A message followed by its remedies, in the words of the command or of the page."""

from collections.abc import Mapping
from typing import TypeAlias

from referee.common.errors import Remedy
from referee.game.board import Doubt
from referee.report.failure import Failure

# In a sentence, `{piece}` is the last id that the message is about, and `{pieces}` is all of them.
Wording: TypeAlias = Mapping[Remedy, str]


def advised(said: Doubt | Failure, wording: Wording) -> str:
    """A remedy that has no words is left out."""
    ids = said.ids if isinstance(said, Doubt) else ()
    advice = (wording[remedy] for remedy in said.remedies if remedy in wording)
    return " ".join([said.message, *(text.format(piece="".join(ids[-1:]), pieces=",".join(ids)) for text in advice)])
