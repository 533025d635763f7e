"""What each method leaves of the attribute, and what it costs."""

import pandas as pd
from matplotlib.figure import Figure

from debias_clr.lookup import distinct, row, where
from debias_clr.report.figures.theme import (
    COLOURS,
    MARKERS,
    absent,
    estimates,
    legend,
    panels,
    reference,
)
from debias_clr.report.labels import name
from debias_clr.report.leakage_views import STRONGEST


def trade_off(table: pd.DataFrame) -> Figure:
    """Paired changes from raw, so that a method run on fewer splits can stand with the others."""
    attributes = distinct(table, "attribute")
    figure, grid = panels(1, len(attributes), 3.6, sharey=True)
    for axes, attribute in zip(grid[0], attributes, strict=True):
        own = where(table, attribute=attribute)
        leaks, uses = where(own, **STRONGEST), where(own, target="long_stay", metric="auc_change")
        for method in distinct(uses, "embedding"):
            x, y = row(leaks, embedding=method, metric="auc_change"), row(uses, embedding=method)
            main, colour = x["splits"] == table["splits"].max(), COLOURS[method]
            style = (
                {"ms": 8, "zorder": 4}
                if main
                else {"ms": 6, "mfc": "none", "mew": 1.3, "zorder": 3}
            )
            axes.plot(
                x["value"],
                y["value"],
                MARKERS.get(method, "o"),
                color=colour,
                label=name(method),
                **style,
            )
            bars = {
                "color": colour,
                "linewidth": 1.4 if main else 0.6,
                "alpha": 1 if main else 0.45,
            }
            axes.plot([x["low"], x["high"]], [y["value"]] * 2, **bars)
            axes.plot([x["value"]] * 2, [y["low"], y["high"]], **bars)
        raw, chance = (row(leaks, embedding="raw", metric=m)["value"] for m in ("auc", "chance"))
        if pd.isna(raw):
            absent(axes)
        axes.plot(0, 0, "*", color=COLOURS["raw"], ms=11, label="Raw", zorder=5)
        axes.axvline(chance - raw, color="0.15", linestyle=":", linewidth=1, label="Chance")
        axes.set_title(name(attribute))
        axes.locator_params("x", nbins=4)
    grid[0, 0].set_ylabel("Change in long-stay AUC\n(higher keeps more use)")
    figure.supxlabel("Change in the strongest probe's AUC (further left leaks less)", size="medium")
    return legend(figure)


def leakage(table: pd.DataFrame) -> Figure:
    table = where(table, splits=table["splits"].max(), **STRONGEST)
    attributes = distinct(table, "attribute")
    figure, grid = panels(1, len(attributes), 2.8, sharey=True)
    for axes, attribute in zip(grid[0], attributes, strict=True):
        own = where(table, attribute=attribute)
        estimates(axes, where(own, metric="auc"), "attribute", "embedding")
        reference(axes, row(own, embedding="raw", metric="chance")["value"], "Chance")
    grid[0, 0].set_ylabel("Strongest probe's AUC")
    return legend(figure)


def planted(table: pd.DataFrame) -> Figure:
    table = where(table, embedding="raw", **STRONGEST)
    kinds = distinct(table, "attribute")
    figure, grid = panels(1, len(kinds), 2.8, sharey=True)
    for axes, kind in zip(grid[0], kinds, strict=True):
        own = where(table, attribute=kind)
        estimates(axes, where(own, metric="auc"), "rows", "embedding")
        for metric, label, line in (
            ("chance", "Chance", ":"),
            ("best_possible_auc", "Best possible", "--"),
        ):
            axes.plot(
                where(own, metric=metric)["value"].to_numpy(), line, color="0.15", lw=1, label=label
            )
        axes.set(title=f"Planted {kind}", xlabel="Synthetic rows (half held out)")
    grid[0, 0].set_ylabel("Strongest probe's AUC")
    return legend(figure)


def early(table: pd.DataFrame) -> Figure:
    figure, grid = panels(1, 1, 2.6)
    estimates(grid[0, 0], where(table, metric="auc"), "inputs", "embedding")
    reference(grid[0, 0], 0.5, "Chance")
    grid[0, 0].set_ylabel("AUC for a long stay")
    return legend(figure)
