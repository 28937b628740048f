"""The report: what the other questions answer about an analysis, in one file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from pyotlogic.errors import InputError
from pyotlogic.files import StrPath, write_whole
from pyotlogic.logic.arguments import basis
from pyotlogic.logic.checking import Check, check
from pyotlogic.logic.ranking import Ranked, rank
from pyotlogic.logic.restrictiveness import has_rich_base, superset
from pyotlogic.model.analysis import Analysis
from pyotlogic.model.grammars import Hierarchy
from pyotlogic.model.results import Answer, Result
from pyotlogic.model.settings import Algorithm
from pyotlogic.reporting.answers import describe
from pyotlogic.reporting.answers.showing import contents, tableaux, verdict
from pyotlogic.reporting.blocks import Block, Heading, Paragraph
from pyotlogic.reporting.exporting import DIAGRAMS, DOCUMENTS, as_document, as_picture, checked_suffix
from pyotlogic.reporting.folding import excerpt
from pyotlogic.reporting.hasse import hasse
from pyotlogic.reporting.showing import Shown, WrittenRanking, WrittenWeights, given_grammar, show

# The lines for each kind of tableau, and the items of any other list or table.
_ROOM = 500
_MOST = 60


@dataclass(frozen=True, repr=False, eq=False)
class Report(Answer):
    # None if only the diagram was asked for and no ranking fits, so that there is none.
    path: Path | None
    checked: Check

    def __bool__(self) -> bool:
        return self.path is not None

    def findings(self) -> dict[str, Any]:
        return {"written": self.path and str(self.path), **self.checked.findings()}


def report(
    analysis: Analysis,
    out: StrPath,
    ranking: WrittenRanking | None = None,
    *,
    weights: WrittenWeights | None = None,
    algorithm: str | None = None,
    inputs: str | Iterable[str] = (),
    learning: Result | None = None,
) -> Report:
    """Write the whole report as `.html`, `.tex` or `.docx`, or its Hasse diagram as `.svg` or `.dot`.

    The tableaux of `inputs`, or as many as stay readable, are drawn under a `ranking`, `weights`, or what an
    `algorithm` builds. With none of these it is the file's own grammar, else MBCD's where there is a rich
    base, else RCD's. `learning` is a result of `learn`, whose trace is included.
    """
    suffix = checked_suffix(out, DOCUMENTS + DIAGRAMS, analysis.sources)
    grammar = given_grammar(analysis, ranking, weights, algorithm)
    shown = replace(show(analysis, inputs=inputs), grammar=grammar, room=_ROOM)
    checked = check(analysis)
    if suffix in DIAGRAMS:
        if not _has_data(analysis):
            analysis.require_observed("a Hasse diagram")
        if learning is not None:
            raise InputError(f"{out}: a diagram holds no learner's trace. Write .html, .tex or .docx.")
        if not checked.consistent:
            return Report(analysis, None, checked)
        content: str | bytes = as_picture(hasse(basis(analysis)), suffix)
    else:
        ranked = None
        if grammar is None and (algorithm or _has_data(analysis)):
            biased = has_rich_base(analysis) and analysis.faithfulness
            ranked = rank(analysis, algorithm or (Algorithm.MBCD if biased else Algorithm.RCD))
            shown = replace(shown, grammar=ranked.hierarchy)
        blocks = chain(_once(_findings(shown, checked, ranked)), _trace(learning), _tableaux(shown))
        content = as_document(blocks, suffix, _title(analysis))
    return Report(analysis, write_whole(out, content, analysis.sources), checked)


def _title(analysis: Analysis) -> str:
    """The file's name, without folders that would mean nothing to a reader."""
    path = Path(analysis.name)
    return path.resolve().parent.name if path.name == "analysis.toml" else path.name


def _has_data(analysis: Analysis) -> bool:
    return analysis.has_data or bool(analysis.assumed)


def _section(title: str, result: Result) -> Iterator[Block]:
    yield Heading(title)
    yield from excerpt(describe(result, notes=False), _MOST)


def _once(blocks: Iterable[Block]) -> Iterator[Block]:
    """Several answers state the kinds and the ties, which one report need not repeat."""
    seen = []
    for block in blocks:
        if block not in seen:
            seen.append(block)
            yield block


def _findings(shown: Shown, checked: Check, ranked: Ranked | None) -> Iterator[Block]:
    analysis = shown.analysis
    yield from contents(analysis)
    yield from map(Paragraph, analysis.notes)
    if _has_data(analysis):
        yield from _section("Consistency", checked)
    else:
        yield Paragraph("No output is observed, so there are no ranking arguments.")
    if shown.grammar and ranked:
        yield from _section("Hierarchy", ranked)
    elif shown.grammar:
        yield Heading("Grammar")
        yield from verdict(shown)
    if not (_has_data(analysis) and checked.consistent):
        return
    arguments = basis(analysis)
    yield Heading("Hasse diagram")
    yield from excerpt([hasse(arguments)], _MOST)
    yield from _section("Ranking arguments", arguments)
    if has_rich_base(analysis):
        yield from _section("Restrictiveness", superset(analysis, shown.grammar))


def _trace(learning: Result | None) -> Iterator[Block]:
    if learning is not None:
        yield from _section("Learning", learning)


def _tableaux(shown: Shown) -> Iterator[Block]:
    if shown.tableaux:
        yield Heading("Violation tableaux")
        yield from tableaux(replace(shown, ercs=()))
    observed = tuple(tableau for tableau in shown.tableaux if tableau.observed)
    if observed or shown.ercs:
        hierarchy = shown.grammar if isinstance(shown.grammar, Hierarchy) else None
        yield Heading("Comparative tableaux")
        yield from tableaux(replace(shown, grammar=hierarchy, tableaux=observed, comparative=True))
