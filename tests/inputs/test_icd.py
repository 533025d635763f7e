"""Which version of ICD a code is in, and what an ICD-9 code means."""

import pandas as pd
import pytest

from debias_clr import InputError
from debias_clr.cohort.ccsr import Ccsr
from debias_clr.cohort.diagnoses import name_diagnoses
from extracts import CLEAN, cohort_of

# Both readings of each ambiguous code, and the rows that the CMS's map leads to.
CODE_MAP = """Code,Category
E876,Electrolytes
E8342,Electrolytes
V9339XA,Accident
I10,Hypertension
A419,Septicemia
B20,HIV
G9349,Nervous system
G9340,Nervous system
I6783,Stroke
I498,Dysrhythmia
I499,Dysrhythmia
R001,Symptom
L89152,Pressure ulcer
J9600,Respiratory failure
J951,Respiratory failure
J9620,Respiratory failure
T45515A,Adverse effect
T45515S,Sequela
"""


@pytest.fixture
def code_map(tmp_path):
    (tmp_path / "map.csv").write_text(CODE_MAP)
    return tmp_path / "map.csv"


def texts(code_map, codes, admitted=None, setting=None):
    """`codes` are by stay, and so are the texts."""
    rows = [(stay, code) for stay, own in codes.items() for code in own.split()]
    diagnoses = pd.DataFrame(rows, columns=["stay_id", "code"]).assign(hours=0, icd_version=None)
    diagnoses.attrs["file"] = "diagnoses.csv"
    stays = pd.DataFrame({"stay_id": list(codes), "patient_id": list(codes), "los_days": 5})
    if admitted:
        stays["admitted_on"] = pd.to_datetime(admitted)
    named = name_diagnoses(diagnoses, stays, code_map, setting)
    return named.groupby("stay_id")["text"].agg(lambda own: sorted(own.dropna())).to_dict()


@pytest.mark.parametrize(
    ("code", "category"),
    [
        ("348.39", "Nervous system"),
        ("427.89", "Dysrhythmia"),
        ("707.22", "Pressure ulcer"),
        ("518.5", "Respiratory failure"),
        ("E934.2", "Adverse effect"),
    ],
)
def test_icd9_goes_through_every_row_of_the_map(code_map, code, category):
    assert Ccsr(code_map).categories(code) == [category]


def test_a_code_broader_than_all_its_rows_takes_its_familys_category(exports):
    ccsr = Ccsr(next((exports / "ccsr").iterdir()))
    (category,) = ccsr.categories("998.11")
    assert category.startswith("Complication of other surgical or medical care")


def test_a_stays_other_codes_settle_the_version(code_map):
    found = texts(code_map, {"old": "4019 E8342", "new": "I10 E8342"}, setting=9)
    assert found == {"old": ["Accident", "Hypertension"], "new": ["Electrolytes", "Hypertension"]}


def test_the_day_of_discharge_settles_it_in_a_file_with_both(code_map):
    codes = {"a": "4019", "b": "I10", "old": "E8342", "new": "E8342"}
    found = texts(code_map, codes, ["2015-01-01", "2016-01-01", "2015-09-01", "2015-09-29"])
    assert (found["old"], found["new"]) == (["Accident"], ["Electrolytes"])


def test_the_files_codes_settle_it_where_the_dates_mislead(code_map):
    found = texts(code_map, {"a": "I10", "b": "E876"}, ["2012-01-01", "2012-01-01"])
    assert found["b"] == ["Electrolytes"]


def test_where_nothing_settles_it_the_setting_is_asked_for(code_map):
    codes, shifted = {"a": "4019", "b": "I10", "c": "E876"}, ["2150-01-01"] * 3
    with pytest.raises(InputError, match="`icd_version: 9` or `icd_version: 10`"):
        texts(code_map, codes, shifted)
    assert texts(code_map, codes, shifted, setting=10)["c"] == ["Electrolytes"]


def test_the_study_files_setting_and_the_extracts_dates_are_used(tmp_path):
    tables = {"diagnoses": "stay_id,code\n007,E849\n7,E849\n"}
    assert set(cohort_of(tmp_path, tables).stays["diagnosis_text"]) == {"Cystic fibrosis"}
    early = {name: text.replace("2021", "2012") for name, text in (CLEAN | tables).items()}
    source = {"format": "tables", "path": "extract", "icd_version": 10}
    stays = cohort_of(tmp_path, early, source=source).stays
    assert set(stays["diagnosis_text"]) == {"Cystic fibrosis"} and "admitted_on" not in stays


def test_mimics_demo_reads_the_same_without_its_versions(exports):
    path = exports / "mimic-iv-demo/hosp/diagnoses_icd.csv.gz"
    rows = pd.read_csv(path, dtype="str").rename(columns={"hadm_id": "stay_id", "icd_code": "code"})
    stays = pd.DataFrame({"stay_id": rows["stay_id"].unique(), "patient_id": "p"})
    stated, unstated = (
        name_diagnoses(table.assign(hours=0), stays, next((exports / "ccsr").iterdir()), None)
        for table in (rows, rows.assign(icd_version=None))
    )
    pd.testing.assert_frame_equal(stated, unstated)


@pytest.mark.parametrize("codes", ["4019 389", "4019 845", "42", "4019.0 389.0", "0389 42"])
def test_codes_that_lost_their_zeros_are_refused(code_map, codes):
    with pytest.raises(InputError, match="a spreadsheet has taken these ICD-9 codes for numbers"):
        texts(code_map, {"a": codes})


def test_with_dots_the_zeros_are_put_back(code_map):
    assert texts(code_map, {"a": "38.9 42"}) == {"a": ["HIV", "Septicemia"]}
