"""A neutral document. Wording and layout are decided once, here; each format only translates blocks."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Lines:
    """Items of a list, a line each, under an optional lead-in. An iterator is streamed."""

    items: Iterable[str]
    lead: str = ""


@dataclass(frozen=True)
class Cell:
    text: str
    align: Literal["left", "centre", "right"] = "left"
    shaded: bool = False


@dataclass(frozen=True)
class Table:
    header: tuple[Cell, ...]
    rows: tuple[tuple[Cell, ...], ...]
    # The line between each column and the next; all solid if empty.
    rules: tuple[Literal["solid", "dashed", "none"], ...] = ()
    caption: str = ""


Block = Heading | Paragraph | Lines | Table


def grid(header: Iterable[str], rows: Iterable[Iterable[str]], caption: str = "") -> Table:
    """A table of plain text."""
    return Table(tuple(map(Cell, header)), tuple(tuple(map(Cell, row)) for row in rows), caption=caption)


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 row`, `1,200 rows`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
