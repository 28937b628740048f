"""Read any table. Formats are told apart by their content, never by the name of the file."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyotlogic.formats import grids
from pyotlogic.formats.comparative import is_comparative, read_comparative
from pyotlogic.formats.headers import split_header
from pyotlogic.formats.signs import Signs
from pyotlogic.formats.text import decode, name_of, read_bytes
from pyotlogic.formats.violation_tables import read_violations
from pyotlogic.model.analysis import Analysis


def read(
    source: Any, *, sheet: str | None = None, drop: Sequence[str] = (), signs: Signs | None = None
) -> Analysis:
    """The analysis in a file, a binary stream, rows of cells or a data frame."""
    is_path = isinstance(source, str | os.PathLike)
    name = "the table"
    if is_path or hasattr(source, "read"):
        name, data = name_of(source), read_bytes(source)
        grid = (
            grids.from_workbook(data, name, sheet)
            if grids.is_workbook(data)
            else grids.from_text(decode(data, name), name)
        )
    else:
        grid = grids.from_rows(source, name)
    header, body = split_header(grid)
    analysis = (
        read_comparative(header, body, drop)
        if is_comparative(header)
        else read_violations(header, body, drop, signs)
    )
    return replace(analysis, name=name, sources=(Path(source),) if is_path else ())
