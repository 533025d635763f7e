import numpy as np
import pandas as pd
import pytest

from cells import findings_of
from debias_clr import InputError
from debias_clr.project import project_file
from debias_clr.report.layout import counts
from debias_clr.report.phrases import CHANGE, by_direction
from debias_clr.report.published import published
from debias_clr.workflow.accept import BLOCK, readme_findings
from debias_clr.workflow.order import committed_outputs
from debias_clr.workflow.run import open_run
from extracts import write_study

COUNTS = pd.DataFrame(
    {
        "level": list("abcd"),
        "metric": "stays",
        "value": [0, 30, 11, 103],
        "patients": [0, 10, 11, 90],
    }
)


@pytest.fixture
def report_of(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda **settings: open_run(write_study(tmp_path, **settings)).report


def test_small_counts_of_patients_are_suppressed_and_the_rest_rounded(report_of):
    table = report_of().table("counts", COUNTS)
    np.testing.assert_array_equal(table["value"], [0, np.nan, 11, 105])
    assert "suppressed" in table["status"][1]
    assert "patients" not in table


def test_open_data_are_exact(report_of):
    assert list(report_of(public_data=True).table("counts", COUNTS)["value"]) == [0, 30, 11, 103]


def test_by_hand_it_writes_to_scratch_and_formulas_stay_text(report_of, tmp_path):
    report_of().table("counts", COUNTS.assign(level="=1+1"))
    assert not (tmp_path / "results/ward/public").exists()
    assert (
        "\n'=1+1,"
        in (tmp_path / "results/ward/private/scratch/public/tables/counts.csv").read_text()
    )


def test_only_what_was_made_from_a_published_table_is_shown(report_of, tmp_path):
    report = report_of()
    for view in (COUNTS, counts(COUNTS.assign(low=None, status=None), ["level"])):
        with pytest.raises(InputError, match="not made from a published table"):
            report.show("counts", view)
    assert not list(tmp_path.rglob("views/*"))
    report.show("counts", counts(report.table("counts", COUNTS), ["level"]))
    assert "105" in next(tmp_path.rglob("counts.md")).read_text()


def test_a_view_is_a_csv_too_with_its_counts_protected_and_its_formulas_text(report_of, tmp_path):
    report = report_of()
    view = counts(report.table("counts", COUNTS.assign(level=[*"abc", "=1+1"])), ["level"])
    report.show("shown", view.set_axis(["@ward", "Stays †"], axis="columns"))
    text = next(tmp_path.rglob("views/shown.csv")).read_text(encoding="utf-8")
    assert text.splitlines() == [
        "\N{BYTE ORDER MARK}'@ward,Stays †",
        "A,0",
        "B,–",
        "C,11",
        "'=1+1,105",
    ]


def test_words_follow_the_interval():
    bounds = {"a": (-2, -1), "b": (-1, -0.0001), "c": (1, 2), "d": (-3, -2), "e": (np.nan, np.nan)}
    rows = {key: pd.Series(pair, ["low", "high"]) for key, pair in bounds.items()}
    assert by_direction(rows, CHANGE) == (
        "falls for a and d; rises for c; shows no clear change for b; cannot be estimated for e"
        " (borderline: b)"
    )


def test_the_published_numbers_agree_with_the_papers_text():
    cohort = published("cohort").groupby("characteristic")["published"].sum()
    assert list(cohort[["gender", "ethnicity", "length of stay"]]) == [2429] * 3
    best = published("attribute_prediction").groupby("attribute")["published"].max()
    assert best.to_dict() == {"gender": 0.702, "ethnicity": 0.863}
    kappa = findings_of("07_length_of_stay")["length_of_stay"]["kappa"]
    assert kappa.startswith("In 25 of the 30 rows")


def test_the_readme_states_the_committed_findings():
    committed = {out["name"]: out["findings"] for out in committed_outputs() if "findings" in out}
    assert committed
    stated = BLOCK.search(project_file("README.md").read_text())[0]
    assert sorted(stated.splitlines()) == sorted(readme_findings(committed).splitlines())
