"""Each figure is drawn from the published tables alone, whatever they hide or add."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

from cells import committed, figures_of
from debias_clr.lookup import where
from debias_clr.report.disclosure import NUMBERS, SUPPRESSED
from debias_clr.report.labels import name
from debias_clr.report.theme import STYLES
from debias_clr.workflow.order import committed_outputs, committed_tables, notebooks


def all_figures(**tables):
    figures = {}
    for notebook in notebooks():
        figures |= figures_of(notebook, **tables)
    for figure in figures.values():
        figure.draw_without_rendering()
    return figures


def committed_figures():
    names = {output["figure"] for output in committed_outputs() if "figure" in output}
    assert names
    return names


def test_the_figure_cells_draw_every_committed_figure_from_the_tables():
    assert set(all_figures()) == committed_figures()


def test_every_figure_is_still_drawn_with_every_number_suppressed():
    hidden = dict.fromkeys(NUMBERS, np.nan) | {"status": SUPPRESSED}
    tables = {key: table.assign(**hidden) for key, table in committed_tables().items()}
    assert set(all_figures(**tables)) == committed_figures()


def colours_in(figure):
    """By label, the colour of each entry of the legend."""
    (legend,), found = figure.legends, {}
    for text, mark in zip(legend.texts, legend.legend_handles, strict=True):
        colour = mark.get_color() if hasattr(mark, "get_color") else mark.get_facecolor()
        found[text.get_text()] = to_hex(colour)
    return found


@pytest.mark.parametrize("names", [["Mine"], ["Mine", "Yours"]])
def test_a_users_debiaser_has_a_colour_of_its_own(names):
    table = committed("leakage")
    added = [where(table, embedding="leace").assign(embedding=each) for each in names]
    figures = figures_of("08_leakage", leakage=pd.concat([table, *added], ignore_index=True))
    ours = {to_hex(style.colour) for style in STYLES.values()}
    assert figures
    for figure in figures.values():
        colours = colours_in(figure)
        for each in names:
            own = colours.pop(name(each))
            assert own not in {*colours.values(), *ours}
