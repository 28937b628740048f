"""Reason about Optimality Theory rankings, and learn them.

The public names are listed in `__init__.pyi`. Each is imported on first use, so that a small
question does not wait for numba or scipy.
"""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

import lazy_loader

_import, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    found = _import(name)
    if inspect.isfunction(found) and next(iter(inspect.signature(found).parameters), None) == "analysis":
        found = _taking_any_source(found)
    globals()[name] = found
    return found


def _taking_any_source(question: Callable[..., Any]) -> Callable[..., Any]:
    """Let a question take whatever `load` takes, as its command takes a file."""
    kind, load = _import("Analysis"), _import("load")

    @wraps(question, assigned=("__name__", "__qualname__", "__doc__"))
    def asking(analysis: Any, *arguments: Any, **options: Any) -> Any:
        return question(analysis if isinstance(analysis, kind) else load(analysis), *arguments, **options)

    return asking
