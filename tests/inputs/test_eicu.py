import pytest

from debias_clr import InputError, load_cohort
from debias_clr.project import DEFAULT_STUDY, project_file
from extracts import cohort_from

# One hospital stay with two unit stays, which begin 1 and 49 hours after admission.
TWO_UNITS = {
    "patient": "patientunitstayid,patienthealthsystemstayid,uniquepid,gender,ethnicity,age,"
    "hospitalid,hospitaldischargeyear,hospitaldischargestatus,"
    "hospitaladmitoffset,hospitaldischargeoffset\n"
    "1,9,p,Female,Caucasian,> 89,5,2014,Expired,-60,11460\n"
    "2,9,p,Female,Caucasian,> 89,5,2014,Expired,-2940,8580\n",
    "diagnosis": "patientunitstayid,diagnosisoffset,diagnosisstring,icd9code\n"
    '1,5,cardiovascular|ventricular disorders|congestive heart failure,"428.0, I50.9"\n'
    "2,5,renal|disorder of kidney|acute renal failure,\n",
    "treatment": "patientunitstayid,treatmentoffset,treatmentstring\n"
    "2,0,renal|dialysis|hemodialysis\n1,600,pulmonary|radiology|chest x-ray\n",
    "vitalAperiodic": "patientunitstayid,observationoffset,"
    "noninvasivesystolic,noninvasivediastolic\n"
    "1,30,120,\n2,30,130,\n",
}


@pytest.fixture(scope="module")
def demo():
    return load_cohort(DEFAULT_STUDY)


def test_unit_stays_become_one_hospital_stay_on_one_clock(tmp_path):
    cohort = cohort_from(tmp_path, "eicu", TWO_UNITS)
    columns = [
        "stay_id",
        "los_days",
        "age",
        "died",
        "icu_hours",
        "diagnosis_text",
        "procedure_text",
    ]
    assert cohort.stays[columns].to_numpy().tolist() == [
        ["9", 8, 90, True, 1, "acute renal failure", "chest x-ray. hemodialysis."]
    ]
    assert list(cohort.vitals["hours"]) == [1.5, 49.5]


@pytest.mark.parametrize("order", [1, -1])
def test_a_stay_that_changes_unit_is_filtered_by_its_first(tmp_path, order):
    header, first, second = TWO_UNITS["patient"].splitlines()
    rows = [f"{first},MICU", f"{second},SICU"][::order]
    tables = TWO_UNITS | {"patient": "\n".join([f"{header},unittype", *rows])}
    cohort = cohort_from(tmp_path, "eicu", tables, cohort={"where": {"unittype": ["micu"]}})
    assert list(cohort.stays["unittype"]) == ["MICU"]
    with pytest.raises(InputError, match="another unittype"):
        cohort_from(tmp_path, "eicu", tables, cohort={"where": {"unittype": ["sicu"]}})


def test_the_official_demo_can_be_filtered_by_unit(exports, tmp_path):
    where = {"where": {"unittype": ["micu"]}}
    cohort = cohort_from(tmp_path, "eicu", exports / "eicu-demo", cohort=where)
    assert set(cohort.stays["unittype"]) == {"MICU"}


def test_the_shipped_extract_is_small_and_gives_a_full_cohort(demo):
    assert sum(file.stat().st_size for file in project_file("data", "eicu-demo").iterdir()) < 8e6
    assert len(demo.stays) >= 1800
    assert demo.vitals["vital"].nunique() == 6
    assert not demo.stays["diagnosis_text"].str.contains("congestive heart failure").any()


def test_the_official_files_give_the_same_stays(demo, exports, tmp_path):
    official = cohort_from(tmp_path, "eicu", exports / "eicu-demo")
    assert set(official.vitals["vital"]) == {"systolic_bp", "diastolic_bp"}
    ours = demo.stays.set_index("stay_id").loc[official.stays["stay_id"]].reset_index()
    assert ours.equals(official.stays)
