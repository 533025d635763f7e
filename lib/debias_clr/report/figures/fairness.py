"""Gaps against accuracy, calibration, and what the model relies on."""

import pandas as pd
from matplotlib.figure import Figure

from debias_clr.lookup import distinct, row, where
from debias_clr.report.fairness_views import ALL, ODDS, single_attributes, with_methods
from debias_clr.report.figures.theme import (
    COLOURS,
    MARKERS,
    PALETTE,
    absent,
    estimates,
    legend,
    panels,
)
from debias_clr.report.labels import name

GROUP_COLOURS = PALETTE[3], PALETTE[9]


def gap_against_accuracy(table: pd.DataFrame) -> Figure:
    return _scatter(single_attributes(table), "attribute")


def alerts(table: pd.DataFrame) -> Figure:
    return _scatter(with_methods(table), "outcome")


def _scatter(table: pd.DataFrame, panel: str) -> Figure:
    table, titles = where(table, group=ALL), distinct(table, panel)
    figure, grid = panels(1, len(titles), 4.2, sharey=True)
    for axes, title in zip(grid[0], titles, strict=True):
        own = where(table, **{panel: title})
        for method in distinct(own, "method"):
            x, y = (
                row(own, method=method, metric=metric) for metric in ("balanced_accuracy", ODDS)
            )
            colour, marker = COLOURS[method], MARKERS.get(method, "o")
            style = (
                {"ms": 17, "mfc": "none", "zorder": 4}
                if method == "none"
                else {"ms": 6.5, "zorder": 3}
            )
            axes.plot(x["value"], y["value"], marker, color=colour, label=name(method), **style)
            bars = {"color": colour, "linewidth": 0.7, "alpha": 0.45}
            axes.plot([x["low"], x["high"]], [y["value"]] * 2, **bars)
            axes.plot([x["value"]] * 2, [y["low"], y["high"]], **bars)
        chance = row(own, method="none", metric=f"{ODDS}_shuffled")
        if pd.isna(chance["value"]):
            absent(axes)
        else:
            axes.axhspan(
                chance["low"], chance["high"], color="0.92", zorder=0, label="Shuffled: 95%"
            )
            axes.axhline(chance["value"], color="0.15", ls=":", lw=1, label="Shuffled: mean")
        axes.set_title(name(title))
        axes.locator_params("x", nbins=4)
    grid[0, 0].set(
        ylabel="Equalized-odds gap\n(difference of rates; lower is fairer)", ylim=(0, None)
    )
    figure.supxlabel("Balanced accuracy (chance is 0.5)", size="medium")
    return legend(figure, most_columns=4)


def calibration(table: pd.DataFrame) -> Figure:
    table, attributes = where(table, embedding="raw"), distinct(table, "attribute")
    figure, grid = panels(1, len(attributes), 2.8, sharex=True, sharey=True)
    for axes, attribute in zip(grid[0], attributes, strict=True):
        own = where(table[table["group"] != ALL], attribute=attribute)
        for group, colour in zip(distinct(own, "group"), GROUP_COLOURS, strict=False):
            lines = where(own, group=group)
            x, y = (
                lines[lines["metric"].str.startswith(part)] for part in ("predicted", "observed")
            )
            axes.plot(x["value"], y["value"], "o-", color=colour, ms=4, label=name(group))
            axes.vlines(x["value"], y["low"], y["high"], color=colour)
        if own["value"].isna().all():
            absent(axes)
        else:
            axes.legend(frameon=False, loc="upper left")
        axes.axline((0, 0), slope=1, color="0.15", linestyle=":", linewidth=1)
        axes.set(title=name(attribute), xlabel="Predicted risk of a long stay")
    grid[0, 0].set_ylabel("Share of long stays")
    return figure


def reliance(table: pd.DataFrame) -> Figure:
    attributes, table = distinct(table, "attribute"), where(table, metric="shap_size")
    figure, grid = panels(2, len(attributes), 2.0, sharey=True)
    for column, attribute in zip(grid.T, attributes, strict=True):
        own = where(table, attribute=attribute)
        groups = distinct(own[own["group"] != ALL], "group") or [ALL, ALL]
        for axes, group in zip(column, groups, strict=True):
            estimates(axes, where(own, group=group), "block", "embedding")
            axes.set_title(name(attribute if group == ALL else group))
    for axes in grid[:, 0]:
        axes.set(ylabel="Mean size of SHAP\n(log odds)", ylim=(0, None))
    return legend(figure)
