"""From the paths that people give to the photos and pages of a pile."""

import hashlib
import os
import re
import stat
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from referee.common.errors import RefereeError, UnreadableError
from referee.common.printable import printable
from referee.photo.formats import HEAD_BYTES, is_pdf, name_format
from referee.photo.load import open_file
from referee.photo.pages import count_pages, page_name
from referee.report.failure import Failure

CHUNK_BYTES = 1 << 20
_SYSTEM = re.compile(
    r"\.(?!.*\.icloud$).*|~\$.*|e?h?thumbs\.db|desktop\.ini|icon\r|__macosx|@eadir|\$recycle\.bin"
    r"|system volume information|lost\+found",
    re.IGNORECASE | re.DOTALL,
)
# A file in a folder that has such an ending was surely meant as a game, so it is listed if it cannot be read.
_MEANT = re.compile(
    r"\.(jpe?g|jfif|jp2|png|p[bgpn]m|hei[cf]|webp|avif|tiff?|bmp|gif|pdf|o?xps|jxl|dng|cr[23w]|nef|arw|orf|raf|rw2|zip"
    r"|livp|eml|msg|icloud)",
    re.IGNORECASE,
)
_OWN_PICTURE = re.compile(r".*-verdict(-sheet-\d+)?(-\d+)?\.png")  # as `referee judge` saves it


@dataclass(frozen=True)
class PileInput:
    """A photo, or a page of a scanner's file."""

    path: Path
    name: str  # the path as it was given, with any page
    label: str  # the same, from the folder that holds the whole pile
    page: int | None = None
    digest: str = ""  # of the whole file
    stamp: tuple[int, int] = (0, 0)  # its size and time when the digest was taken
    failure: Failure | None = None
    copies: tuple["PileInput", ...] = ()


@dataclass(frozen=True)
class PileInputs:
    """All that is under some paths."""

    sources: tuple[PileInput, ...]
    passed_over: tuple[Path, ...]  # the files in folders that are no photos


def find_inputs(paths: Sequence[str]) -> PileInputs:
    """The photos and pages in the order given, and within a folder by name. Identical files are joined."""
    files: dict[str, tuple[str, bool]] = {}
    for given in paths:
        for name, asked in _files(given):
            files.setdefault(os.path.normcase(_absolute(name)), (name, asked))
    with ThreadPoolExecutor() as pool:  # hashing lets go of the interpreter
        looked = list(pool.map(lambda file: _sources_in(*file), files.values()))
    passed_over = tuple(Path(name) for (name, _), found in zip(files.values(), looked, strict=True) if not found)
    joined: dict[tuple[str, int | None], PileInput] = {}
    for source in _labelled([source for found in looked for source in found]):
        key = (source.digest or source.name, source.page)
        first = joined.setdefault(key, source)
        if first is not source:
            joined[key] = replace(first, copies=(*first.copies, source))
    return PileInputs(tuple(joined.values()), passed_over)


def stamp_of(path: Path) -> tuple[int, int]:
    """What changes when a file does. Raises `OSError`."""
    details = path.stat()
    return details.st_size, details.st_mtime_ns


def natural_order(name: str) -> tuple[list[str], str]:
    """A key that puts `9.jpg` before `10.jpg`."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.casefold())], name


def _absolute(name: str | Path) -> str:
    return os.path.abspath(name)  # noqa: PTH100, since a link keeps its own name, which may tell who played


def _files(name: str, within: tuple[Path, ...] = ()) -> Iterator[tuple[str, bool]]:
    """Each file, and whether it must be accounted for even if it is no photo."""
    if not os.path.isdir(name):  # noqa: PTH112, since `Path.is_dir` raises where there is no permission
        yield name, not within or bool(_MEANT.fullmatch(Path(name).suffix))
        return
    if (real := Path(name).resolve()) in within:
        return
    try:
        with os.scandir(name) as listing:
            names = [entry.name for entry in listing if not _is_hidden(entry)]
    except OSError:
        yield name, True
        return
    for child in sorted(names, key=natural_order):
        yield from _files(str(Path(name, child)), (*within, real))


def _is_hidden(entry: os.DirEntry[str]) -> bool:
    details = entry.stat(follow_symlinks=False)
    on_windows = getattr(details, "st_file_attributes", 0) & (stat.FILE_ATTRIBUTE_HIDDEN | stat.FILE_ATTRIBUTE_SYSTEM)
    return bool(_SYSTEM.fullmatch(entry.name) or on_windows or getattr(details, "st_flags", 0) & stat.UF_HIDDEN)


def _sources_in(name: str, asked: bool) -> list[PileInput]:
    source = PileInput(Path(name), name, name)
    if _OWN_PICTURE.fullmatch(source.path.name):
        return []
    try:
        if os.path.isdir(name):  # noqa: PTH112
            raise UnreadableError("This folder cannot be opened. Check that you may read it.")
        with open_file(source.path) as file:
            if not is_pdf(head := file.read(HEAD_BYTES)):
                name_format(head)
            asked, stamp = True, stamp_of(source.path)
            file.seek(0)
            digest = hashlib.sha256()
            while chunk := file.read(CHUNK_BYTES):
                digest.update(chunk)
        source = replace(source, digest=digest.hexdigest(), stamp=stamp)
        if (pages := count_pages(source.path)) is None:
            return [source]
        return [replace(source, name=page_name(name, n), page=n) for n in range(1, pages + 1)]
    except OSError as error:
        failure = Failure(UnreadableError.code, f"The file cannot be read ({error.strerror}). Check its drive.")
    except RefereeError as error:
        failure = Failure.of(error)
    return [replace(source, failure=failure)] if asked else []


def _labelled(sources: Sequence[PileInput]) -> Iterator[PileInput]:
    folders = [Path(_absolute(source.path)).parent.parts for source in sources if source.digest]
    levels = takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))
    shared = tuple(names[0] for names in levels)
    for source in sources:
        parts = Path(_absolute(source.path)).parts
        label = "/".join(parts[len(shared) :]) if shared and parts[:-1][: len(shared)] == shared else str(source.path)
        yield replace(source, label=printable(page_name(label, source.page) if source.page else label))
