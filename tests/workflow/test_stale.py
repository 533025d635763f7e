"""Edits to a notebook or a user's module reach the book. For `lib/`, see test_verify.py."""

import shutil

import pandas as pd

from debias_clr.lookup import row
from debias_clr.report.theme import OWN_COLOURS

LEAKAGE, FIRST_HOURS = "notebooks/08_leakage.ipynb", "notebooks/11_first_hours.ipynb"
# As it stands in a notebook's JSON.
IN_A_CELL = (
    "class Mine:\\n    def fit(self, X):\\n        self.kept_ = slice(400)\\n\\n"
    "    def transform(self, X):\\n        return X[:, self.kept_]\\n\\n"
    "debiasers = {\\n    'mine': Mine(),"
)


def auc_of(results, name, attribute):
    table = pd.read_csv(results / "public/tables/leakage.csv")
    keys = {"attribute": attribute, "model": "linear", "trained": "fresh", "metric": "auc"}
    return row(table, embedding=name, **keys)["value"]


def test_a_class_in_a_cell_a_copied_notebook_and_a_figure_commented_out(project):
    book, copy = project.results / "book", project.top / "notebooks/08_leakage-Copy1.ipynb"
    assert not any("Not made in this run" in page.read_text() for page in book.glob("*.html"))
    shutil.copy(project.top / LEAKAGE, copy)
    with (
        project.edited(LEAKAGE, "debiasers = {", IN_A_CELL),
        project.edited(FIRST_HOURS, "report.figure(", "# report.figure("),
    ):
        said = project.shell("debias-clr run studies/small.yaml")
        first = auc_of(project.results, "mine", "gender")
        assert 0.4 < first < 0.8
        figure = (book / "_images/trade_off.svg").read_text()
        assert "<!-- Mine -->" in figure and OWN_COLOURS[0] in figure
        assert "<p>Mine</p>" in (book / "leakage.html").read_text()

        assert "no notebook made: public/figures/first_hours.svg" in said
        assert "Not made in this run" in (book / "_images/first_hours.svg").read_text()
        assert not (project.results / "public/figures/first_hours.svg").exists()
        assert not list(book.rglob("*Copy1*"))

        fits = project.fits()
        with project.edited(LEAKAGE, "slice(400)", "slice(400, None)"):
            assert project.jobs("--only leakage.csv") == ["08"]
        assert auc_of(project.results, "mine", "gender") != first
        assert fits.items() < project.fits().items()
    copy.unlink()


def test_an_edit_to_a_users_module_is_fitted_again(own, project):
    before = {name: auc_of(own[1], name, "unit") for name in ("mine", "leace")}
    with project.edited("own/my_module.py", "X[:, : self.width]", "X[:, -self.width :]"):
        project.shell("debias-clr run own/study.yaml --only leakage.csv")
    assert auc_of(own[1], "mine", "unit") != before["mine"]
    assert auc_of(own[1], "leace", "unit") == before["leace"]


def test_an_edit_to_a_module_that_a_cell_imports_reruns_the_notebook(project):
    (module := project.top / "lib/their_module.py").write_text("SCALE = 2")
    imports = "import their_module\\nrun = open_run()"
    with project.edited("notebooks/14_sepsis_alert.ipynb", "run = open_run()", imports):
        project.jobs("--only sepsis_counts")
        assert "14" not in project.planned()
        module.write_text("SCALE = 3")
        assert "14" in project.planned()


def test_a_notebook_may_load_only_from_those_that_it_needs(project):
    notebook = "notebooks/15_bias_in_the_data.ipynb"
    with project.edited(notebook, '\\"01_data_prep\\"', '\\"08_leakage\\"'):
        said = project.shell("debias-clr run studies/small.yaml --only missing_by_group", False)
    assert "15_bias_in_the_data loads from 08_leakage. Add that to its `needs`" in said
