"""The tutorial, and a class that a study file names."""

import json
import sys

import nbformat
import pandas as pd
import pytest

from debias_clr import InputError
from debias_clr.workflow.launch import run_study
from extracts import write_study

CHECK = """
shares = strongest.query("metric == 'leakage_removed'").set_index("embedding")["value"]
assert shares.notna().all() and abs(shares["centred"]) < 0.05, shares
assert shares["mean_gap"] != shares["centred"], shares
"""


def test_the_tutorial_runs_and_has_leakage_to_measure(project):
    tutorial = nbformat.read(project.top / "notebooks/tutorial_your_own_debiaser.ipynb", 4)
    tutorial.cells.append(nbformat.v4.new_code_cell(CHECK))
    nbformat.write(tutorial, project.top / "checked.ipynb")
    project.shell("pytest --nbval-lax --nbval-current-env -q -p no:cacheprovider checked.ipynb")


def test_a_named_class_is_compared_for_leakage_and_fairness_and_never_saved(own):
    for name in ("leakage", "fairness", "reliance"):
        table = pd.read_csv(own[1] / f"public/tables/{name}.csv")
        assert table.query("embedding == 'mine'")["value"].notna().any(), name
    assert "With Mine the equalized-odds gap" in (own[1] / "book/fairness.html").read_text()
    manifest = json.loads((own[1] / "private/pipeline/pipeline.json").read_bytes())
    assert "mine" not in {entry["method"] for entry in manifest["debiasers"]}
    assert "my_module" not in json.dumps(manifest)


def test_only_run_imports_it(project):
    with project.edited(
        "own/my_module.py", "class Mine", "raise SystemExit('imported')\nclass Mine"
    ):
        project.shell("debias-clr check own/study.yaml")
        project.shell("debias-clr apply own/study.yaml own/extract --out results/unimported.csv")
        assert "imported" in project.shell("debias-clr run own/study.yaml", succeeds=False)
    (project.top / "results/unimported.csv").unlink()


@pytest.mark.parametrize(
    ("name", "entry", "cause"),
    [
        ("mine", {"class": "no_such_module:Mine"}, "No module named"),
        ("mine", {"class": "sklearn.decomposition:PCA", "parameters": {"rank": 2}}, "'rank'"),
        ("mine", {"class": "sklearn.manifold:TSNE"}, "needs `fit` and `transform`"),
        ("reweighting", {"class": "sklearn.decomposition:PCA"}, "is a mitigation"),
    ],
)
def test_a_class_that_cannot_be_used_fails_before_any_work(
    tmp_path, monkeypatch, name, entry, cause
):
    monkeypatch.setenv("DEBIAS_CLR_RESULTS", str(tmp_path / "results"))
    monkeypatch.setattr("sys.path", [*sys.path])
    with pytest.raises(InputError, match=cause):
        run_study(write_study(tmp_path, debiasers={name: entry}))
    assert not (tmp_path / "results").exists()
