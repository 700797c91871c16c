"""What the columns of a roster hold, as their headings tell."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from referee.tournament.seats import SIDES, folded, tidy

_NAME, _SIDE = "(name|player|pupil|student)", "(side|half|pen|colou?r)"
HEADINGS = {
    "photo": r"(photo|file|image|picture|sheet|source|scan)s?(file)?(name)?",
    "name 1": rf"{_NAME}(1|a|one)(name)?|firstplayer",
    "name 2": rf"{_NAME}(2|b|two)(name)?|secondplayer",
    "side 1": rf"{_SIDE}(1|a|one)|{_NAME}(1|a){_SIDE}",
    "side 2": rf"{_SIDE}(2|b|two)|{_NAME}(2|b){_SIDE}",
    "result": r"result|winner",
    "use": r"use|keep",
    "calls": r"calls?",
    **{side: rf"{side}(half|pen|player|name)?" for side in SIDES},
}


@dataclass(frozen=True)
class Columns:
    """A row of headings."""

    meanings: tuple[str | None, ...]  # by column; each key of `HEADINGS` stands once at most
    notices: tuple[str, ...]


def columns_of(cells: Sequence[str]) -> Columns | None:
    """The columns, if this is a row of headings. Of several with one meaning, the template's is used, or the first."""
    words = [re.sub(r"[\W_]", "", folded(cell)) for cell in cells]
    for pattern in (_NAME, _SIDE):  # as in Name, Pen, Name, Pen
        if len(pair := [index for index, word in enumerate(words) if re.fullmatch(pattern, word)]) == 2:
            for index, number in zip(pair, "12", strict=True):
                words[index] += number
    meanings = [next((key for key, form in HEADINGS.items() if re.fullmatch(form, word)), None) for word in words]
    if "photo" not in meanings or len(set(meanings) - {None}) < 2:
        return None
    notices = []
    for key in filter(None, dict.fromkeys(meanings)):
        rivals = [index for index, meaning in enumerate(meanings) if meaning == key]
        used, *others = sorted(rivals, key=lambda index: words[index] != key.replace(" ", ""))
        for index in others:
            meanings[index] = None
            notices.append(f'The roster\'s column "{tidy(cells[index])}" is not used, since "{tidy(cells[used])}" is.')
    return Columns(tuple(meanings), tuple(notices))
