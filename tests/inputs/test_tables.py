import csv
import io
import re

import pandas as pd
import pytest

from debias_clr import InputError
from debias_clr.cohort.length_of_stay import label_stays
from debias_clr.sources import files
from extracts import CLEAN, cohort_of

HEADER = "stay_id,patient_id,admitted,discharged,gender,ethnicity\n"


def separated(text, separator):
    saved = io.StringIO()
    rows = csv.reader(io.StringIO(text))
    rows = ([re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows)
    csv.writer(saved, delimiter=separator).writerows(rows)
    return saved.getvalue()


def dates(pattern):
    return lambda text: re.sub(r"(\d{4})-03-(\d\d)", pattern, text)


AS_PEOPLE_SAVE = {
    "semicolons and decimal commas": lambda text: separated(text, ";"),
    "tabs": lambda text: separated(text, "\t"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "Windows line ends": lambda text: text.replace("\n", "\r\n"),
    "headers in capitals": lambda text: re.sub(
        r".*", lambda h: h[0].upper().replace("_", " "), text, count=1
    ),
    "title above the header": lambda text: "Ward export\n\n" + text,
    "empty rows": lambda text: text + "\n" + "," * text.split("\n")[0].count(",") + "\n",
    "full-width digits": lambda text: text.replace(",80", ",８０"),
    "day first": dates(r"\2/03/\1"),
    "month first": dates(r"3/\2/\1"),
    "month by name": dates(r"\2 Mar \1"),
}


def test_the_clean_extract(tmp_path):
    cohort = cohort_of(tmp_path)
    columns = ["stay_id", "los_days", "long_stay", "gender", "ethnicity", "procedure_text"]
    assert cohort.stays[columns].to_numpy().tolist() == [
        ["007", 7, False, "female", "hispanic", "Mild edema, stable."],  # 7 days 23 hours.
        ["7", 8, True, "male", "non-hispanic", "no report"],
    ]
    assert cohort.vitals.to_numpy().tolist() == [
        ["007", 1.0, "pulse", 80.0],
        ["007", 2.5, "temperature", 99.5],
        ["7", 2.0, "pulse", 72.0],
    ]


@pytest.mark.parametrize("way", AS_PEOPLE_SAVE)
def test_a_file_as_people_save_it_reads_like_the_clean_one(tmp_path, way):
    clean = cohort_of(tmp_path)
    saved = cohort_of(tmp_path, {name: AS_PEOPLE_SAVE[way](text) for name, text in CLEAN.items()})
    pd.testing.assert_frame_equal(saved.stays, clean.stays)
    pd.testing.assert_frame_equal(saved.vitals, clean.vitals)


def test_bad_readings_are_counted_and_change_nothing(tmp_path):
    header, *rows = CLEAN["vitals"].splitlines(keepends=True)
    bad = [
        "7,2021-03-15 11:00,pulse,0",
        "7,2021-03-15 11:00,spo2,900",
        "7,2021-03-15 12:00,pulse,refused",
    ]
    bad += ["7,2021-04-20 11:00,pulse,70"]
    messy = cohort_of(tmp_path, {"vitals": "".join([header, *rows[::-1], *rows, "\n".join(bad)])})
    pd.testing.assert_frame_equal(messy.vitals, cohort_of(tmp_path).vitals)
    assert list(messy.notes["value"][messy.notes["item"].str.startswith("Readings")]) == [1, 2, 1]


def test_plain_dates_count_calendar_days_and_include_the_day_of_discharge(tmp_path):
    tables = {
        "stays": HEADER + "007,p,2021-03-14,2021-03-22,F,Asian\n",
        "vitals": "stay_id,time,vital,value\n007,2021-03-22 18:00,pulse,80\n",
    }
    cohort = cohort_of(tmp_path, tables)
    assert (cohort.stays["los_days"][0], len(cohort.vitals)) == (8, 1)


def test_stays_that_are_left_out_keep_their_reason(tmp_path):
    more = "a,a,2021-03-14,,F,Asian\nb,b,2021-03-14,2021-03-13,F,Asian\n"
    more += "c,c,2021-03-14,2021-03-15,F,Asian\n"
    excluded = cohort_of(tmp_path, {"stays": CLEAN["stays"] + more}).excluded
    assert list(excluded["reason"]) == [
        "No discharge yet",
        "Discharged before admission",
        "No diagnosis",
    ]


def test_a_stay_with_a_placeholder_date_is_left_out(tmp_path):
    stays = CLEAN["stays"].replace("2021-03-23 08:00", "9999-12-31")
    cohort = cohort_of(tmp_path, {"stays": stays})
    assert list(cohort.stays["stay_id"]) == ["007"]
    assert "placeholder" in cohort.excluded["reason"][0].lower()


def test_an_extract_with_no_reports_keeps_its_stays(tmp_path):
    assert set(cohort_of(tmp_path, {"reports": "stay_id,text\n"}).stays["procedure_text"]) == {
        "no report"
    }


def test_long_ids_stay_distinct(tmp_path):
    long = {
        name: re.sub(r"(?m)^(007|7),", lambda i: f"123456789012345678{len(i[1])},", text)
        for name, text in CLEAN.items()
    }
    assert list(cohort_of(tmp_path, long).stays["stay_id"]) == [
        "1234567890123456781",
        "1234567890123456783",
    ]


def test_an_ambiguous_date_needs_the_setting(tmp_path):
    tables = {"stays": HEADER + "007,p,03/03/2021,03/04/2021,F,Asian\n"}
    with pytest.raises(InputError, match="date_order: day_first"):
        cohort_of(tmp_path, tables)
    source = {"format": "tables", "path": "extract", "date_order": "day_first"}
    assert cohort_of(tmp_path, tables, source=source).stays["los_days"][0] == 31


@pytest.mark.parametrize(
    ("table", "text", "message"),
    [
        (
            "stays",
            CLEAN["stays"] + "7,p2,2021-03-15 08:00,2021-03-23 08:00,F,\n",
            "stays.csv, column `gender`.*disagree",
        ),
        (
            "stays",
            CLEAN["stays"].replace("2021-03-14 08:00", "SECRET"),
            "`admitted`, data row 1: not a date",
        ),
        ("stays", CLEAN["stays"].replace("gender", "sx"), "stays.csv: no column `gender`"),
        (
            "vitals",
            CLEAN["vitals"].replace("pulse", "SECRET"),
            "vitals.csv, column `vital`, data row 1, 3",
        ),
        ("vitals", "", "vitals.csv"),
        ("stays", "age," + HEADER + "inf,7,p,2021-03-14,,F,Asian\n", "not an age in years"),
        *(
            (name, CLEAN[name].split("\n")[0], "has no rows")
            for name in ("stays", "diagnoses", "vitals")
        ),
        ("diagnoses", "stay_id,code\nSECRET,I10\n", "no id matches"),
    ],
)
def test_errors_name_the_place_and_quote_no_value(tmp_path, table, text, message):
    with pytest.raises(InputError, match=message) as error:
        cohort_of(tmp_path, {table: text})
    assert "SECRET" not in str(error.value)


def test_a_table_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_ROWS", 3)
    with pytest.raises(InputError, match="the limit for one table"):
        cohort_of(tmp_path)


def test_a_window_keeps_only_timed_early_events(tmp_path):
    early = cohort_of(
        tmp_path,
        {
            "diagnoses": "stay_id,code,time\n007,I10,2021-03-14 09:00\n"
            "007,J189,\n7,I10,2021-03-20 09:00\n"
        },
    ).within(2)
    assert list(early.stays["diagnosis_text"]) == ["Essential hypertension", "no other diagnosis"]
    assert list(early.vitals["hours"]) == [1, 2]


def test_the_five_classes_meet_at_the_papers_edges():
    labelled = label_stays(pd.DataFrame({"los_days": [0, 1, 2, 7, 8, 14, 15, 21, 22]}))
    assert list(labelled["los_class"].cat.codes) == [0, 0, 1, 1, 2, 2, 3, 3, 4]
