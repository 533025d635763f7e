"""Verification passes on the small study's own outputs, and fails on a fault in any stage.

The store is warm, so this also shows that an edit to `lib/` gets no old fit.
"""

import pytest

NBVAL = 'DEBIAS_CLR_STUDY="$PWD/studies/small.yaml" pytest --nbval --nbval-current-env -q'
REPORT = """python -c '
from pathlib import Path
from debias_clr.workflow.agreement import compare_run
from debias_clr.workflow.verify_report import report_text
agreement = compare_run(Path("results/small/public"))
print(report_text("small", not agreement.faults, True, agreement, 60))'"""
# The file from lib/debias_clr/, the right and the wrong code, the notebook, and what it must say.
FAULTS = {
    "eICU's stays end a tenth too soon": (
        "sources/eicu.py",
        'clock["admit"]) / 60,',
        'clock["admit"]) / 66,',
        "01",
        "cohort.csv differs",
    ),
    "a long stay begins a day early": (
        "cohort/length_of_stay.py",
        "LONG_FROM_DAYS = 8",
        "LONG_FROM_DAYS = 7",
        "01",
        "cohort.csv differs",
    ),
    "a text is the sum of its tokens, and not their mean": (
        "features/text.py",
        "(sums / self._lengths[:, None])",
        "sums",
        "02",
        "feature_blocks.csv differs",
    ),
    "the least informative features are selected": (
        "debiasers/selection.py",
        "-self.scores_.round(12)",
        "self.scores_.round(12)",
        "03",
        "selection.csv differs",
    ),
    "Algorithm 1 takes the mean of a stay's own group": (
        "debiasers/algorithm1_counterfactuals.py",
        "1 - groups",
        "groups",
        "04",
        "counterfactuals.csv differs",
    ),
    "LARS forgets its momentum": (
        "debiasers/lars.py",
        "v.mul_(self.momentum)",
        "v.mul_(0)",
        "05",
        "loss_curves.csv differs",
    ),
    "Algorithm 2 has a slightly wrong denominator": (
        "evaluation/algorithm2_sc_weat.py",
        "gap / deviation",
        "gap / deviation**0.9",
        "06",
        "sc_weat.csv differs",
    ),
    "a probe is trained on the stays that it scores": (
        "evaluation/probing.py",
        "(fold != each, fold == each)",
        "(fold >= 0, fold == each)",
        "08",
        "leakage.csv differs",
    ),
    "false alarms are a share of the flags": (
        "fairness/gaps.py",
        '"false_positive_rate": ([1], [0, 1])',
        '"false_positive_rate": ([1], [1, 3])',
        "13",
        "fairness.csv differs",
    ),
    "reweighting favours the larger group": (
        "fairness/mitigations/preprocessing.py",
        "weights / weights.mean()",
        "(weights.mean() / weights) ** 4",
        "13",
        "fairness.csv differs",
    ),
    "an audit's probe is trained on the stays that it scores": (
        "pipeline/monitor.py",
        "usable & (fold != each)",
        "usable",
        "17",
        "pipeline_references.csv differs",
    ),
    "a sentence's numbers change size and sign": (
        "report/phrases.py",
        "{number(values.max(), digits)}",
        "{number(-10 * values.max(), digits)}",
        "04",
        "A sentence changed",
    ),
    "two columns of a printed table are swapped": (
        "../../notebooks/04_counterfactuals.ipynb",
        "3) for m in METRICS",
        "3) for m in METRICS[::-1]",
        "04",
        "The printed table `counterfactuals` changed",
    ),
}


@pytest.fixture(scope="module")
def accepted(extended):
    extended.shell("debias-clr accept studies/small.yaml")
    return extended


def test_a_rerun_agrees(accepted):
    assert " passed" in accepted.shell(f"{NBVAL} notebooks/[0-9]*")


@pytest.mark.parametrize("fault", FAULTS)
def test_a_seeded_fault_fails(accepted, fault):
    file, right, wrong, notebook, message = FAULTS[fault]
    with accepted.edited(f"lib/debias_clr/{file}", right, wrong):
        assert message in accepted.shell(f"{NBVAL} notebooks/{notebook}*", succeeds=False)


def test_a_hand_edited_result_of_make_extended_fails(accepted):
    """The edit is in a last decimal, which no page shows."""
    file = "data/extended/small/ablations.csv"
    value = next(cell for cell in (accepted.top / file).read_text().split(",") if "0." in cell)
    with accepted.edited(file, f",{value},", f",{value}1,"):
        said = accepted.shell(f"{NBVAL} -x notebooks/12*", succeeds=False)
    assert "ablations.csv is not as `make extended` wrote it" in said


def test_a_notebook_without_outputs_fails(accepted):
    accepted.shell("jupyter nbconvert --clear-output notebooks/04*.ipynb --output bare")
    try:
        assert "no committed output" in accepted.shell(
            f"{NBVAL} -x notebooks/bare.ipynb", succeeds=False
        )
    finally:
        (accepted.top / "notebooks/bare.ipynb").unlink()


def test_the_report_names_the_machine_and_each_fault_but_no_folder(accepted):
    report = accepted.shell(REPORT)
    assert "results of small reproduce" in report and "No number moved" in report
    assert "Processor: " in report and "torch 2." in report and str(accepted.top) not in report
    table, findings = "results/small/public/tables/", "results/small/public/findings/"
    with (
        accepted.edited(f"{table}training.csv", ",last_loss,", ",last_loss,1"),
        accepted.edited(f"{findings}training.json", "encoders move it", "encoders keep it"),
    ):
        report = accepted.shell(REPORT)
    assert "do NOT reproduce" in report and "training.csv differs" in report
    assert "A conclusion changed" in report and "| training " in report
