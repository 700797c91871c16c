"""The JSON records in the database, each with the version of its format."""

import json

from referee.errors import NewerFormatError
from referee.keeping.readings import (
    Json,
    pieces_from,
    pieces_json,
    reading_from,
    reading_json,
    ring_from,
    ring_json,
    spot_from,
    spot_json,
)
from referee.keeping.terms import agreement_from, agreement_json, corrections_from, corrections_json
from referee.web.games import KeptPhoto, Pointers, Settings, Sight, Step

# Raise it with any change that an earlier release would misread, and go on reading every earlier version.
RECORD_VERSION = 2


def pack(record: Json) -> str:
    """A record as text, with its version."""
    return json.dumps({"version": RECORD_VERSION, **record}, separators=(",", ":"))


def unpack(text: str) -> Json:
    """A record without its version. Raises `NewerFormatError`."""
    record: Json = json.loads(text)
    if (version := record.pop("version")) > RECORD_VERSION:
        raise NewerFormatError("This game", version, RECORD_VERSION)
    return record


def settings_json(settings: Settings) -> Json:
    """A game's settings."""
    return {**agreement_json(settings.agreement), "names": dict(settings.names), "paper_mm": settings.paper_mm}


def settings_from(data: Json) -> Settings:
    """The reverse of `settings_json`."""
    return Settings(agreement_from(data), data["names"], data["paper_mm"] and tuple(data["paper_mm"]))


def step_json(step: Step) -> Json:
    """A step less its sight, which many steps share."""
    return {"action": step.action, **corrections_json(step.corrections), "pending": list(step.pending)}


def step_from(data: Json, sight: Sight) -> Step:
    """The reverse of `step_json`."""
    return Step(data["action"], sight, corrections_from(data), tuple(data["pending"]))


def pointers_json(pointers: Pointers) -> Json:
    """What people pointed out in a photo."""
    return {
        "corners_px": pointers.corners_px and ring_json(pointers.corners_px),
        "fold_px": pointers.fold_px and ring_json(pointers.fold_px),
        "dots_px": ring_json(pointers.dots_px),
        "shapes_px": ring_json(pointers.shapes_px),
        "shapes_each": pointers.shapes_each,
        "closer": [photo_json(photo) for photo in pointers.closer],
    }


def photo_json(photo: KeptPhoto) -> Json:
    """A kept photo's name and size."""
    return {"name": photo.name, "size_px": list(photo.size_px)}


def sight_json(sight: Sight) -> Json:
    """One look at one photo."""
    return {
        "id": sight.id,
        "photo": photo_json(sight.photo),
        "number": sight.number,
        "pointers": pointers_json(sight.pointers),
        "reading": reading_json(sight.reading),
        "new": list(sight.new),
        "missing": list(sight.missing),
        "absent": pieces_json(sight.absent),
        "earlier": sight.earlier and sight_json(sight.earlier),
        "spot": sight.spot and spot_json(sight.spot),
    }


def sight_from(data: Json) -> Sight:
    """The reverse of `sight_json`."""
    given = data["pointers"]
    pointers = Pointers(
        corners_px=given["corners_px"] and ring_from(given["corners_px"]),
        fold_px=given["fold_px"] and tuple(map(tuple, given["fold_px"])),
        dots_px=ring_from(given["dots_px"]),
        closer=tuple(map(_photo_from, given["closer"])),
        shapes_px=ring_from(given.get("shapes_px", ())),
        shapes_each=given.get("shapes_each"),
    )
    return Sight(
        id=data["id"],
        photo=_photo_from(data["photo"]),
        number=data["number"],
        pointers=pointers,
        reading=reading_from(data["reading"]),
        new=tuple(data["new"]),
        missing=tuple(data["missing"]),
        absent=pieces_from(data["absent"]),
        earlier=data["earlier"] and sight_from(data["earlier"]),
        spot=data["spot"] and spot_from(data["spot"]),
    )


def _photo_from(data: Json) -> KeptPhoto:
    return KeptPhoto(data["name"], tuple(data["size_px"]))
