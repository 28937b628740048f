"""Blocks through the templates. Every value is escaped for its format, so a label stays text."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from pyotlogic.reporting import fitting
from pyotlogic.reporting.blocks import Diagram, visible

_LATEX = {
    **{special: "\\" + special for special in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    '"': r"\textquotedbl{}",
}
# TeX would join these pairs into a dash or a quotation mark, and two spaces into one.
_JOINED = re.compile(r"([-<>, ])(?=\1)")


def latex(text: str) -> str:
    r"""Text that LaTeX prints as it is.

    >>> print(latex(r"☞ \input{x} -- 5%"))
    \sign{☞} \textbackslash{}input\{x\} -{}- 5\%
    """
    spelt = (rf"\sign{{{c}}}" if c > "\u2100" and unicodedata.category(c)[0] in "SP" else c for c in text)
    return _JOINED.sub(r"\1{}", "".join(_LATEX.get(piece, piece) for piece in spelt))


def _dot(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def _draw(diagram: Diagram) -> object:
    # networkx is slow to import, and most pages have no diagram.
    from pyotlogic.reporting.layout import draw

    return draw(diagram)


@cache
def _environment(suffix: str) -> Environment:
    quoting: dict[str, Callable[[str], str]] = {"tex": latex, "dot": _dot}
    quote = quoting.get(suffix, escape)

    def finalize(value: object) -> object:
        if isinstance(value, float):
            return f"{round(value, 2):g}"
        return quote(visible(value)) if isinstance(value, str) and not isinstance(value, Markup) else value

    environment = Environment(
        loader=PackageLoader("pyotlogic.reporting"),
        autoescape=quote is escape,
        finalize=finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    if suffix == "tex":
        environment.block_start_string, environment.block_end_string = "<%", "%>"
        environment.variable_start_string, environment.variable_end_string = "<<", ">>"
        environment.comment_start_string, environment.comment_end_string = "<#", "#>"
    environment.globals.update(bands=fitting.bands, ems=fitting.ems, draw=_draw)
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment


def render(template: str, **values: Any) -> str:
    return _environment(template.rpartition(".")[2]).get_template(template).render(values)
