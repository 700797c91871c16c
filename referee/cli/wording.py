"""Each remedy, worded for the flags of `referee judge`."""

from referee.report.advice import Wording

FLAGS: Wording = {
    "add-shot": "If a shot was not found, give its dot with --add-shot X,Y.",
    "closer": "Give that with --closer PHOTO.",
    "corners": "Or give the corners with --corners.",
    "count": "Add a lost shape (--add-shape X,Y), drop a false one (--drop ID), or join two parts (--join ID,ID).",
    "extra-shot": "If a hit earned another shot, say so with --extra-shot.",
    "fold": "Or give the fold with --fold. To ask about one mark in a close-up, point at it with --spot.",
    "join": "Give --join {pieces} if it is one shape, or else --keep {piece}.",
    "keep": "Give --keep {piece} if it is, or else --drop {piece}.",
    "pages": "For a verdict on each page, use: referee score FILE",
    "point": "Give its middle as x and y in the photo's pixels.",
    "replace": "If that was misread, give it to --drop too.",
    "score": "For the results and standings of a whole folder, use: referee score FOLDER",
    "sheet": "Add --sheet N.",
    "spot": "To ask whether it is in or out, add --spot X,Y.",
}
