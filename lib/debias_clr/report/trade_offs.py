"""One measure against another, for every method, with both intervals."""

from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from debias_clr.errors import InputError
from debias_clr.evaluation.leakage_rows import ATTRIBUTE, RAW, STRONGEST
from debias_clr.fairness.gap_rows import ALL
from debias_clr.lookup import distinct, row, where
from debias_clr.report.gap_views import ODDS
from debias_clr.report.labels import name
from debias_clr.report.plots import DOTTED, absent, legend, panels
from debias_clr.report.theme import colours, marker

BOLD = {"ms": 8, "zorder": 4}, {"linewidth": 1.4}
FAINT = {"linewidth": 0.7, "alpha": 0.45}


@plt.rc_context()  # type: ignore[operator]
def plot_comparison(table: pd.DataFrame, outcome: str | None = None) -> Figure:
    """From `compare_debiasers`: each debiaser's change in leakage against its change on an outcome.

    `outcome` is by default the first. With none, each debiaser gets a line of its own. Changes are
    paired, so one that ran on fewer splits, an open mark, can stand with the others. Returns the
    matplotlib figure, with a panel per attribute.
    """
    outcomes = [each for each in distinct(table, "target") if each != ATTRIBUTE]
    if outcome is not None and outcome not in outcomes:
        raise InputError(f"outcome: the table has no `{outcome}`, only {outcomes}")
    outcome = outcome or next(iter(outcomes), None)
    attributes, colour = distinct(table, "attribute"), colours([RAW, *table["embedding"]])
    methods = list(colour)[1:]
    figure, grid = panels(1, len(attributes), 3.6, sharey=True)
    for axes, attribute in zip(grid[0], attributes, strict=True):
        own = where(table, attribute=attribute)
        for place, method in enumerate(methods, 1):
            changes = where(own, embedding=method, metric="auc_change")
            x = row(changes, **STRONGEST)
            level = pd.Series(-place, ["value", "low", "high"])
            y = row(changes, target=outcome) if outcome else level
            if x["splits"] == table["splits"].max():
                _cross(axes, x, y, method, colour[method], *BOLD)
            else:
                _cross(axes, x, y, method, colour[method], {"mfc": "none", "mew": 1.3}, FAINT)
        raw, chance = (row(own, embedding=RAW, metric=m, **STRONGEST) for m in ("auc", "chance"))
        if pd.isna(raw["value"]):
            absent(axes)
        axes.plot(0, 0, "*", color=colour[RAW], ms=11, label=name(RAW), zorder=5)
        axes.axvline(chance["value"] - raw["value"], label="Chance", **DOTTED)
        axes.set_title(name(attribute))
        axes.locator_params("x", nbins=4)
    if outcome:
        grid[0, 0].set_ylabel(f"Change in AUC for “{name(outcome)}”\n(higher keeps more)")
    else:
        grid[0, 0].set_yticks(range(0, -len(colour), -1), [name(key) for key in colour])
    figure.supxlabel("Change in the strongest probe's AUC (further left leaks less)", size="medium")
    return legend(figure)


def plot_gaps(table: pd.DataFrame, panel: str) -> Figure:
    """Each `method`'s equalized-odds gap against its balanced accuracy, by the column `panel`.

    The grey band is the gap that shuffled groups give with no mitigation.
    """
    table, titles = where(table, group=ALL), distinct(table, panel)
    figure, grid = panels(1, len(titles), 4.2, sharey=True)
    for axes, title in zip(grid[0], titles, strict=True):
        own = where(table, **{panel: title})
        for method, colour in colours(own["method"]).items():
            x, y = (row(own, method=method, metric=each) for each in ("balanced_accuracy", ODDS))
            mark = {"ms": 17, "mfc": "none", "zorder": 4} if method == "none" else {"ms": 6.5}
            _cross(axes, x, y, method, colour, mark, FAINT)
        chance = row(own, method="none", metric=f"{ODDS}_shuffled")
        if pd.isna(chance["value"]):
            absent(axes)
        else:
            band = chance["low"], chance["high"]
            axes.axhspan(*band, color="0.92", zorder=0, label="Shuffled: 95%")
            axes.axhline(chance["value"], label="Shuffled: mean", **DOTTED)
        axes.set_title(name(title))
        axes.locator_params("x", nbins=4)
    grid[0, 0].set(
        ylabel="Equalized-odds gap\n(difference of rates; lower is fairer)", ylim=(0, None)
    )
    figure.supxlabel("Balanced accuracy (chance is 0.5)", size="medium")
    return legend(figure, most_columns=4)


def _cross(
    axes: Axes, x: pd.Series, y: pd.Series, method: str, colour: Any, mark: dict, bars: dict
) -> None:
    mark = {"ms": 6, "zorder": 3} | mark
    axes.plot(x["value"], y["value"], marker(method), color=colour, label=name(method), **mark)
    axes.plot([x["low"], x["high"]], [y["value"]] * 2, color=colour, **bars)
    axes.plot([x["value"]] * 2, [y["low"], y["high"]], color=colour, **bars)
