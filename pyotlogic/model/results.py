"""What every answer can do: say yes or no, turn into JSON, and display itself."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from pyotlogic.model.analysis import Analysis
from pyotlogic.model.ercs import ERC
from pyotlogic.model.grammars import Hierarchy, Weights


class Record:
    """A dataclass whose JSON is just its fields."""

    def facts(self) -> dict[str, Any]:
        return dict(vars(self))


class Result(ABC):
    """An answer. It is true when the answer is yes, as the command's exit status is 0."""

    @abstractmethod
    def facts(self) -> dict[str, Any]:
        """The keys of the command's JSON. An iterator is streamed, and a function is called in its turn."""

    def __bool__(self) -> bool:
        return True

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return {key: plain(value) for key, value in self.facts().items()}

    # Display is the one call against the import order, so it is made by name.
    def __repr__(self) -> str:
        return str(import_module("pyotlogic.reporting.display").as_text(self))

    def _repr_html_(self) -> str:
        return str(import_module("pyotlogic.reporting.display").as_html(self))


@dataclass(frozen=True, repr=False, eq=False)
class Answer(Result):
    """A result about one analysis, whose notes it repeats."""

    analysis: Analysis

    @abstractmethod
    def findings(self) -> dict[str, Any]:
        """The keys of the JSON that are particular to this answer."""

    def facts(self) -> dict[str, Any]:
        return self.findings() | ({"notes": self.analysis.notes} if self.analysis.notes else {})


def plain(value: Any) -> Any:
    """A value as lists, dicts, strings and numbers."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple | Iterator):
        return [plain(item) for item in value]
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, ERC):
        return value.to_dict()
    if isinstance(value, Hierarchy):
        return plain(value.strata)
    if isinstance(value, Weights):
        return dict(value.values)
    return plain(value() if callable(value) else value.facts())
