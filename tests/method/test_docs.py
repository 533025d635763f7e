import re

from debias_clr.project import project_file


def printed_by(page, capsys):
    text = project_file("docs", page).read_text()
    exec(re.search(r"```python\n(.*?)```", text, re.DOTALL)[1], {})
    return [float(number) for number in capsys.readouterr().out.split()]


def test_the_example_in_the_api_page_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert -2 < printed_by("python-api.md", capsys)[0] < 2


def test_the_example_of_a_mitigation_closes_its_gap(capsys):
    before, after = printed_by("fairness.md", capsys)
    assert after < before / 3
