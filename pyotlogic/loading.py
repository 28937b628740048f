"""From a file and the flags that describe it to an `Analysis`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pyotlogic.errors import InputError
from pyotlogic.files import StrPath
from pyotlogic.formats.signs import Signs
from pyotlogic.model.analysis import Analysis
from pyotlogic.model.constraints import Kind


def load(
    source: Any,
    *,
    faith: Iterable[str] = (),
    markedness: Iterable[str] = (),
    specific: Iterable[str] = (),
    assume: Iterable[str] = (),
    apriori: StrPath | None = None,
    data: StrPath | None = None,
    most_frequent: bool = False,
    sheet: str | None = None,
    drop: Iterable[str] = (),
    signs: Signs | None = None,
) -> Analysis:
    from pyotlogic.formats.reading import read

    analysis = read(source, sheet=sheet, drop=tuple(drop), signs=signs)
    assumed = [replace(row, input="assumed") for text in assume for row in analysis.notation.condition(text)]
    return replace(analysis, assumed=analysis.assumed + tuple(assumed))
