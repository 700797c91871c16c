"""Write `sample_photos/`: `python -m calibration.samples`."""

import json
from pathlib import Path

from calibration.render import render

FOLDER = Path(__file__).parents[1] / "sample_photos"
SAMPLES = {
    "two-pens": (900_124, ()),
    "official-board": (900_002, ("official",)),
    "one-pen-foldshot": (900_003, ("one-pen",)),
    "notebook-under-a-lamp": (900_004, ("ruled", "faint", "lamp", "tented", "writing", "fingers")),
}


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    for name, (seed, tags) in SAMPLES.items():
        rendered = render(seed, tags)
        (FOLDER / f"{name}.jpg").write_bytes(rendered.jpeg)
        (FOLDER / f"{name}.json").write_text(json.dumps({"rendered": True, "seed": seed, **rendered.truth}) + "\n")


if __name__ == "__main__":
    main()
