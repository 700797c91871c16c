"""Profiles on disk: small JSON files, under a name in the user's data folder or at a path."""

import json
import os
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

import msgspec

from referee.common.errors import NotFoundError, RefereeError, UnreadableError, UsageError
from referee.common.files import data_folder, save_over
from referee.photo.load import open_file
from referee.profile.profile import Profile

FORMAT, VERSION = "paper-referee-profile", 1
MOST_BYTES = 100_000  # a profile has under a thousand
NAME = re.compile(r"\w[\w .-]{0,49}")


def profiles_folder() -> Path:
    """Where named profiles are kept."""
    return data_folder() / "profiles"


def locate(path_or_name: str | os.PathLike[str]) -> Path:
    """A profile's file. Text is a name, in any case, unless it ends in .json or has a folder. Raises `UsageError`."""
    text = os.fspath(path_or_name)
    if not isinstance(path_or_name, str) or text.lower().endswith(".json") or "/" in text or os.sep in text:
        return Path(text)
    if not NAME.fullmatch(text.strip()):
        raise UsageError(f"A profile is a .json file, or a name of up to 50 letters, digits and dashes, not {text!r}.")
    return profiles_folder() / f"{text.strip().casefold()}.json"


def profile_dict(profile: Profile) -> dict[str, Any]:
    """A profile as it is stored."""
    return {"format": FORMAT, "version": VERSION, **asdict(profile)}


def require_free(path_or_name: str | os.PathLike[str]) -> Path:
    """Where a profile would be saved. Raises `UsageError` if it would replace anything but a profile."""
    path = locate(path_or_name)
    if os.path.lexists(path) and path.parent != profiles_folder():
        try:
            load_profile(path)
        except RefereeError:
            raise UsageError(f"{path} is there already and is not a profile. Save under another name.") from None
    return path


def save_profile(profile: Profile, path_or_name: str | os.PathLike[str]) -> Path:
    """Save a profile, whole or not at all, in place of any earlier one. Raises `OSError` or `UsageError`."""
    path = require_free(path_or_name)
    save_over([json.dumps(profile_dict(profile), indent=1).encode(), b"\n"], path)
    return path


def load_profile(path_or_name: str | os.PathLike[str]) -> Profile:
    """Read a profile by its name or its path. Raises `NotFoundError`, `UnreadableError` or `UsageError`."""
    path, again = locate(path_or_name), "Make one with: referee calibrate"
    try:
        with open_file(path) as file:
            data = json.loads(file.read(MOST_BYTES))
        if data["format"] != FORMAT:
            raise ValueError
        newer = data["version"] > VERSION
        profile = None if newer else _from_dict(data)
    except NotFoundError:
        names = ", ".join(sorted(each.stem for each in profiles_folder().glob("*.json")))
        saved = f" Those saved are: {names}." if names else ""
        raise NotFoundError(f"There is no profile {os.fspath(path_or_name)!r}.{saved} {again}") from None
    except (UnreadableError, OSError):
        raise UnreadableError(f"The profile {path} is not a file that can be opened. Check its name.") from None
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise UnreadableError(f"{path} is not a profile, or it is damaged. {again}") from None
    if profile is None:
        raise UnreadableError(f"{path} was saved by a newer Paper Referee. Upgrade, or calibrate again.")
    return profile


def _from_dict(data: object) -> Profile:
    profile = msgspec.convert(data, Profile, strict=False)
    if min(profile.size_px) < 1 or not profile.distortion.plausible:
        raise ValueError
    return profile
