"""What a calibration found, in plain words and as data."""

import textwrap
from dataclasses import asdict
from typing import Any

from referee.game.wording import counted
from referee.profile.measuring import Measurement, usual_error_mm
from referee.profile.profile import PenTrial
from referee.report.verdict import SCHEMA

ENOUGH_PICTURES = 3
ENOUGH_REACH = 0.6  # of the half-diagonal: about as far out as the corners of a sheet that fills the picture
MOST_ERROR_MM = 0.2  # rendered cards that lie flat, or curl a little, fit within 0.11
ENOUGH_PX_PER_MM = 4.0  # the error in a margin rises quickly below this
BLURRED = 1.7  # times the usual error; in sharp rendered pictures, pens that transfer well have about 1.2
BETTER_PEN = "A gel pen or a marker transfers better, and so does folding before the ink dries."


def advice(measurement: Measurement) -> dict[str, str]:
    """What would make the profile or the set-up better, by code."""
    profile = measurement.profile
    sharp_mm = BLURRED * usual_error_mm(profile.px_per_mm)
    faults = {
        "few-pictures": (
            measurement.pictures < ENOUGH_PICTURES,
            f"The card was found in only {counted(measurement.pictures, 'picture')}. Five measure the lens better.",
        ),
        "middle-only": (
            measurement.reach < ENOUGH_REACH,
            "The card stayed near the middle of the picture. Move it towards each corner, where a lens bends most.",
        ),
        "not-flat": (
            measurement.error_px > MOST_ERROR_MM * profile.px_per_mm,
            "The card does not seem to have been flat and still, so the lens may be mismeasured. Smooth it down.",
        ),
        "low-resolution": (
            profile.px_per_mm < ENOUGH_PX_PER_MM,
            "Bring the camera nearer, so that the sheet nearly fills the picture, or use one with more pixels.",
        ),
        "blurred": (
            any(pen.transfers == "well" and pen.closest_call_mm > sharp_mm for pen in profile.pens),
            "The marks' edges are blurred. Check the focus, wipe the lens, and give the table more light.",
        ),
        "no-pens": (
            not profile.pens,
            "No dots were seen in the rings, so the pens were not measured. Ink the card as it says, "
            "and keep all of it in view in one picture.",
        ),
        "poor-transfer": (any(pen.transfers != "well" for pen in profile.pens), BETTER_PEN),
    }
    return {code: message for code, (found, message) in faults.items() if found}


def headline(measurement: Measurement) -> str:
    """How close a call the set-up can settle."""
    pens, closest_mm = measurement.profile.pens, measurement.profile.closest_call_mm
    proviso = "" if pens else "With a pen that transfers well, this"
    at_best = " at best" if any(pen.transfers == "badly" for pen in pens) else ""
    return (
        f"{proviso or 'This'} set-up can settle a call as close as about {closest_mm:g} mm{at_best}. "
        "A mark that hits or misses by less than that still gets a ruling, but it may be contested."
    )


def _lens(measurement: Measurement) -> str:
    percent = measurement.profile.distortion.percent
    if not percent:
        return "Lens: it bends the picture too little to matter, so the profile leaves pictures as they are."
    way = "draws the picture's corners in" if percent > 0 else "pushes the picture's corners out"
    return (
        f"Lens: it {way} by {abs(percent):.0f}%. The profile undoes that: the card's pattern is true to "
        f"{measurement.error_px:.1f} pixels with it, and {measurement.error_without_px:.1f} without."
    )


def _pen(pen: PenTrial) -> str:
    shown = f"{pen.marks_seen} of its {pen.dots} marks were seen"
    dark = f", {pen.strength:.0%} as dark as their dots" if pen.transfers != "badly" else ""
    unseen = " A mark that is not seen is ruled by where the fold would put it." if pen.transfers == "badly" else ""
    name = "Pencil" if pen.name == "pencil" else f"{pen.name.capitalize()} pen"
    settles = f"settles calls down to {pen.closest_call_mm:g} mm"
    return f"{name}: it transfers {pen.transfers}, and {settles}. {shown}{dark}.{unseen}"


def measurement_text(measurement: Measurement, width: int) -> str:
    """The answer first, then what it rests on, then advice."""
    profile = measurement.profile
    camera = "Camera: {} × {} pixels, and {:g} to a millimetre of the sheet.".format(
        *profile.size_px, profile.px_per_mm
    )
    sections = {
        f"Measured in {counted(measurement.pictures, 'picture')}": [
            camera,
            _lens(measurement),
            *map(_pen, profile.pens),
        ],
        "Advice": list(advice(measurement).values()),
    }
    blocks = [textwrap.fill(headline(measurement), width)]
    for title, lines in sections.items():
        if wrapped := [textwrap.fill(line, width, initial_indent="  ", subsequent_indent="    ") for line in lines]:
            blocks.append("\n".join([title, *wrapped]))
    return "\n\n".join(blocks)


def measurement_dict(measurement: Measurement, saved: str | None) -> dict[str, Any]:
    """The object that `referee calibrate --json` prints."""
    profile = measurement.profile
    return {
        "schema": SCHEMA,
        "profile": saved,
        "message": headline(measurement),
        "closest_call_mm": profile.closest_call_mm,
        "pictures": measurement.pictures,
        "camera": {"width": profile.size_px[0], "height": profile.size_px[1], "px_per_mm": profile.px_per_mm},
        "lens": {"distortion_percent": round(profile.distortion.percent, 1), "error_pixels": measurement.error_px},
        "pens": [asdict(pen) for pen in profile.pens],
        "warnings": [{"code": code, "message": message} for code, message in advice(measurement).items()],
    }
