"""How a result shows itself at the Python prompt and in a notebook."""

from pyotlogic.model.results import Result
from pyotlogic.reporting.answers import describe
from pyotlogic.reporting.folding import excerpt
from pyotlogic.reporting.text import PAGE_WIDTH, lines

# A stream of rankings may never end, and a notebook keeps all that it shows.
_MOST = 50


def as_text(result: Result) -> str:
    return "\n".join(lines(excerpt(describe(result), _MOST), PAGE_WIDTH))


def as_html(result: Result) -> str:
    from pyotlogic.reporting.markup import render

    return render("fragment.html", blocks=excerpt(describe(result), _MOST))
