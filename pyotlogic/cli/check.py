from typing import Annotated

from typer import Option

import pyotlogic
from pyotlogic.cli.shared import question
from pyotlogic.model.analysis import Analysis
from pyotlogic.model.results import Result


@question
def command(
    analysis: Analysis,
    repair: Annotated[bool, Option("--repair", help="Find a smallest set of rows to give up.")] = False,
) -> Result:
    """Say whether some ranking fits the data, and if not, why."""
    return pyotlogic.check(analysis, repair=repair)
