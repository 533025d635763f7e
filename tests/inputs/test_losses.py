"""Losing most of an input by accident is a fault, for a study and for new stays alike."""

import numpy as np
import pandas as pd
import pytest

from debias_clr import InputError
from debias_clr.cohort.build import select_cohort
from debias_clr.cohort.records import read_records
from debias_clr.sources.locate import code_map
from debias_clr.study import load_study
from extracts import cohort_from, write_study

STAYS = 30
IDS = [f"{number:03}" for number in range(85, 85 + STAYS)]  # Half begin with a zero.


@pytest.fixture
def tables():
    def readings(vital, lowest):
        values = (lowest + np.arange(2 * STAYS) % 5).astype(str)
        times = np.repeat(["2021-03-14 09:00", "2021-03-14 10:00"], STAYS)
        return pd.DataFrame({"stay_id": IDS * 2, "time": times, "vital": vital, "value": values})

    stays = {"stay_id": IDS, "patient_id": IDS, "gender": ["F", "M"] * 15, "ethnicity": "White"}
    dates = {"admitted": "2021-03-14 08:00", "discharged": "2021-03-20 08:00"}
    return {
        "stays": pd.DataFrame(stays | dates | {"unit": ["ccu"] * 5 + ["ward"] * 25}),
        "diagnoses": pd.DataFrame({"stay_id": IDS, "code": "I10"}),
        "reports": pd.DataFrame({"stay_id": IDS, "text": "IMPRESSION: Edema."}),
        "vitals": pd.concat([readings("pulse", 70), readings("spo2", 94)], ignore_index=True),
    }


def build(folder, tables, new=False, **settings):
    texts = {name: table.to_csv(index=False) for name, table in tables.items()}
    study = load_study(write_study(folder, texts, **settings))
    given = code_map(study), study.attributes, study.sample, study.cohort
    return select_cohort(read_records(study.source, *given, new=new))


def spoil(tables, name, column, value, stays=IDS[1:]):
    """Of the vitals, only the pulse."""
    table = tables[name]
    rows = table["stay_id"].isin(stays)
    if name == "vitals":
        rows &= table["vital"] == "pulse"
    table.loc[rows, column] = value(table.loc[rows, column]) if callable(value) else value


@pytest.mark.parametrize("new", [False, True])
@pytest.mark.parametrize(
    ("name", "column", "value", "message"),
    [
        ("vitals", "value", "see note", "pulse: most readings.*not numbers.*NAME: null"),
        ("vitals", "value", "7000", "pulse: most readings.*outside 10 to 300"),
        ("vitals", "time", "2020-03-14 09:00", "pulse: most readings"),
        ("vitals", "stay_id", lambda ids: "x" + ids, "pulse, column `stay_id`: most"),
        ("reports", "text", "Edema.", "most reports.*on purpose"),
        ("reports", "stay_id", lambda ids: "x" + ids, "reports, column `stay_id`: most"),
        ("diagnoses", "stay_id", lambda ids: "x" + ids, 'most stays.*"No diagnosis".*on purpose'),
        ("stays", "discharged", "2021-03-01 08:00", 'most stays.*"Discharged before admission"'),
        ("stays", "admitted", "1900-01-01", 'most stays.*"Placeholder date"'),
    ],
)
def test_losing_most_of_an_input_is_a_fault(tmp_path, tables, name, column, value, message, new):
    spoil(tables, name, column, value)
    with pytest.raises(InputError, match=message):
        build(tmp_path, tables, new)


@pytest.mark.parametrize("name", ["diagnoses", "reports", "vitals"])
@pytest.mark.parametrize("respelled", [lambda ids: ids.str.lstrip("0"), lambda ids: ids + ".0"])
def test_even_a_few_ids_that_a_spreadsheet_changed_are_a_fault(tmp_path, tables, name, respelled):
    ids = tables[name]["stay_id"]
    tables[name]["stay_id"] = ids.mask(ids.isin(IDS[:2]), respelled(ids))
    with pytest.raises(InputError, match=f"{name}, column `stay_id`: .*leading zeros"):
        build(tmp_path, tables)


