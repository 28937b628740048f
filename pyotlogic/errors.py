"""What can go wrong. An inconsistent Support is an answer, not an error."""

from collections.abc import Iterable
from importlib.util import find_spec


class PyotlogicError(Exception):
    """The root of every error that pyotlogic raises on purpose."""


class InputError(PyotlogicError):
    """A file, a name or a setting cannot be used. The message names the place and the cause."""


class TimeLimitError(PyotlogicError):
    """The time limit was reached before the answer was whole."""


def require_extra(module: str, extra: str, purpose: str) -> None:
    """Say how to install an optional library, if it is missing."""
    if find_spec(module) is None:
        raise PyotlogicError(
            f'{purpose} needs the "{extra}" extra. In your copy of pyotlogic, run: pip install ".[{extra}]"'
        )


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or nothing if none is known."""
    from difflib import get_close_matches

    folded = {name.casefold(): name for name in known}
    nearest = get_close_matches(word.casefold()[:200], folded, n=1, cutoff=0)
    return f' Did you mean "{folded[nearest[0]]}"?' if nearest else ""
