import re
import sys

import pytest
import yaml
from pydantic import BaseModel

from debias_clr import InputError
from debias_clr.project import project_file
from debias_clr.study import Leakage, Study, load_study
from extracts import cohort_of, write_study

MINE = {"class": "my_debiaser:Mine"}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"trainig": {}}, "trainig: no such setting"),
        ({"training": {"epochs": 0}}, "training.epochs"),
        ({"name": "../.."}, "name"),
        ({"source": {"format": "tables", "path": "nowhere"}}, "nowhere does not exist"),
        ({"attributes": ["colour"]}, "write one of gender"),
        ({"fractions": [0.9]}, "would train on held-out patients"),
        ({"phenotypes": {"min_patients": 2}}, "rare words"),
        ({"extended": {"ablations": {"a": {"training": {"rate": 1}}}}}, "rate: no such setting"),
        ({"text_model": "./missing"}, "does not exist"),
        ({"leakage": {"methods": ["leece"]}}, "`leece` is not under `debiasers`, nor one of"),
        ({"debiasers": {"mine": MINE}, "leakage": {"others": ["mien"]}}, "`mien` is not under"),
        ({"debiasers": {"leace": MINE}}, "`leace` is one of ours"),
        ({"debiasers": {"raw": MINE}}, "`raw` is one of ours"),
        ({"debiasers": {"mine": {"class": "Mine"}}}, "debiasers.mine.class: write the module"),
        ({"debiasers": {"mine": {"class": "mine.py:Mine"}}}, "the module without `.py`"),
        ({"debiasers": {"mine": {}}}, "debiasers.mine.class"),
    ],
)
def test_a_bad_study_names_its_cause(tmp_path, settings, cause):
    with pytest.raises(InputError, match=cause):
        load_study(write_study(tmp_path, **settings))


def test_an_unknown_format_is_refused_with_the_known_ones(tmp_path):
    with pytest.raises(InputError, match=r"source\.format: `omop` is not one of tables, redcap"):
        cohort_of(tmp_path, source={"format": "omop", "path": "extract"})


def test_a_debiaser_that_is_listed_nowhere_joins_the_main_methods(tmp_path):
    debiasers = dict.fromkeys(["main", "other", "unlisted"], MINE)
    leakage = {"methods": ["main", "leace"], "others": ["other"]}
    listed = load_study(write_study(tmp_path, debiasers=debiasers, leakage=leakage)).leakage
    assert (listed.methods, listed.others) == (("main", "leace", "unlisted"), ("other",))
    default = load_study(write_study(tmp_path, debiasers={"mine": MINE})).leakage
    assert default.methods == (*Leakage().methods, "mine")


def test_loading_a_study_does_not_import_its_debiaser(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "my_debiaser.py").write_text("class Mine: ...\n")
    study = load_study(write_study(tmp_path, debiasers={"mine": MINE}))
    assert study.debiasers["mine"].module == "my_debiaser"
    assert "my_debiaser" not in sys.modules


def test_a_repeated_key_is_refused(tmp_path):
    path = write_study(tmp_path)
    path.write_text(path.read_text() + "training: {epochs: 1}\ntraining: {hidden: 2}\n")
    with pytest.raises(InputError, match="`training` is written twice"):
        load_study(path)


def test_the_reference_lists_every_setting_with_its_default():
    page = project_file("docs", "study-file.md").read_text()
    listed = dict(re.findall(r"(?m)^\| `([\w.]+)` \| ?`?([^|`]*)`? \|", page))
    for key, field in Study.model_fields.items():
        if isinstance(field.default, BaseModel):
            for inner, default in field.default.model_dump(mode="json").items():
                documented = yaml.safe_load(listed[f"{key}.{inner}"])
                assert isinstance(default, dict) or documented == default, inner
        else:
            assert any(name.split(".")[0] == key for name in listed), key
