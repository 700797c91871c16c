"""Results as Markdown tables, ready for the docs."""

from collections.abc import Iterable, Sequence


def share(flags: Iterable[object]) -> str:
    """How many of these are true."""
    counted = [bool(flag) for flag in flags]
    return f"{100 * sum(counted) / len(counted):.1f}% ({sum(counted)} of {len(counted)})" if counted else "none tried"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print one table."""
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)
