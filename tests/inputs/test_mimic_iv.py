from extracts import CODE_MAP, cohort_from

TABLES = {
    "hosp/patients": "subject_id,gender,anchor_age,anchor_year,anchor_year_group\n"
    "1,F,60,2153,2008 - 2010\n",
    "hosp/admissions": "subject_id,hadm_id,admittime,dischtime,race,hospital_expire_flag\n"
    "1,9,2155-01-01 10:00:00,2155-01-09 11:00:00,BLACK/CAPE VERDEAN,1\n",
    "hosp/diagnoses_icd": "hadm_id,icd_code,icd_version\n9,4280,9\n9,5849,9\n9,E849,10\n",
    "hosp/procedures_icd": "hadm_id,seq_num,chartdate,icd_code,icd_version\n"
    "9,1,2155-01-03,0039,9\n9,2,2155-01-01,0039,10\n",
    "hosp/d_icd_procedures": "icd_code,icd_version,long_title\n0039,9,Later\n0039,10,Earlier\n",
    "icu/icustays": "hadm_id,stay_id,intime\n9,5,2155-01-01 13:00:00\n",
    "icu/chartevents": "hadm_id,stay_id,charttime,itemid,valuenum\n"
    "9,5,2155-01-01 14:00:00,223762,37\n9,5,2155-01-01 14:00:00,226512,80\n",
    "codes": CODE_MAP,
}
NOTES = (
    "note_id,subject_id,hadm_id,note_type,note_seq,charttime,storetime,text\n"
    "1-RR-1,1,9,RR,1,2155-01-02 10:00:00,2155-01-02 15:00:00,"
    '"EXAMINATION: Chest\n\nIMPRESSION:\n\nNo edema."\n'
    "1-RR-2,1,,RR,2,2156-01-02 10:00:00,,IMPRESSION: Outpatient.\n"
)


def test_the_official_folders(tmp_path):
    cohort = cohort_from(tmp_path, "mimic-iv", TABLES, ccsr="extract/codes.csv")
    stay = cohort.stays.iloc[0]
    assert list(stay[["stay_id", "age", "period", "los_days", "icu_hours", "died"]]) == [
        "9",
        62,
        "2010 - 2012",  # Two years after the anchor.
        8,
        3,
        True,
    ]
    assert list(stay[["gender", "ethnicity", "race"]]) == ["female", "non-hispanic", "black"]
    assert stay["diagnosis_text"] == "Acute renal failure; Cystic fibrosis"
    assert stay["procedure_text"] == "Earlier. Later."
    assert cohort.vitals.to_numpy().tolist() == [["9", 4, "temperature", 98.6]]
    assert cohort.icu_only


def test_radiology_notes_replace_the_titles(tmp_path):
    cohort = cohort_from(
        tmp_path, "mimic-iv", TABLES | {"note/radiology": NOTES}, ccsr="extract/codes.csv"
    )
    assert cohort.stays["procedure_text"][0] == "No edema."
    assert cohort.notes.set_index("item")["value"]["Rows of reports dropped: no such stay"] == 1


def test_billed_procedures_are_in_no_early_window(tmp_path):
    cohort = cohort_from(tmp_path, "mimic-iv", TABLES, ccsr="extract/codes.csv")
    assert cohort.within(24).stays["procedure_text"][0] == "no report"
    assert cohort.within(None).stays["procedure_text"][0] == "Earlier. Later."


def test_a_note_is_known_once_it_is_stored(tmp_path):
    tables = TABLES | {"note/radiology": NOTES}
    cohort = cohort_from(tmp_path, "mimic-iv", tables, ccsr="extract/codes.csv")
    # The image is taken 21 hours into intensive care, and the note is stored at 26.
    assert cohort.within(24).stays["procedure_text"][0] == "no report"
    assert cohort.within(26).stays["procedure_text"][0] == "No edema."


def test_the_official_demo(exports, tmp_path):
    ccsr = str(next((exports / "ccsr").iterdir()))
    cohort = cohort_from(tmp_path, "mimic-iv", exports / "mimic-iv-demo", ccsr=ccsr)
    assert (len(cohort.stays), len(cohort.stays) + len(cohort.excluded)) == (128, 275)
    assert cohort.vitals["vital"].nunique() == 6
    assert {"2011 - 2013", "2014 - 2016"} < set(cohort.stays["period"])
    assert set(cohort.within(24).stays["procedure_text"]) == {"no report"}
