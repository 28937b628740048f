"""What every reader of violation tableaux does with the candidates that it has read."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import sub

from pyotlogic.errors import InputError
from pyotlogic.formats.limits import MOST_CANDIDATES_PER_INPUT, check_limit
from pyotlogic.formats.numbers import tidy
from pyotlogic.formats.signs import Signs
from pyotlogic.formats.text import shown
from pyotlogic.model.analysis import Analysis
from pyotlogic.model.tableaux import Candidate, Tableau

_SHIFTED = (
    "The table has rewards. In each tableau, a constraint's violations are counted from its best candidate, "
    "which changes no winner and no probability."
)


def check_tableau(input: str, size: int) -> None:
    if not size:
        raise InputError(f"the input {shown(input)} has no candidates.")
    check_limit(size, MOST_CANDIDATES_PER_INPUT, "candidates for one input")


def tableau(input: str, candidates: Sequence[Candidate]) -> Tableau:
    """A tableau in which all the parses of an overt form carry its frequency."""
    check_tableau(input, len(candidates))
    whole = Tableau(input, tuple(candidates))
    if len({candidate.output for candidate in candidates}) == len(candidates):
        return whole
    for candidate in candidates:
        if candidate.frequency and candidate.frequency != whole.observed[candidate.output]:
            raise InputError(
                f"the input {shown(input)} has the candidate {shown(candidate.output)} with the "
                f"frequencies {candidate.frequency} and {whole.observed[candidate.output]}. "
                "Candidates with one label are parses of one form, and share its frequency."
            )
    shared = all(c.frequency or c.output not in whole.observed for c in candidates)
    return whole if shared else whole.with_frequencies(whole.observed)


def without_signs(analysis: Analysis, signs: Signs) -> Analysis:
    """The same tableaux, where some numbers are negative, with violations of 0 or more."""
    if signs is Signs.IGNORE:
        return replace(analysis, tableaux=tuple(_mapped(t, abs) for t in analysis.tableaux))
    tableaux = analysis.tableaux
    if signs is Signs.POSITIVE_REWARDS:
        tableaux = tuple(_mapped(t, lambda count: -count) for t in tableaux)
    return replace(analysis, tableaux=tuple(map(_shifted, tableaux)), notes=(*analysis.notes, _SHIFTED))


def _mapped(old: Tableau, change: Callable[[float], float]) -> Tableau:
    changed = (
        Candidate(c.output, tuple(map(change, c.violations)), c.frequency, c.parse) for c in old.candidates
    )
    return Tableau(old.input, tuple(changed))


def _shifted(old: Tableau) -> Tableau:
    floors = [min(0, *column) for column in zip(*(c.violations for c in old.candidates), strict=True)]
    raised = (replace(c, violations=tuple(map(tidy, map(sub, c.violations, floors)))) for c in old.candidates)
    return Tableau(old.input, tuple(raised))
