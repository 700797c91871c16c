"""`referee inspect`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Exit

from referee.cli.arguments import (
    AsJson,
    Corners,
    FoldEnds,
    Paper,
    Photos,
    SheetNumber,
    option,
    points,
    require_one_photo,
)
from referee.cli.batch import Output, run_batch
from referee.cli.console import text_width
from referee.cli.wording import FLAGS


def inspect(
    photos: Photos,
    as_json: AsJson = False,
    paper: Paper = None,
    stages: Annotated[Path | None, option("--stages", "DIR", "Save the picture of each stage in this folder")] = None,
    corners: Corners = None,
    fold: FoldEnds = None,
    sheet: SheetNumber = None,
) -> None:
    """Say what was seen in any picture of paper, with no ruling.

    referee inspect photo.jpg --stages out
    """
    require_one_photo(photos, {"--corners": corners, "--fold": fold})

    from referee import vision
    from referee.common.arrays import Image
    from referee.photo import load_photo
    from referee.report.data import reading_dict
    from referee.report.encoding import encode, stem_for
    from referee.report.text import reading_text
    from referee.service.arguments import make_hints

    hints, width = make_hints(paper, points(corners, "--corners", 4), points(fold, "--fold", 2)), text_width()

    hints = replace(hints, sheet=(sheet or 1) - 1)

    def read(source: str) -> list[Output]:
        pictures: list[tuple[Path, bytes]] = []

        def keep(name: str, picture: Image) -> None:
            pictures.append((Path(stages or "", f"{stem_for(source)}-{len(pictures) + 1}-{name}.png"), encode(picture)))

        reading = vision.read(load_photo(source), hints, keep if stages else None)
        output = reading_dict(reading, source, hints.sheet) if as_json else reading_text(reading, width, FLAGS)
        return [Output(output, tuple(pictures))]

    raise Exit(run_batch(photos, read, as_json=as_json))
