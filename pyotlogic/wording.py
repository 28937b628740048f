"""Phrases that messages and answers share."""

from collections.abc import Iterable

# Text stays on one screen; the JSON has everything.
MOST = 12


def listed(items: Iterable[str], most: int = MOST, separator: str = ", ") -> str:
    """`a, b, c and 4 more`."""
    every = list(items)
    return separator.join(every[:most]) + (f" and {len(every) - most:,} more" if len(every) > most else "")
