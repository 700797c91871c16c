"""Each remedy, worded for the page's controls. It asks about doubtful ink itself, so that needs no words."""

from referee.game.board import Doubt
from referee.report.advice import Wording, advised
from referee.report.failure import Failure

CONTROLS: Wording = {
    "add-shot": "If a shot was not found, use “Add a lost shot”.",
    "corners": "Or place the corners yourself.",
    "count": "Add a lost shape, drop a false one, or join two parts.",
    "extra-shot": "If a hit earned another shot, say so under “Rules and names”.",
    "fold": "Or place the fold yourself. To ask about one mark in a close-up, tap it.",
    "pages": "For the rest, use “Score a pile”.",
    "point": "Tap its middle.",
    "replace": "If that was misread, drop it first.",
}


def for_page(said: Doubt | Failure) -> str:
    """A warning or an error, with what to do about it here."""
    return advised(said, CONTROLS)
