import shutil

import pandas as pd
import pytest

from debias_clr import InputError, load_cohort
from debias_clr.sources import cells
from debias_clr.sources.locate import code_map
from debias_clr.study import load_study
from extracts import CODE_MAP, cohort_from

HEADER = (
    "record_id,redcap_repeat_instrument,redcap_repeat_instance,encounter_id,Admission Date,"
    "Discharge Date,primary diagnosis,secondary diagnosis,procedure report,gender,ethnicity\n"
)
# Record 1 has its stay in the base row. Record 2 has only its attributes there, and two stays.
ROWS = """1,,,a,2021-03-14,2021-03-22,I50.9,I10; N17.9,,Female,Hispanic
1,procedures,1,,,,,,IMPRESSION: Edema.,,
1,procedures,2,a,,,,,FINDINGS: Clear.,,
2,,,,,,,,,Male,Non-Hispanic
2,stays,1,b,2021-03-14,2021-03-15,,J18.9,,,
2,stays,2,c,2021-04-14,2021-04-15,I10,,,,
"""
VITALS = """record_id,encounter_id,VITAL_NAME,VITAL_VALUE,VITAL_DATE,VITAL_UNITS
1,a,Temp (DegC),37,2021-03-14 02:00:00,DegC
1,a,Weight,80,2021-03-14 02:00:00,kg
2,b,BP Systolic,120,2021-03-15 20:00:00,mmHg
2,c,Pulse Rate,70,2021-04-14 01:00:00,bpm
"""


# Record 2 has two stays, each an event with its own base row. Record 1 has no base row.
REPEATING_VITALS = """record_id,redcap_event_name,encounter_id,VITAL_NAME,VITAL_VALUE,VITAL_DATE
1,first,,Temp (DegC),37,2021-03-14 02:00:00
2,first,b,,,
2,first,,BP Systolic,120,2021-03-15 20:00:00
2,second,c,,,
2,second,,Pulse Rate,70,2021-04-14 01:00:00
"""


def redcap(folder, rows=ROWS, vitals=VITALS):
    files = {"clinical_notes_dataset": HEADER + rows, "vitals": vitals, "code_to_CCSR": CODE_MAP}
    return cohort_from(folder, "redcap", files)


def test_base_and_repeated_rows_become_stays(tmp_path):
    cohort = redcap(tmp_path)
    columns = ["stay_id", "patient_id", "los_days", "gender", "diagnosis_text", "procedure_text"]
    assert cohort.stays[columns].to_numpy().tolist() == [
        ["a", "1", 8, "female", "Acute renal failure; Essential hypertension", "Edema. Clear."],
        ["b", "2", 1, "male", "Pneumonia", "no report"],
        ["c", "2", 1, "male", "Essential hypertension", "no report"],
    ]
    assert cohort.vitals.to_numpy().tolist() == [
        ["a", 2, "temperature", 98.6],
        ["b", 44, "systolic_bp", 120],
        ["c", 1, "pulse", 70],
    ]
    assert cohort.notes.set_index("item")["value"].filter(like="not one of the six").item() == 1


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("2,procedures,1,,,,,,IMPRESSION: Whose?,,", "`encounter_id`, data row 7: the id is empty"),
        ("1,procedures,3,a,,2021-03-23,,,,,", "`Discharge Date`.*same `encounter_id` disagree"),
        ("2,procedures,1,b,,,,,,Female,", "`gender`, data row 7: it disagrees"),
    ],
)
def test_a_row_that_cannot_be_placed_is_named_in_the_files_own_words(tmp_path, row, message):
    with pytest.raises(InputError, match=message):
        redcap(tmp_path, ROWS + row)


@pytest.mark.parametrize("rows_at_once", [2, 100])
def test_repeating_vitals_take_their_base_rows_encounter(tmp_path, monkeypatch, rows_at_once):
    clean = redcap(tmp_path)
    monkeypatch.setattr(cells, "ROWS_AT_ONCE", rows_at_once)
    pd.testing.assert_frame_equal(redcap(tmp_path, vitals=REPEATING_VITALS).vitals, clean.vitals)


def test_a_reading_that_may_be_of_either_stay_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"vitals.csv, column `encounter_id`, data row 3: the id"):
        redcap(tmp_path, vitals=VITALS.replace("2,b,", "2,,"))


def test_missing_data_codes_are_no_values(tmp_path):
    rows = ROWS + "1,procedures,3,a,NASK,UNK,NI,msk,ASKU,INV,NAVU\n"
    pd.testing.assert_frame_equal(redcap(tmp_path, rows).stays, redcap(tmp_path).stays)


def test_the_code_map_in_a_zip_is_a_file_that_can_be_copied(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    clean, study = redcap(tmp_path), tmp_path / "study.yaml"
    shutil.make_archive(tmp_path / "export", "zip", tmp_path / "extract")
    study.write_text(study.read_text().replace("path: extract", "path: export.zip"))
    pd.testing.assert_frame_equal(load_cohort(study).stays, clean.stays)
    unpacked = [file for file in (tmp_path / "cache").rglob("*") if file.is_file()]
    assert unpacked == [code_map(load_study(study))]
    assert unpacked[0].read_text() == CODE_MAP


def test_a_whole_export(exports, tmp_path):
    cohort = cohort_from(tmp_path, "redcap", exports / "redcap-export")
    assert list(cohort.excluded["reason"]) == ["No vital signs"]  # Its readings precede admission.
    stays = pd.concat([cohort.stays, cohort.excluded])
    counts = len(stays), stays["patient_id"].nunique(), (stays["gender"] == "female").sum()
    assert (*counts, stays["long_stay"].sum()) == (1061, 913, 440, 290)
    assert stays["diagnosis_phenotype"].nunique() == 12
