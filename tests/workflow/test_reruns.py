import json
import re
import shutil

import pandas as pd
import pytest

# What would rerun, without running it.
PLAN = (
    "DEBIAS_CLR_STUDY=studies/small.yaml "
    "snakemake --dry-run --cores 1 --nolock --rerun-triggers mtime"
)
ALL = "01 02 03 04 05 06 07 08 09 10 11 12 13 14 15 16 17 book"


def test_a_killed_run_has_no_book_and_resumes_where_it_was(project):
    assert not project.book_after_kill
    assert project.resumed == ALL.split()[3:]


def test_a_second_run_does_nothing(project):
    project.jobs()
    assert project.jobs() == []


def test_the_layout_of_results(project):
    stays, features = (
        pd.read_parquet(project.results / f"private/{name}.parquet")
        for name in ("stays", "features")
    )
    assert features.index.name == "stay_id" and features.index.equals(stays.index)
    assert features.shape[1] == 2 * 384 + 6 * 8 and features.notna().all(axis=None)
    assert (project.results / "private").stat().st_mode & 0o077 == 0
    for name in ("attribute_prediction", "sc_weat", "length_of_stay"):
        table = pd.read_csv(project.results / f"public/tables/{name}.csv")
        assert set(table["protocol"]) == {"held_out", "as_published"}
        assert (table["value"].notna() | table["status"].notna()).all()
        assert table["published"].notna().any()
        held_out = table.query("protocol == 'held_out' and metric != 'steps'").dropna(
            subset="value"
        )
        assert (held_out["low"] <= held_out["high"]).all()
    assert json.loads((project.results / "public/numbers.json").read_bytes())["cohort"][
        "stays"
    ] == str(len(stays))


@pytest.mark.parametrize(
    ("file", "old", "new", "jobs"),
    [
        ("studies/small.yaml", "rf_trees: 10", "rf_trees: 11", "03 07 12 13 book"),
        ("studies/small.yaml", "epochs: 10", "epochs: 11", "05 06 07 08 09 10 12 13 16 17 book"),
        ("book/introduction.md", "# Introduction", "# Opening", "book"),
        ("notebooks/04_counterfactuals.ipynb", "made-up stay", "toy stay", "04 book"),
        (
            "lib/debias_clr/debiasers/lars.py",
            "w.sub_(v)",
            "w.add_(v)",
            "05 06 07 08 09 10 12 13 16 17 book",
        ),
        ("lib/debias_clr/debiasers/lars.py", "Layer-wise", "Layerwise", ""),
        ("lib/debias_clr/report/figures/counterfactual.py", "vlag", "icefire", "04 book"),
    ],
)
def test_a_change_reruns_what_depends_on_it(project, file, old, new, jobs):
    with project.edited(file, old, new):
        assert planned(project) == jobs


def test_a_change_of_data_reruns_everything(project):
    table = project.top / "data/eicu-demo/hospital.csv.gz"
    shutil.move(table, project.top)
    try:
        assert planned(project) == ALL
    finally:
        shutil.move(project.top / table.name, table)


def planned(project):
    return " ".join(sorted(re.findall(r"(?m)^(?:local)?rule (\d+|book)", project.shell(PLAN))))


def test_a_changed_figure_is_made_by_name_and_refits_nothing(project):
    figure, fits = project.results / "public/figures/loss_curves.svg", project.fits()
    book = (project.results / "book/_images/loss_curves.svg").read_text()
    with project.edited("lib/debias_clr/report/figures/training.py", '"Epoch"', '"Passes"'):
        assert project.jobs("--only loss_curves.svg") == ["05"]
    assert "Passes" in figure.read_text()
    assert project.fits() == fits
    assert (project.results / "book/_images/loss_curves.svg").read_text() == book


def test_bad_requests_fail_before_any_work(project):
    with project.edited("studies/small.yaml", "epochs: 10", "epoch: 10"):
        output = project.shell("debias-clr run studies/small.yaml", succeeds=False)
    assert "training.epoch: no such setting" in output and "Running" not in output
    assert "sc_weat.csv" in project.shell("debias-clr run --only table2", succeeds=False)


def test_the_documented_recipe_for_comparing_a_setting(project):
    recipe = re.search(
        r"```sh\n(cp .*?)```", (project.top / "docs/rerunning.md").read_text(), re.DOTALL
    )[1]
    fits = project.fits()
    output = project.shell("set -e\n" + recipe.replace(".venv/bin/", ""))
    assert "held_out,0,gender,debias_clr," in output.split("value_b,difference")[1]
    assert ",raw," not in output
    assert fits.items() < project.fits().items()
