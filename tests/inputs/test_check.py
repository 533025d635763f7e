"""`debias-clr init` and `check`, and the study's filter."""

import os
import subprocess
import sys

import pytest

from debias_clr import InputError, load_cohort
from debias_clr.check.text import check
from debias_clr.study import load_study
from debias_clr.workflow.init import start_study
from extracts import CLEAN, ward, write_study


def test_every_fault_is_listed_at_once_by_file_column_and_row(tmp_path):
    tables = {
        "stays": CLEAN["stays"].replace("2021-03-23 08:00", "SECRET").replace(",F,", ",1,"),
        "diagnoses": "stay_id,code,icd_version\n007,I10,11\n",
        "reports": "stay_id,SECRET\n007,x\n",
        "vitals": CLEAN["vitals"]
        .replace("temperature", "SECRET")
        .replace("7,2021-03-15", ",2021-03-15"),
    }
    with pytest.raises(InputError, match="6 faults") as error:
        check(load_study(write_study(tmp_path, tables)))
    for place in (
        "stays.csv, column `discharged`, data row 2",
        "stays.csv, column `gender`, data row 1",
        "diagnoses.csv, column `icd_version`, data row 1",
        "reports.csv: no column `text`",
        "vitals.csv, column `vital`, data row 2",
        "vitals.csv, column `stay_id`, data row 3",
    ):
        assert place in str(error.value)
    assert "SECRET" not in str(error.value)


def test_it_names_what_is_too_small_and_no_record(tmp_path):
    text = check(load_study(write_study(tmp_path, ward(200, "zqx"))))
    assert "Leakage, for ethnicity" in text and "Leakage, for gender" not in text
    assert "The features of spo2" in text and "The sepsis alert" in text
    assert "zqx" not in text and "199" not in text and "2019-07" not in text


def test_the_example_is_sound_and_checking_it_loads_no_model(tmp_path):
    study = start_study(tmp_path / "new study")
    program = "import sys; from debias_clr.cli import main; main(); print('torch' in sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", program, "check", study], text=True)
    assert output.startswith("No fault found") and output.endswith("False\n")
    assert len(load_cohort(study).stays) == 400
    with pytest.raises(InputError, match="already has"):
        start_study(study.parent)


STAYS = """stay_id,patient_id,admitted,discharged,gender,ethnicity,age,unit
007,p1,2021-03-14,2021-03-22,F,Asian,17.9,CCU
7,p2,2021-03-15,2021-03-23,M,Asian,> 89,ward
8,p3,2021-03-15,2021-03-23,M,Asian,,CCU
"""


@pytest.mark.parametrize(
    ("rules", "kept"),
    [
        ({}, ["007", "7", "8"]),
        ({"min_age": 18, "heart_failure": True}, ["7"]),
        ({"max_age": 17}, ["007"]),
        ({"heart_failure": True}, ["007", "7"]),
        ({"diagnosis_codes": ["i50", "J18.9"]}, ["7", "8"]),
        ({"where": {"unit": ["ccu"], "gender": ["male"]}}, ["8"]),
    ],
)
def test_the_filter_leaves_stays_out_with_a_reason(tmp_path, rules, kept):
    more = {"diagnoses": "8,J189\n", "vitals": "8,2021-03-15 10:00,pulse,72\n"}
    tables = {"stays": STAYS} | {name: CLEAN[name] + row for name, row in more.items()}
    cohort = load_cohort(write_study(tmp_path, tables, cohort=rules))
    assert list(cohort.stays["stay_id"]) == kept == list(cohort.vitals["stay_id"].unique())
    assert cohort.excluded["reason"].count() == 3 - len(kept)


def test_it_names_the_unknown_codes_that_enough_patients_share(tmp_path):
    tables = ward(60, "s")
    tables["diagnoses"] += "".join(f"s{stay},Q99.8\n" for stay in range(20)) + "s1,Q77.7\n" * 12
    text = check(load_study(write_study(tmp_path, tables)))
    assert "20  Q99.8" in text and "Q77.7" not in text


def test_it_works_in_an_ascii_locale(tmp_path):
    path = write_study(tmp_path, {"diagnoses": "stay_id,code\n007,401.9\n7,584.9\n"})
    (tmp_path / "extract").rename(tmp_path / "données")
    path.write_bytes(path.read_bytes().replace(b"extract", "données".encode()))
    program = (
        "import sys; from debias_clr.study import load_study; from debias_clr.cohort.ccsr import *;"
        "study = load_study(sys.argv[1]); print(Ccsr(study.ccsr).categories('401.9'))"
    )
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    output = subprocess.check_output([sys.executable, "-c", program, path], env=ascii_only)
    assert b"Essential hypertension" in output
