"""Boxes and arrows."""

from itertools import pairwise

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from debias_clr.report.plots import panels


def canvas(height: float) -> tuple[Figure, Axes]:
    """An empty figure, so many inches high, whose coordinates run from 0 to 1."""
    figure, grid = panels(1, 1, height)
    grid[0, 0].set_axis_off()
    return figure, grid[0, 0]


def box(axes: Axes, x: float, y: float, text: str, colour: object = "0.7") -> Text:
    """Draw a text in a frame around this point, and return it."""
    frame = {"boxstyle": "round,pad=0.55", "facecolor": "0.98", "edgecolor": colour, "lw": 1.5}
    return axes.text(x, y, text, ha="center", va="center", bbox=frame, linespacing=1.4)


def arrows(axes: Axes, *boxes: Text) -> None:
    """Draw an arrow from each box to the next."""
    for start, end in pairwise(boxes):
        style = {"arrowstyle": "-|>", "color": "0.3"}
        frames = {"patchA": start.get_bbox_patch(), "patchB": end.get_bbox_patch()}
        axes.annotate("", end.get_position(), start.get_position(), arrowprops=style | frames)
