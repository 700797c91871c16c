"""Telling a file's format from its first bytes."""

import re

from referee.common.errors import UnreadableError

HEAD_BYTES = 1024  # holds every signature, and as much as a PDF's readers allow before its own

_PICTURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG\r\n\x1a\n",
    "WebP": rb"RIFF....WEBP",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "JPEG2000": rb"....jP  \r\n|\xff\x4f\xff\x51",
    "PPM": rb"P[4-6]\s+(#[^\n]*\n\s*)*\d",  # what scanning programs on Linux save unless told otherwise
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
}
_BRANDS = {"AVIF": {b"avif", b"avis"}, "HEIC": {b"heic", b"heix", b"heim", b"heis", b"hevc", b"mif1", b"msf1"}}
_EXPORT = "Open it in a photo app and save it as a JPEG."
RAW = f"This is a camera's raw file, which holds no finished picture. {_EXPORT}"
PDF = "This is a PDF, not a photo. Score it as a pile, a page a game, or save its page as a JPEG or PNG."
_RAW = rb"....ftypcrx |FUJIFILMCCD|IIR[OS]|MMOR|IIU\0|II\*\0....CR|II....HEAPCCDR|\0MRM|FOVb"
_OTHERS = {
    _RAW: RAW,
    rb"\xff\x0a|....JXL ": f"This is a JPEG XL picture, which the referee does not read. {_EXPORT}",
    rb"....(ftyp|moov|mdat)|\x1aE\xdf\xa3|RIFF....AVI |\0\0\x01[\xb3\xba]": (
        "This is a video, not a photo. Give a still picture of the sheet."
    ),
    rb"PK\x03\x04": "This is a zip archive or an office document, not a photo. Take the photo out of it.",
    rb"(?i)(from |(received|return-path|delivered-to|mime-version|message-id|from|date|x-[\w-]+):)|\x78\x9f\x3e\x22": (
        "This is an e-mail, not a photo. Open it in a mail program, and save the attachment."
    ),
    rb"\xd0\xcf\x11\xe0": "This is an Outlook message or an office document, not a photo. Take the photo out of it.",
    rb"\0\x05\x16[\0\x07]": "This is macOS's note about a file, not the file. Give the one whose name lacks the ._",
    rb"bplist00.*NSURLNameKey": "This stands for a file that is still in iCloud. Download it first.",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html)": (
        "This is a web page, not a photo. Open the picture in the browser, and save the picture itself."
    ),
}


def is_pdf(head: bytes) -> bool:
    """Whether a file that starts with these bytes is a PDF."""
    return b"%PDF-" in head and not any(re.match(mark, head, re.DOTALL) for mark in (*_PICTURES.values(), *_OTHERS))


def is_tiff(head: bytes) -> bool:
    """Whether a file that starts with these bytes is a TIFF, or built as one."""
    return re.match(_PICTURES["TIFF"], head) is not None and not re.match(_RAW, head, re.DOTALL)


def name_format(head: bytes) -> str:
    """The picture format that starts with these bytes. Raises `UnreadableError` for anything else."""
    if not head:
        raise UnreadableError("The file is empty. Copy or send the photo again.")
    for name, signature in _PICTURES.items():
        if re.match(signature, head, re.DOTALL) and not re.match(_RAW, head, re.DOTALL):
            return name
    if head[4:8] == b"ftyp":
        brands = {head[start : start + 4] for start in range(8, min(len(head), int.from_bytes(head[:4])), 4)}
        for name, known in _BRANDS.items():
            if brands & known:
                return name
    for signature, message in _OTHERS.items():
        if re.match(signature, head, re.DOTALL):
            raise UnreadableError(message)
    if is_pdf(head):
        raise UnreadableError(PDF)
    raise UnreadableError("This is not a picture. Give a JPEG, HEIC, PNG, WebP, AVIF or TIFF photo.")
