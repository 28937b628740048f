"""Blocks through the templates: HTML, LaTeX, SVG and DOT."""

from collections.abc import Iterable
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from pyotlogic.reporting.blocks import Block, visible
from pyotlogic.reporting.fitting import bands


@cache
def _xml() -> Environment:
    environment = Environment(
        loader=PackageLoader("pyotlogic.reporting"),
        autoescape=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals["bands"] = bands
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment


def html_fragment(blocks: Iterable[Block]) -> str:
    return _xml().get_template("fragment.html").render(blocks=blocks)
