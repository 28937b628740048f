"""Tables meant for a spreadsheet, where a label such as =ka or -en must not become a formula."""

import csv
import io
from collections.abc import Iterable, Sequence

from pyotlogic.errors import InputError

Cell = str | float | None
Rows = Iterable[Sequence[Cell]]

_LONGEST_CELL = 32_767
_MOST_ROWS = 1_048_576


def is_formula(cell: Cell) -> bool:
    """Whether a spreadsheet that found this text in a CSV file would compute it."""
    return isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))


def delimited(rows: Rows, separator: str) -> str:
    """Rows as text for another program to read, with every label exactly as it is."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def csv_text(rows: Rows) -> str:
    """Rows as CSV. Text that would be computed gets an apostrophe before it; numbers stay numbers.

    >>> csv_text([["=ka", -1.5]])
    "'=ka,-1.5\\n"
    """
    return delimited(([f"'{cell}" if is_formula(cell) else cell for cell in row] for row in rows), ",")


def workbook(rows: Rows) -> bytes:
    """Rows as an xlsx file, with labels in cells of the type text."""
    from datetime import datetime

    from xlsxwriter import Workbook

    content = io.BytesIO()
    with Workbook(content, {"constant_memory": True}) as book:
        # Without a fixed date the same table would give other bytes each time.
        book.set_properties({"created": datetime(2000, 1, 1)})
        sheet = book.add_worksheet("Tableaux")
        text = book.add_format({"num_format": "@"})
        sheet.set_column(0, 1, 18)
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                if down >= _MOST_ROWS or (isinstance(cell, str) and len(cell) > _LONGEST_CELL):
                    raise InputError(f"row {down + 1} does not fit in a workbook.")
                if cell and isinstance(cell, str):
                    sheet.write_string(down, across, cell, text)
                elif cell not in ("", None):
                    sheet.write_number(down, across, cell)
    return content.getvalue()
