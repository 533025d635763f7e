"""A conclusion is marked wherever a rerun within its tolerances could draw it the other way."""

import io

import numpy as np
import pandas as pd
import pytest

from debias_clr.report import verdict_views
from debias_clr.report.findings import fairness, leakage, outcomes, plain, verdict
from debias_clr.report.findings.phrases import CHANGE, by_direction
from debias_clr.report.tolerances import tolerance_of
from debias_clr.workflow.agreement import conclusion
from debias_clr.workflow.outputs import committed_outputs

TABLES = {out["table"]: out["csv"] for out in committed_outputs() if "csv" in out}
MAIN = ("debias_clr", "leace", "debias_clr_plus")
CHAPTERS = {
    "sc_weat": (outcomes.sc_weat, ["sc_weat"]),
    "length_of_stay": (outcomes.length_of_stay, ["length_of_stay"]),
    "leakage": (lambda table: leakage.leakage(table, MAIN), ["leakage"]),
    "plain_leakage": (plain.leakage, ["leakage"]),
    "carriers": (leakage.carriers, ["explanations", "sc_weat_by_phenotype", "changed_predictions"]),
    "planted": (leakage.planted, ["planted"]),
    "verdict": (verdict.verdicts, ["verdict"]),
    "fairness": (fairness.mitigations, ["fairness"]),
    "plain_fairness": (plain.fairness, ["fairness"]),
    "measures": (fairness.measures, ["fairness_measures"]),
    "alert": (fairness.alert, ["sepsis_counts", "sepsis_alert"]),
    "reliance": (fairness.reliance, ["reliance"]),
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
    assert verdict_views.judged(pd.Series(line | {"high": high})).startswith(words)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_conclusion_that_the_tolerances_can_turn_is_marked(chapter):
    """The default study's tables, with each row moved as far as it may go, up or down."""
    findings, names = CHAPTERS[chapter]
    tables = [pd.read_csv(io.StringIO(TABLES[name])).astype({"status": "str"}) for name in names]
    room = [0.99 * table.apply(tolerance_of, axis="columns") for table in tables]
    said, random = findings(*tables), np.random.default_rng(0)
    for _ in range(3):
        moved = []
        for table, own in zip(tables, room, strict=True):
            step = own * random.choice([-1, 1], len(table))
            moved.append(table.assign(**{e: table[e] + step for e in ("value", "low", "high")}))
        for key, text in findings(*moved).items():
            assert conclusion(text) == conclusion(said[key]) or "borderline" in said[key].lower()
