"""The book, a figure and a table from the committed results alone."""

import pytest

from debias_clr import InputError
from debias_clr.report.latex import latex_table
from debias_clr.report.outputs import files_of
from debias_clr.workflow.order import committed_outputs
from debias_clr.workflow.read import redraw


def test_the_whole_book_is_built_with_no_model_and_no_fit_and_says_so(bare_project, hub):
    project, requests = bare_project, len(hub.requests)
    said = project.shell(f"HF_HOME=no-models {hub.variables} debias-clr read")
    assert "no notebook made" not in said and len(hub.requests) == requests
    (results,) = (project.top / "results").iterdir()
    pages = [*results.glob("book/*.html"), *results.glob("book/notebooks/*.html")]
    assert len(pages) > 35 and all("Nothing was rerun" in page.read_text() for page in pages)
    assert "with nothing rerun" in (results / "book/provenance.html").read_text()
    for output in committed_outputs():
        assert all((results / "public" / file).stat().st_size for file in files_of(output))
        if "table" in output:
            assert (results / f"public/tables/{output['table']}.csv").read_text() == output["csv"]


def test_another_studys_outputs_are_not_passed_off_as_the_committed_ones(bare_project):
    with bare_project.edited(
        "notebooks/06_sc_weat.ipynb", '"study": "eicu-demo"', '"study": "ward"'
    ):
        assert "06_sc_weat.ipynb does not hold" in bare_project.shell("debias-clr read", False)


@pytest.mark.parametrize(
    ("ending", "start"), [("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF")]
)
def test_a_figure_is_redrawn(tmp_path, ending, start):
    redraw(tmp_path / f"first_hours.{ending}")
    (file,) = tmp_path.iterdir()
    assert file.read_bytes().startswith(start) and file.stat().st_size > 5000


def test_a_table_becomes_latex(tmp_path):
    redraw(file := tmp_path / "cohort.tex")
    lines = file.read_text().splitlines()
    assert lines[0].startswith(r"\begin{tabular}") and r"All & Stays & 2,014 (100\%)" in lines[4]


def test_text_stays_text_in_latex():
    lines = latex_table("A_b,'=x\n\\input{f} 5% $a$,−1 †\n").splitlines()
    assert lines[2] == r"A\_b & =x \\"
    assert lines[4] == r"\textbackslash{}input\{f\} 5\% \$a\$ & $-$1 \dag{} \\"


@pytest.mark.parametrize(
    ("name", "cause"),
    [("leakage.jpg", "name a figure as"), ("x.pdf", "trade_off"), ("trade_off.tex", "is no table")],
)
def test_a_wrong_name_lists_the_right_ones(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        redraw(tmp_path / name)
