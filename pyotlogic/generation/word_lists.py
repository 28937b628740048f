"""Word lists: on each row a word, its output if that differs, and its frequency."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pyotlogic.errors import InputError
from pyotlogic.formats.grids import Row, as_grid, opened
from pyotlogic.formats.headers import INPUT, OUTPUT, trimmed
from pyotlogic.formats.numbers import Frequencies, Numbers
from pyotlogic.formats.text import placed
from pyotlogic.generation.words import Spelling, Word, require_few_inputs

_HEADINGS = tuple(
    re.compile(heading, re.IGNORECASE)
    for heading in (f"words?|{INPUT.pattern}", f"observed|{OUTPUT.pattern}", "freq(?:uency)?|counts?|tokens")
)
_COMMENT = re.compile("^ *#.*", re.MULTILINE)
_NUMBER = r"-?\d[\d.,/%]*"


class Entry(NamedTuple):
    place: str
    word: Word
    output: Word
    frequency: float


def read_word_list(path: Path, spelling: Spelling) -> Iterator[Entry]:
    content = opened(path)
    # The commas in a comment must not count as separators.
    grid = as_grid(_COMMENT.sub("#", content) if isinstance(content, str) else content, str(path))
    rows = [(number, _cells(cells)) for number, cells in grid.rows if not _COMMENT.match(cells[0])]
    columns, rows = _below_header(rows)
    with placed(str(path)):
        require_few_inputs(len(rows))
        if not rows:
            raise InputError("there are no words in it.")
    frequencies = Frequencies(Numbers(grid.separator))
    for number, cells in rows:
        with placed(grid.place(number)):
            word, output, count = _by_heading(cells, columns) if columns else _by_place(cells)
            if not word:
                raise InputError("the word is missing.")
            read = spelling.read(word)
            heard = spelling.read(output) if output else read
            entry = Entry(grid.place(number), read, heard, frequencies[count] if count else 1)
        yield entry


def _cells(raw: list[str]) -> list[str]:
    """A frequency may also follow its word after a space."""
    cells = trimmed(raw)
    spaced = re.fullmatch(rf"(.*\S)\s+({_NUMBER}|{_HEADINGS[2].pattern})", cells[0], re.IGNORECASE)
    return list(spaced.groups()) if spaced and len(cells) == 1 else cells


def _below_header(rows: list[Row]) -> tuple[list[int | None], list[Row]]:
    """The columns of word, output and frequency, if a header names them, and the rows after it."""
    for index, (_, cells) in enumerate(rows[:10]):
        columns = [next((c for c, cell in enumerate(cells) if h.fullmatch(cell)), None) for h in _HEADINGS]
        # One heading alone may be a word of the language, unless it is all of the first row.
        named = sum(column is not None for column in columns)
        if columns[0] is not None and (named > 1 or (not index and len(cells) == 1 and len(cells[0]) > 2)):
            return columns, rows[index + 1 :]
    return [], rows


def _by_heading(cells: list[str], columns: list[int | None]) -> list[str]:
    if columns[2] is None and any(re.fullmatch(_NUMBER, cell) for cell in cells):
        raise InputError('there is a number, but no column is headed "frequency".')
    return [cells[c] if c is not None and c < len(cells) else "" for c in columns]


def _by_place(cells: list[str]) -> list[str]:
    if len(cells) > 3:
        raise InputError('there are more than three columns, so name them in a header: "word", "output", "frequency".')
    if len(cells) == 2 and re.fullmatch(_NUMBER, cells[1]):
        return [cells[0], "", cells[1]]
    return [*cells, "", ""][:3]
