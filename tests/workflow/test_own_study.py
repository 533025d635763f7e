"""A user's study: too small for some sections, with odd labels and markers in its records."""

import pandas as pd

from debias_clr import load_cohort
from debias_clr.report.disclosure import UNDECLARED
from debias_clr.splits import first_patients
from debias_clr.study import load_study
from extracts import MARKER
from solver import Solver, stays_of


def test_no_record_reaches_anything_shareable(own):
    log, results = own
    assert MARKER in pd.read_parquet(results / "private/stays.parquet")["procedure_text"].sum()
    files = [
        file
        for part in ("public", "book")
        for file in (results / part).rglob("*")
        if file.is_file()
    ]
    assert len(files) > 100
    for content in [log.encode(), *(file.read_bytes() for file in files)]:
        assert MARKER.encode() not in content and b"2019-07-13" not in content
        assert str(results.parents[1]).encode() not in content.replace(log.encode(), b"")


def test_what_is_too_small_says_so_and_the_rest_is_built(own):
    tables = own[1] / "public/tables"
    scores = pd.read_csv(tables / "length_of_stay.csv").query("embedding == 'debias_clr'")
    assert scores.query("attribute == 'ethnicity'")["status"].str.contains("too few").all()
    assert scores.query("attribute == 'unit'")["value"].notna().any()
    hispanic = pd.read_csv(tables / "cohort.csv").query("level == 'hispanic'")
    assert hispanic["value"].isna().all() and hispanic["status"].str.contains("suppressed").all()
    leakage = pd.read_csv(tables / "leakage.csv").query("target == 'attribute'")
    assert leakage.query("attribute == 'ethnicity'")["status"].str.contains("too few").all()
    assert "Not run for this study" in (own[1] / "book/abstract.html").read_text()
    assert "No stay has readings of Systolic BP" in (own[1] / "book/results.html").read_text()


def test_labels_stay_text(own):
    page = (own[1] / "book/results.html").read_text()
    assert "&lt;b&gt;{{ x }}&lt;/b&gt;|$a$" in page
    assert "St. Anne’s &lt;b&gt;{{ x }} $(touch y)" in (own[1] / "book/index.html").read_text()
    assert ",'=1+1," in (own[1] / "public/tables/cohort.csv").read_text()


def test_it_opens_in_plain_words(own):
    page = (own[1] / "book/index.html").read_text()
    assert "There are too few patients to tell whether the records reveal ethnicity" in page
    assert all(
        title in page for title in ("What was found", "How sure it is", "What to do about it")
    )


def test_a_local_model_needs_no_hub_and_git_sees_nothing(own, project, hub):
    assert hub.requests == []
    assert (
        project.shell("git init -q . && git status --porcelain --untracked-files=all results") == ""
    )
    for folder in (own[1] / "private", own[1].parent / ".store"):
        assert folder.stat().st_mode & 0o077 == 0


def test_no_small_count_can_be_worked_out_from_all_that_is_public(own, project):
    study, cohort = (load(project.top / "own/study.yaml") for load in (load_study, load_cohort))
    held_out = ~first_patients(cohort.stays["patient_id"], study.training_share, study.splits[0])
    pairs = {each.column: each.groups for each in study.attributes}
    solver = Solver(stays_of(cohort, held_out=held_out), pairs)
    others = solver.read(own[1] / "public")
    assert solver.small and solver.pinned() == []
    # The remaining tables count none of these stays, and every row says what it rests on.
    assert not any((table["status"] == UNDECLARED).any() for table in others.values())
    with_counts = {
        name
        for name, table in others.items()
        if table["n"].notna().any() or table["metric"].isin(["stays", "rows"]).any()
    }
    assert with_counts <= {"planted", "cleaning", "sepsis_counts"}
