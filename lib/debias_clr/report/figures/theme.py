"""One theme, and one colour per method, for every figure."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from debias_clr.lookup import distinct, where
from debias_clr.report.labels import name

PALETTE = sns.color_palette("colorblind")
BEFORE = {"under_sampling": "v", "over_sampling": "^", "reweighting": "s"}
DURING = {
    "prejudice_remover": "v",
    "adversarial_learning": "^",
    "interpretable_model": "s",
    "one_model_per_group": "D",
    "transfer_learning": "P",
}
AFTER = {
    "equalized_odds": "v",
    "risk_adjustment": "^",
    "reranking": "s",
    "direct_effect_removal": "D",
}
COLOURS = {
    "raw": "0.4",
    "debias_clr": PALETTE[0],
    "debias_clr_r": PALETTE[1],
    "debias_clr_plus": PALETTE[2],
    "leace": PALETTE[4],
    "inlp": PALETTE[3],
    "adversarial": PALETTE[5],
    **dict.fromkeys(
        ("centred", "untrained", "shuffled", "dropped", "pca", "random_projection"), "0.25"
    ),
    # Mitigations take the colour of their stage: none, before, in and after training.
    **dict.fromkeys(("none", "given_the_attribute"), "0.15"),
    **dict.fromkeys(BEFORE, PALETTE[5]),
    **dict.fromkeys(DURING, PALETTE[3]),
    **dict.fromkeys(AFTER, PALETTE[9]),
    "all": "0.4",
    "sensitive": PALETTE[3],
    "This study": PALETTE[9],
    "Published": "0.7",
}
# The controls share a colour, and differ in shape.
MARKERS = {
    **BEFORE,
    **DURING,
    **AFTER,
    "none": "*",
    "given_the_attribute": "X",
    "adversarial": "h",
    "inlp": "<",
    "centred": "s",
    "untrained": "v",
    "shuffled": "^",
    "dropped": "X",
    "pca": "D",
    "random_projection": "P",
}
WIDTH = 9.0


def panels(
    rows: int, columns: int, height: float, **shared: str | bool
) -> tuple[Figure, np.ndarray]:
    """`height` is that of one row, in inches."""
    settings = {"text.parse_math": False, "svg.hashsalt": "debias-clr", "grid.color": "0.92"}
    sns.set_theme("paper", "whitegrid", PALETTE, "DejaVu Sans", font_scale=1.05, rc=settings)
    size = WIDTH, height * rows + 0.5
    return plt.subplots(rows, columns, figsize=size, layout="constrained", squeeze=False, **shared)  # type: ignore[call-overload]


def estimates(axes: Axes, table: pd.DataFrame, x: str, hue: str, column: str = "value") -> None:
    """Points with their intervals, side by side. `column="published"` draws the paper's values."""
    order, hues = distinct(table, x), distinct(table, hue)
    for place, level in enumerate(hues):
        rows = where(table, **{hue: level})
        at = rows[x].map(order.index) + (place - (len(hues) - 1) / 2) * min(0.2, 0.7 / len(hues))
        colour, ours = COLOURS.get(level, PALETTE[9]), column == "value"
        axes.plot(at, rows[column], "o" if ours else "D", color=colour, label=name(level), ms=4.5)
        if ours:
            axes.vlines(at, rows["low"], rows["high"], color=colour)
    axes.set_xticks(range(len(order)), [name(level) for level in order])
    axes.set_xlim(-0.5, max(len(order), 1) - 0.5)
    axes.grid(False, axis="x")
    if table[column].isna().all():
        absent(axes, "Not available" if column == "value" else "Not in the paper")


def absent(axes: Axes, text: str = "Not available") -> None:
    axes.text(0.5, 0.65, text, transform=axes.transAxes, ha="center", color="0.4")


def reference(axes: Axes, level: float, label: str) -> None:
    axes.axhline(level, color="0.15", linestyle=":", linewidth=1, label=label)


def legend(figure: Figure, most_columns: int = 5) -> Figure:
    """One legend above all panels."""
    entries: dict = {}
    for axes in figure.axes:
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True):
            entries.setdefault(label, handle)
        if own := axes.get_legend():
            own.remove()
    if entries:
        columns = min(len(entries), most_columns)
        figure.legend(
            entries.values(), entries, loc="outside upper center", ncols=columns, frameon=False
        )
    return figure
