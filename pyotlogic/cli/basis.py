from typing import Annotated

from typer import Option

import pyotlogic
from pyotlogic.cli.shared import question
from pyotlogic.model.analysis import Analysis
from pyotlogic.model.results import Result
from pyotlogic.model.settings import BasisKind


@question
def command(
    analysis: Analysis,
    kind: Annotated[BasisKind, Option(case_sensitive=False, help="The fewest Ls, or all.")] = BasisKind.SKELETAL,
) -> Result:
    """Give the ranking arguments, each with the data that prove it."""
    return pyotlogic.basis(analysis, kind)
