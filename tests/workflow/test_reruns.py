import json
import re
import shutil

import pandas as pd
import pytest

ALL = "01 02 03 04 05 06 07 08 09 10 11 12 13 14 15 16 17 book"


def test_a_killed_run_has_no_book_and_resumes_where_it_was(project):
    assert not project.book_after_kill
    assert project.resumed == ALL.split()[3:]


def test_a_second_run_does_nothing(project):
    project.jobs()
    assert project.jobs() == []


def test_a_result_that_was_deleted_is_made_again(project):
    (table := project.results / "public/tables/counterfactuals.csv").unlink()
    assert project.jobs() == ["04", "book"] and table.exists()


def test_a_clusters_job_makes_the_fits_of_one_attribute_and_split_and_publishes_nothing(project):
    def written():
        files = [*project.results.glob("public/*/*"), *project.results.glob("private/saved/*/*")]
        return {file: file.stat().st_mtime_ns for file in files}

    plan = project.shell(f"{project.PLAN} --forceall --config text_jobs=3")
    for rule, count in (("text_shards", 3), ("paper_fits", 3 * 2), ("leakage_fits", 2 * 2)):
        assert re.search(rf"(?m)^{rule} +{count}$", plan)
    fits, files = project.fits(), written()
    part = "private/leakage_fits/08_leakage/attribute=ethnicity/split=1"
    command = project.PLAN.replace("--dry-run", f"{part} --allowed-rules leakage_fits")
    assert "Running 08_leakage ethnicity 1" in project.shell(f"{command} --config text_jobs=3")
    assert project.fits() == fits and written() == files  # The same fits as the whole notebook's.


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
    numbers = json.loads((project.results / "public/numbers.json").read_bytes())
    assert numbers["cohort"]["stays"] == f"{len(stays):,}"


@pytest.mark.parametrize(
    ("file", "old", "new", "jobs"),
    [
        ("studies/small.yaml", "rf_trees: 10", "rf_trees: 11", ALL),
        ("book/introduction.md", "# Introduction", "# Opening", "book"),
        ("notebooks/04_counterfactuals.ipynb", "made-up stay", "toy stay", "04 book"),
        ("notebooks/05_training.ipynb", "cutout=0.0", "cutout=0.1", "05 06 07 12 13 16 17 book"),
        ("notebooks/05_training.ipynb", '"execution_count": ', '"execution_count":  ', ""),
    ],
)
def test_a_change_reruns_what_depends_on_it(project, file, old, new, jobs):
    with project.edited(file, old, new):
        assert project.planned() == jobs


def test_an_edit_to_any_folder_of_the_library_reruns_every_notebook(project):
    files = sorted(project.top.glob("lib/debias_clr/**/__init__.py"))
    assert len(files) > 10
    for file in files:
        with project.edited(file, '"""\n', '"""\n\n'):
            assert project.planned() == ALL, file
    assert project.planned() == ""


def test_a_change_of_data_reruns_everything(project):
    table = project.top / "data/eicu-demo/hospital.csv.gz"
    shutil.move(table, project.top)
    try:
        assert project.planned() == ALL
    finally:
        shutil.move(project.top / table.name, table)


def test_an_edit_to_prose_or_a_plot_is_made_by_name_and_refits_nothing(project):
    figure, fits = project.results / "public/figures/first_hours.svg", project.fits()
    book = (project.results / "book/_images/first_hours.svg").read_text()
    with (
        project.edited("notebooks/11_first_hours.ipynb", "AUC for a long stay", "Skill"),
        project.edited("notebooks/02_embedding.ipynb", "The two texts", "Both texts"),
        project.edited("lib/debias_clr/report/theme.py", 'Style("Raw"', 'Style("Untouched"'),
        project.edited("lib/debias_clr/evaluation/probes.py", "Probes: models", "Probes. Models"),
    ):
        assert project.jobs("--only first_hours.svg") == ["01", "02", "11"]
    assert "Skill" in figure.read_text() and "Untouched" in figure.read_text()
    assert project.fits() == fits
    assert (project.results / "book/_images/first_hours.svg").read_text() == book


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
