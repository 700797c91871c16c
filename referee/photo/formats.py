"""Telling a file's format from its first bytes."""

import re

from referee.errors import UnreadableError

HEAD_BYTES = 256  # holds every signature, and the whole list of brands of a HEIC, AVIF or MP4 file

_PICTURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG\r\n\x1a\n",
    "WebP": rb"RIFF....WEBP",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
}
_BRANDS = {"AVIF": {b"avif", b"avis"}, "HEIC": {b"heic", b"heix", b"heim", b"heis", b"hevc", b"mif1", b"msf1"}}
_PDF = rb"\s*%PDF-"
_EXPORT = "Open it in a photo app and save it as a JPEG."
_OTHERS = {
    _PDF: "This is a PDF, not a photo. Score it as a pile, a page a game, or save its page as a JPEG or PNG.",
    rb"....ftypcrx |FUJIFILMCCD|IIR[OS]|IIU\0": f"This is a camera's raw file. {_EXPORT}",
    rb"\xff\x0a|....JXL ": f"This is a JPEG XL picture, which the referee does not read. {_EXPORT}",
    rb"....(ftyp|moov|mdat)|\x1aE\xdf\xa3|RIFF....AVI |\0\0\x01[\xb3\xba]": (
        "This is a video, not a photo. Give a still picture of the sheet."
    ),
    rb"PK\x03\x04": "This is a zip archive or an office document, not a photo. Take the photo out of it.",
}


def is_pdf(head: bytes) -> bool:
    """Whether a file that starts with these bytes is a PDF."""
    return re.match(_PDF, head) is not None


def name_format(head: bytes) -> str:
    """The picture format that starts with these bytes. Raises `UnreadableError` for anything else."""
    if not head:
        raise UnreadableError("The file is empty. Copy or send the photo again.")
    for name, signature in _PICTURES.items():
        if re.match(signature, head, re.DOTALL):
            return name
    if head[4:8] == b"ftyp":
        brands = {head[start : start + 4] for start in range(8, min(len(head), int.from_bytes(head[:4])), 4)}
        for name, known in _BRANDS.items():
            if brands & known:
                return name
    for signature, message in _OTHERS.items():
        if re.match(signature, head, re.DOTALL):
            raise UnreadableError(message)
    raise UnreadableError("This is not a picture. Give a JPEG, HEIC, PNG, WebP, AVIF or TIFF photo.")
