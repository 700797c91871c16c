"""Checking the settings that a request gives."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from referee.common.errors import UsageError
from referee.common.printable import printable
from referee.game.board import PLAYERS
from referee.game.wording import listed
from referee.service.options import make_hints, make_terms
from referee.storage.records import Settings

LONGEST_NAME = 60  # characters; a longer one would not fit a headline at any size
MOST_NAMES = 16  # a name for each colour of pen, and for each half
HOUSE_RULES = ("extra_shot", "touch")
QUERY_KEYS = ("rules", "usual_rules", "unseen", "extra_shot", "touch", "paper", "source", "key")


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
    now = settings_dict(settings)
    if unknown := sorted(set(changes) - set(now)):
        raise UsageError(f"There is no setting {unknown[0]!r}. The settings are {listed(list(now))}.")
    now |= changes
    names = now["names"]
    for key in HOUSE_RULES:
        if not isinstance(now[key], bool):
            raise UsageError(f'"{key}" must be true or false.')
    if not isinstance(names, dict) or len(names) > MOST_NAMES or not all(isinstance(n, str) for n in names.values()):
        raise UsageError('"names" must give each player a name, as in {"A": "Ana", "red": "Ben"}.')
    if any(len(text) > LONGEST_NAME for pair in names.items() for text in pair):
        raise UsageError(f"A name may have up to {LONGEST_NAME} characters.")
    names = {printable(key): printable(name) for key, name in names.items()}
    terms = make_terms(now["rules"], names, now["unseen"], now["extra_shot"], {}, (), touch=now["touch"])
    agreement = terms.agreement
    if "rules" not in changes:  # so that rules which nobody chose stay so
        agreement = replace(settings.agreement, unseen=agreement.unseen, **{key: now[key] for key in HOUSE_RULES})
    return Settings.of(agreement, terms.names, settings.paper_mm)


def from_query(query: Mapping[str, str]) -> Settings:
    """The settings of a new game, from `rules`, `unseen`, `extra_shot`, `touch`, `paper` and each `name.<player>`.

    `usual_rules` are for a sheet with no board's code, when `rules` is not given.
    """
    if unknown := [key for key in query if key not in QUERY_KEYS and not key.startswith("name.")]:
        raise UsageError(f"There is no setting {unknown[0]!r}. A query takes {listed([*QUERY_KEYS, 'name.PLAYER'])}.")
    changes: dict[str, Any] = {key: query[key] for key in ("rules", "unseen") if key in query}
    changes |= {key: {"true": True, "false": False}.get(query.get(key, "false")) for key in HOUSE_RULES}
    changes["names"] = {key.removeprefix("name."): name for key, name in query.items() if key.startswith("name.")}
    usual = make_terms(query.get("usual_rules"), {}, "mirror", False, {}, ()).agreement.rules
    return changed(Settings(usual.name, paper_mm=make_hints(query.get("paper"), None, None).paper_mm), changes)
