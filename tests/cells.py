"""Running the notebooks' own cells in a test."""

from dataclasses import replace
from functools import cache

import matplotlib.pyplot as plt

from debias_clr.project import DEFAULT_STUDY
from debias_clr.report.writer import Report, as_figure
from debias_clr.study import load_study
from debias_clr.workflow.cells import computing_cells, presenting_cells, run_cells
from debias_clr.workflow.order import committed_tables

_committed_tables = cache(committed_tables)
_presenting_cells = cache(presenting_cells)


@cache
def default_study():
    return load_study(DEFAULT_STUDY)


def committed(name):
    """A copy of the default study's table."""
    return _committed_tables()[name].copy()


def computed(notebook, run, until=None):
    """The variables that the computing cells leave. Their tables are in `run.report.tables`.

    With `until`, it stops after the first cell that makes a variable or a table of this name.
    """
    run = replace(run, notebook=notebook)
    given = {"run": run, "study": run.study, "store": run.store, "report": run.report}
    for variables in run_cells(notebook, computing_cells(notebook), **given):
        if until in variables or until in run.report.tables:
            return variables
    assert until is None, f"{notebook} makes no `{until}`"
    return variables


def table_of(notebook, run, name):
    """The table that the computing cells publish under this name."""
    computed(notebook, run)
    return run.report.tables[name]


def defined(notebook):
    """The variables of the `definitions` cells."""
    *_, variables = run_cells(notebook, _presenting_cells(notebook, ("definitions",)))
    return variables


class CapturingReport(Report):
    """Starts from the committed tables, with some replaced. Keeps the findings and the figures."""

    def __init__(self, tables):
        super().__init__(None, public_data=True)
        assert tables.keys() <= _committed_tables().keys()
        self.tables = {name: own.copy() for name, own in (_committed_tables() | tables).items()}
        self.said, self.drawn = {}, {}

    def findings(self, name, findings):
        self.said[name] = findings

    def figure(self, name, figure):
        self.drawn[name] = as_figure(figure)
        plt.close(self.drawn[name])


def findings_of(notebook, **tables):
    """By name, what the `wording` cells say of the committed tables, with these in their place."""
    return _presented(notebook, "wording", tables).said


def figures_of(notebook, **tables):
    """By name, what the `figure` cells draw from the same."""
    plt.switch_backend("agg")
    return _presented(notebook, "figure", tables).drawn


def _presented(notebook, kind, tables):
    report, cells = CapturingReport(tables), _presenting_cells(notebook, (kind,))
    list(run_cells(notebook, cells, study=default_study(), report=report))
    return report
