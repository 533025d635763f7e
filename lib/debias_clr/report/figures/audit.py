"""Leakage in the audited stays, beside the reference."""

import pandas as pd
from matplotlib.artist import setp
from matplotlib.figure import Figure

from debias_clr.lookup import distinct, where
from debias_clr.report.audit_views import with_stays
from debias_clr.report.figures.theme import estimates, legend, panels, reference
from debias_clr.report.labels import name


def leakage(table: pd.DataFrame) -> Figure:
    table = with_stays(where(table, metric="leakage_auc"))
    attributes, designs = distinct(table, "attribute"), distinct(table, "design")
    figure, grid = panels(len(designs), len(attributes), 2.5, sharey=True)
    for line, design in zip(grid, designs, strict=True):
        for axes, attribute in zip(line, attributes, strict=True):
            own = where(table, design=design, attribute=attribute)
            estimates(axes, own, "stays", "embedding")
            reference(axes, 0.5, "Chance")
            axes.set_title(f"{name(attribute)}: {name(design).lower()}")
            setp(axes.get_xticklabels(), rotation=40, ha="right", rotation_mode="anchor")
        line[0].set_ylabel("Fresh probe's AUC")
    return legend(figure)
