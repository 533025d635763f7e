"""A conclusion is marked wherever a rerun within its tolerances could draw it the other way."""

import numpy as np
import pandas as pd
import pytest

from cells import committed, defined, findings_of
from debias_clr.report.phrases import CHANGE, by_direction
from debias_clr.report.tolerances import tolerance_of
from debias_clr.workflow.agreement import conclusion

# Each notebook that draws conclusions, and the tables that it draws them from.
CHAPTERS = {
    "06_sc_weat": ["sc_weat"],
    "07_length_of_stay": ["length_of_stay"],
    "08_leakage": ["leakage"],
    "09_what_carries_it": ["explanations", "sc_weat_by_phenotype", "changed_predictions"],
    "10_planted_bias": ["planted"],
    "12_verdict": ["verdict"],
    "13_fairness": ["fairness", "fairness_measures"],
    "14_sepsis_alert": ["sepsis_counts", "sepsis_alert"],
    "16_what_models_rely_on": ["reliance"],
}


def change(low, high):
    return pd.Series({"metric": "auc_change", "model": "linear", "low": low, "high": high})


def test_only_an_interval_that_ends_near_the_line_is_borderline():
    rows = {"a": change(-0.2, -0.1), "b": change(-0.2, -0.01), "c": change(-0.2, 0.01)}
    assert by_direction(rows | {"d": change(-0.1, 0.1)}, CHANGE) == (
        "falls for a and b; shows no clear change for c and d (borderline: b and c)"
    )


@pytest.mark.parametrize(
    ("high", "words"),
    [(-0.1, "Supported:"), (-0.001, "Supported (borderline):"), (0.1, "Inconclusive:")],
)
def test_a_verdict(high, words):
    line = {"claim": "sc_weat_falls", "metric": "difference", "value": -0.2, "low": -0.3}
    assert defined("12_verdict")["judged"](pd.Series(line | {"high": high})).startswith(words)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_conclusion_that_the_tolerances_can_turn_is_marked(chapter):
    """The default study's tables, with each row moved as far as it may go, up or down."""
    tables = {name: committed(name) for name in CHAPTERS[chapter]}
    room = {name: 0.99 * own.apply(tolerance_of, axis="columns") for name, own in tables.items()}
    said, random = findings_of(chapter), np.random.default_rng(0)
    assert said
    for _ in range(3):
        moved = {}
        for name, table in tables.items():
            step = room[name] * random.choice([-1, 1], len(table))
            moved[name] = table.assign(**{e: table[e] + step for e in ("value", "low", "high")})
        for name, findings in findings_of(chapter, **moved).items():
            for key, text in findings.items():
                before = said[name][key]
                assert conclusion(text) == conclusion(before) or "borderline" in before.lower()
