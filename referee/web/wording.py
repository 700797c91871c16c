"""The referee's advice for people who have a page in front of them, and no command line."""

import re

from referee.report.words import without_options

_SUBSTITUTES = (
    (r"give its dot with --add-shot X,Y", "use “Add a lost shot”"),
    (r"say so with --extra-shot", "say so under “Rules and names”"),
    (r"give (them|the \w+) with --(corners|fold)", r"place \1 yourself"),
    (r"point at it with --spot", "tap it"),
    (r"drop it too", "drop it first"),
    (r"; give the dot of", "; tap the dot of"),
    (r"Give them in its \d+ by \d+ pixels", "Drag each handle to a corner of the sheet"),
    (r"the (one|fold) in the picture", r"the \1 shown here"),
    (r"Give (its middle as x and y in the photo's pixels|the middle of the mark in pixels)", "Tap its middle"),
)


def for_page(message: str) -> str:
    """A warning or an error with the page's controls named in place of the command's options."""
    for pattern, words in _SUBSTITUTES:
        message = re.sub(pattern, words, message)
    return without_options(message)
