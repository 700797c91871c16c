"""Checking the settings that a request gives."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, TypeAlias

import msgspec

from referee.common.errors import UsageError
from referee.common.printable import printable
from referee.game.board import PLAYERS
from referee.game.wording import listed
from referee.service.arguments import make_hints, make_options
from referee.service.requests import checked
from referee.storage.records import Settings

LONGEST_NAME = 60  # characters; a longer one would not fit a headline at any size
MOST_NAMES = 16  # a name for each colour of pen, and for each half
HOUSE_RULES = ("extra_shot", "touch")
QUERY_KEYS = ("rules", "usual_rules", "unseen", "extra_shot", "touch", "paper", "source", "key")


Name: TypeAlias = Annotated[str, msgspec.Meta(max_length=LONGEST_NAME)]


class _Asked(msgspec.Struct, forbid_unknown_fields=True):
    rules: str | None  # None leaves them to a board's code, or to the sheet
    unseen: str
    extra_shot: bool
    touch: bool
    names: Annotated[dict[Name, Name], msgspec.Meta(max_length=MOST_NAMES)]


def settings_dict(settings: Settings) -> dict[str, Any]:
    """The settings that can be changed, as the API shows and takes them."""
    agreement = settings.agreement
    return {
        "rules": agreement.rules.name,
        "unseen": agreement.unseen,
        "extra_shot": agreement.extra_shot,
        "touch": agreement.touch,
        "names": {key.upper() if key.upper() in PLAYERS else key: name for key, name in settings.names.items()},
    }


def changed(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """The settings with some replaced. Raises `UsageError`."""
    asked = checked(settings_dict(settings) | dict(changes), _Asked, "A setting makes no sense")
    names = {printable(key): printable(name) for key, name in asked.names.items()}
    options = make_options(asked.rules, names, asked.unseen, asked.extra_shot, asked.touch)
    # Rules that nobody chose stay so until someone does.
    rules_from = options.agreement.rules_from if "rules" in changes else settings.rules_from
    return Settings.of(replace(options.agreement, rules_from=rules_from), options.names, settings.paper_mm)


def from_query(query: Mapping[str, str]) -> Settings:
    """The settings of a new game, from `rules`, `unseen`, `extra_shot`, `touch`, `paper` and each `name.<player>`.

    With no `rules`, those of a board's code are used, or else `usual_rules`, or else those that the sheet shows.
    """
    if unknown := [key for key in query if key not in QUERY_KEYS and not key.startswith("name.")]:
        raise UsageError(f"There is no setting {unknown[0]!r}. A query takes {listed([*QUERY_KEYS, 'name.PLAYER'])}.")
    changes: dict[str, Any] = {key: query[key] for key in ("rules", "unseen") if key in query}
    changes |= {key: {"true": True, "false": False}.get(query.get(key, "false")) for key in HOUSE_RULES}
    changes["names"] = {key.removeprefix("name."): name for key, name in query.items() if key.startswith("name.")}
    usual = make_options(query.get("usual_rules"), unseen="ask").agreement
    usual = replace(usual, rules_from="default") if "usual_rules" in query else usual
    return changed(Settings.of(usual, {}, make_hints(query.get("paper")).paper_mm), changes)
