import pandas as pd


def test_extended_results_are_marked_and_flagged_once_their_code_changes(extended):
    project = extended
    assert "code and settings are current" in (project.results / "book/index.html").read_text()
    verdicts = pd.read_csv(project.results / "extended/other_verdicts.csv")
    assert verdicts.groupby("settings")["value"].count()[["authors", "best"]].tolist() == [7, 7]
    steps = pd.read_csv(project.results / "extended/equal_steps.csv").query("metric == 'steps'")
    assert steps["value"].nunique() == 1
    with project.edited("notebooks/extended.ipynb", "REPEATS = 3", "REPEATS = 4"):
        assert project.jobs() == ["12", "book"]
    assert (
        "OUT OF DATE: the code" in (project.results / "public/views/verdict.notes.md").read_text()
    )
    project.jobs()
