"""A figure of learning: values over time, and stages as a timeline, with a column for each learner."""

import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

from pyotlogic.errors import InputError, require_extra
from pyotlogic.files import StrPath, check_target
from pyotlogic.learning.experiment import Learning
from pyotlogic.learning.histories import is_stratified, snapshots, spans, staging_of
from pyotlogic.learning.stages import Staging
from pyotlogic.reporting.blocks import visible

# Without these, each file would hold the time at which it was made.
_METADATA: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_STYLE: Any = {"text.parse_math": False, "svg.hashsalt": "pyotlogic", "font.size": 9, "pdf.fonttype": 42}
_MOST_LINES = 10
_MOST_STAGES = 9
_MOST_RUNS = 40


def check_plot(path: StrPath) -> str:
    """The format of a figure, if it can be made. To be asked before the runs, which may be long."""
    suffix = Path(path).suffix.lower().lstrip(".")
    if suffix not in _METADATA:
        raise InputError(f"{path}: a plot is written as .png, .svg or .pdf.")
    require_extra("matplotlib", "plot", "A plot")
    check_target(path)
    return suffix


def plot(learnings: Sequence[Learning], path: StrPath) -> bytes:
    suffix = check_plot(path)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    staging = staging_of(learnings)
    with rc_context(_STYLE):
        figure = Figure(figsize=(2.2 + 3.2 * len(learnings), 5.6), layout="constrained")
        grid = figure.subplots(2, len(learnings), squeeze=False, sharex="col")
        constraints, stages = _moving(learnings), _commonest(learnings, staging)
        for learning, above, below in zip(learnings, *grid, strict=True):
            _values(above, learning, constraints)
            _timeline(below, learning, staging, stages)
        _legends(grid[0][-1], grid[1][-1], learnings[0].analysis.names, constraints, stages, staging)
        content = io.BytesIO()
        figure.savefig(content, format=suffix, dpi=200, metadata=_METADATA[suffix])
    return content.getvalue()


def _moving(learnings: Sequence[Learning]) -> list[int]:
    """The constraints whose values move most, as a share of each learner's widest move."""
    names = learnings[0].analysis.names
    moved = [0.0] * len(names)
    for learning in learnings:
        columns = zip(*(values for _, values in snapshots(learning.runs[0], names)), strict=True)
        ranges = [max(column) - min(column) for column in columns]
        for constraint, extent in enumerate(ranges):
            moved[constraint] += extent / (max(ranges) or 1)
    return sorted(sorted(range(len(names)), key=lambda c: -moved[c])[:_MOST_LINES])


def _commonest(learnings: Sequence[Learning], staging: Staging) -> list[str]:
    shares = staging.shares([run for learning in learnings for run in learning.runs])
    kept = {share.name for share in sorted(shares, key=lambda share: -share.passing.count)[:_MOST_STAGES]}
    return [share.name for share in shares if share.name in kept]


def _values(axes: Any, learning: Learning, constraints: Sequence[int]) -> None:
    numeric, first = learning.learner.is_numeric, learning.runs[0]
    runs = [snapshots(run, learning.analysis.names) for run in (learning.runs if numeric else [first])]
    trials = [trial for trial, _ in runs[0]]
    for index, constraint in enumerate(constraints):
        line = [fmean(values[constraint] for _, values in moment) for moment in zip(*runs, strict=True)]
        if is_stratified(first):
            # Lines in one stratum would hide each other.
            line = [value + 0.4 * ((index + 0.5) / len(constraints) - 0.5) for value in line]
        if numeric:
            axes.plot(trials, line, color=f"C{index}")
        else:
            axes.step([*trials, _horizon(learning)], [*line, line[-1]], where="post", color=f"C{index}")
    which = f"mean of {len(runs):,} runs" if len(runs) > 1 else "first run"
    axes.set_title(learning.learner.upper())
    axes.set_ylabel(f"{'stratum' if is_stratified(first) else 'value'} ({which})")
    if is_stratified(first):
        axes.invert_yaxis()
        axes.yaxis.get_major_locator().set_params(integer=True)


def _horizon(learning: Learning) -> int:
    """A little past the last change of stage; a numeric run may go on for long after it."""
    last = max((run.stages[-1].trial for run in learning.runs[:_MOST_RUNS] if run.stages), default=0)
    trials = max(run.trials for run in learning.runs[:_MOST_RUNS])
    return min(trials, 2 * last or trials) if learning.learner.is_numeric else round(1.2 * trials + 1)


def _timeline(axes: Any, learning: Learning, staging: Staging, stages: Sequence[str]) -> None:
    runs, horizon = learning.runs[:_MOST_RUNS], _horizon(learning)
    for number, run in enumerate(runs, 1):
        # A learner that has converged stays as it is.
        stays = run.converged and not learning.learner.is_numeric
        found = list(spans(replace(run, trials=horizon) if stays else run, staging))
        bars = [(start, end - start) for _, start, end in found]
        colours = [_colour(stages.index(name)) if name in stages else "0.85" for name, _, _ in found]
        axes.broken_barh(bars, (number - 0.45, 0.9), facecolors=colours, linewidth=0)
    axes.set(xlabel="forms heard", ylabel="run", xlim=(0, horizon), ylim=(len(runs) + 0.5, 0.5))
    axes.yaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)
    axes.xaxis.get_major_locator().set_params(integer=True, nbins=5)


def _colour(stage: int) -> Any:
    from matplotlib import color_sequences

    return [*color_sequences["Set2"][:7], *color_sequences["Dark2"]][stage]


def _legends(
    above: Any,
    below: Any,
    names: Sequence[str],
    constraints: Sequence[int],
    stages: Sequence[str],
    staging: Staging,
) -> None:
    from matplotlib.patches import Patch

    def legend(axes: Any, handles: Sequence[Any], labels: Sequence[str], noun: str, total: int) -> None:
        title = noun if total == len(labels) else f"{noun}: {len(labels)} of {total:,}"
        # Labels are set afterwards, since matplotlib drops any that begins with "_".
        box = axes.legend(
            handles,
            ["."] * len(handles),
            title=title,
            loc="upper left",
            bbox_to_anchor=(1.02, 1),
            frameon=False,
        )
        for text, label in zip(box.get_texts(), labels, strict=True):
            text.set_text(visible(label))

    legend(above, above.get_lines(), [names[c] for c in constraints], "Constraints", len(names))
    legend(below, [Patch(color=_colour(n)) for n in range(len(stages))], stages, "Stages", len(staging.mappings))
