"""Makes nbval compare what the public writer wrote, in place of the cells' text."""

import os

import pytest
from nbval.plugin import IPyNbCell

from debias_clr.report.outputs import CHECKED
from debias_clr.workflow.agreement import replay_differences
from debias_clr.workflow.state import REPLAYING

os.environ[REPLAYING] = "1"  # The notebooks' kernels inherit it.


def checked(outputs):
    return [output for output in outputs if CHECKED in output.get("metadata", {})]


def compare_outputs(self, test, ref, skip_compare=None):
    committed, rerun = checked(ref), checked(test)
    if len(committed) != len(rerun):
        self.comparison_traceback = [f"{len(committed)} results committed, {len(rerun)} made."]
    else:
        pairs = zip(committed, rerun, strict=True)
        self.comparison_traceback = [line for pair in pairs for line in replay_differences(*pair)]
    return not self.comparison_traceback


IPyNbCell.compare_outputs = compare_outputs


def pytest_runtest_setup(item):
    """nbval would pass such a cell without comparing anything."""
    if isinstance(item, IPyNbCell) and (
        item.cell.execution_count is None or not item.options["check"]
    ):
        pytest.fail(
            "This cell has no committed output to compare. Run `make accept`.", pytrace=False
        )
