"""Seeds: any text, a key that stands for it, and new ones that are easy to read out."""

import hashlib
import re
import secrets
import unicodedata

from referee.common.errors import UsageError

LONGEST_SEED = 1000  # characters; it must fit in the address of a web page
KEY = re.compile(r"key-[0-9a-f]{12}")
PLAIN = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,31}")
COLOURS = ("amber", "coral", "green", "hazel", "indigo", "jade", "lemon", "olive", "plum", "ruby", "silver", "teal")
ANIMALS = ("badger", "crane", "fox", "gecko", "hare", "heron", "lynx", "moth", "otter", "puffin", "seal", "wren")


def tidy_seed(seed: str) -> str:
    """The seed as it is printed. Spacing, and whether accents were typed apart from their letters, do not count."""
    tidy = " ".join(unicodedata.normalize("NFC", seed).split())
    if not tidy:
        raise UsageError("The seed is empty. Give any text, such as a name or today's date.")
    if len(tidy) > LONGEST_SEED:
        raise UsageError(f"A seed can have up to {LONGEST_SEED} characters, and this one has {len(tidy)}.")
    return tidy


def seed_key(seed: str) -> str:
    """A short seed in plain letters that gives the same boards, for a seed that cannot be printed or typed."""
    tidy = tidy_seed(seed)
    if KEY.fullmatch(tidy):
        return tidy
    return f"key-{hashlib.sha256(tidy.encode('utf-8', 'surrogatepass')).hexdigest()[:12]}"


def plain_seed(seed: str) -> str:
    """The seed if any keyboard and any shell take it as it is, or else its key."""
    tidy = tidy_seed(seed)
    return tidy if PLAIN.fullmatch(tidy) else seed_key(tidy)


def new_seed() -> str:
    """A seed such as `jade-otter-417`."""
    return f"{secrets.choice(COLOURS)}-{secrets.choice(ANIMALS)}-{100 + secrets.randbelow(900)}"