def test_a_vital_that_most_stays_lose_is_a_fault_though_most_readings_stay(tmp_path, tables):
    spoil(tables, "vitals", "value", "0")
    times = pd.date_range("2021-03-15", periods=100, freq="min").astype(str)
    many = {"stay_id": IDS[0], "time": times, "vital": "pulse", "value": "80"}
    tables["vitals"] = pd.concat([tables["vitals"], pd.DataFrame(many)])
    with pytest.raises(InputError, match="pulse: most readings, or all those of most stays"):
        build(tmp_path, tables)


def test_a_vital_that_never_varies_is_a_fault_until_it_is_left_out(tmp_path, tables):
    spoil(tables, "vitals", "value", "80", IDS)
    with pytest.raises(InputError, match="pulse: the value never varies"):
        build(tmp_path, tables)
    source = {"format": "tables", "path": "extract", "vitals": {"pulse": None}}
    assert set(build(tmp_path, tables, source=source).vitals["vital"]) == {"spo2"}


def test_a_format_with_fixed_names_can_leave_a_vital_out(tmp_path):
    eicu = {
        "patient": "patientunitstayid,patienthealthsystemstayid,uniquepid,gender,ethnicity,age,"
        "hospitalid,hospitaldischargeyear,hospitaldischargestatus,hospitaladmitoffset,"
        "hospitaldischargeoffset\n1,9,p,Female,Asian,60,5,2014,Alive,-60,9000\n",
        "diagnosis": "patientunitstayid,diagnosisoffset,diagnosisstring,icd9code\n1,5,a|b|c,\n",
        "treatment": "patientunitstayid,treatmentoffset,treatmentstring\n1,5,a|b|c\n",
        "vitalAperiodic": "patientunitstayid,observationoffset,noninvasivesystolic,"
        "noninvasivediastolic\n1,30,120,80\n",
    }
    source = {"format": "eicu", "path": "extract", "vitals": {"diastolic_bp": None}}
    assert set(cohort_from(tmp_path, "eicu", eicu, source=source).vitals["vital"]) == {
        "systolic_bp"
    }


def test_what_is_absent_repeated_or_filtered_is_no_loss(tmp_path, tables):
    vitals = tables["vitals"]
    sparse = vitals[(vitals["vital"] == "spo2") | (vitals["stay_id"] == IDS[0])]
    few = {"vitals": pd.concat([sparse] * 3), "reports": tables["reports"][:2]}
    assert len(build(tmp_path, tables | few).stays) == STAYS
    assert len(build(tmp_path, tables | {"stays": tables["stays"][:12]}, new=True).stays) == 12
    unreported = {"stays": tables["stays"][:3], "reports": tables["reports"][3:]}
    assert len(build(tmp_path, tables | unreported, new=True).stays) == 3
    spoil(tables, "vitals", "value", "0", IDS[5:])
    spoil(tables, "reports", "text", "Edema.", IDS[5:])
    tables["diagnoses"] = tables["diagnoses"][:5]
    assert len(build(tmp_path, tables, cohort={"where": {"unit": ["ccu"]}}).stays) == 5


def test_a_few_placeholder_dates_are_left_out_under_their_own_reason(tmp_path, tables):
    spoil(tables, "stays", "discharged", "9999-12-31", IDS[:2])
    cohort = build(tmp_path, tables)
    assert list(cohort.excluded["reason"]) == ["Placeholder date"] * 2
    assert "placeholder_date" not in cohort.stays


@pytest.mark.parametrize(
    ("attribute", "message"),
    [
        ("race", "`race` is unknown for nearly every stay"),
        ({"column": "unit", "groups": ["icu", "floor"]}, "no stay's `unit` is icu or floor"),
        ({"column": "gender", "values": {"F": "w", "M": "m"}}, "`gender` is female or male"),
    ],
)
def test_an_attribute_that_nobody_has_is_a_fault(tmp_path, tables, attribute, message):
    tables["stays"]["ethnicity"] = "Not Hispanic"
    with pytest.raises(InputError, match=message):
        build(tmp_path, tables, attributes=[attribute])
