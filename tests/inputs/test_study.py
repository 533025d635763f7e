import re

import pytest
import yaml
from pydantic import BaseModel

from debias_clr import InputError
from debias_clr.project import project_file
from debias_clr.study import Study, load_study
from extracts import write_study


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
    ],
)
def test_a_bad_study_names_its_cause(tmp_path, settings, cause):
    with pytest.raises(InputError, match=cause):
        load_study(write_study(tmp_path, **settings))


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
