"""What each result says to a linguist. A result defined in module `x` is described by `answers/x.py`."""

from collections.abc import Iterator
from importlib import import_module

from pyotlogic.model.results import Answer, Result
from pyotlogic.reporting.blocks import Block, Paragraph


def describe(result: Result, *, notes: bool = True) -> Iterator[Block]:
    topic = type(result).__module__.rpartition(".")[2]
    yield from import_module(f"{__name__}.{topic}").describe(result)
    if notes and isinstance(result, Answer):
        yield from map(Paragraph, result.analysis.notes)
