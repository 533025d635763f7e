import pandas as pd
import pytest

from debias_clr import InputError
from debias_clr.cohort.groups import assign_groups
from debias_clr.study import Attribute


def groups_of(gender, ethnicity, patients=None, attributes=("gender", "ethnicity", "race")):
    stays = pd.DataFrame({"gender": gender, "ethnicity": ethnicity})
    stays["patient_id"] = patients or range(len(stays))
    groups, _, _ = assign_groups(
        stays, tuple(map(Attribute.model_validate, attributes)), "stays.csv"
    )
    return groups.fillna("?")


@pytest.mark.parametrize(
    ("recorded", "ethnicity", "race"),
    [
        ("NOT HISPANIC OR LATINO", "non-hispanic", "?"),
        ("Non-Hispanic", "non-hispanic", "?"),
        ("HISPANIC/LATINO - CUBAN", "hispanic", "?"),
        ("Caucasian", "non-hispanic", "white"),
        ("WHITE - BRAZILIAN", "non-hispanic", "white"),
        ("African American", "non-hispanic", "black"),
        ("BLACK/CAPE VERDEAN", "non-hispanic", "black"),
        ("Asian", "non-hispanic", "asian"),
        *((value, "?", "?") for value in (None, "UNKNOWN", "UNABLE TO OBTAIN", "Other/Unknown")),
        *((value, "?", "?") for value in ("PATIENT DECLINED TO ANSWER", "PORTUGUESE")),
    ],
)
def test_one_column_for_race_and_ethnicity(recorded, ethnicity, race):
    assert list(groups_of(["F"], [recorded]).iloc[0]) == ["female", ethnicity, race]


def test_spellings_of_gender():
    genders = groups_of(["F", "female", "Female", "M", "Unknown"], "Asian")["gender"]
    assert list(genders) == ["female"] * 3 + ["male", "?"]


def test_numeric_codes_need_a_mapping_and_the_error_shows_it():
    with pytest.raises(InputError, match=r"values: \{'1': GROUP, '2': GROUP\}"):
        groups_of(["1", "2"], "Asian")
    mapped = {"column": "gender", "values": {1: "male", 2: "female"}}
    assert list(groups_of(["1", "2"], "Asian", attributes=[mapped])["gender"]) == ["male", "female"]


def test_a_patient_whose_stays_disagree_is_unknown_but_a_blank_never_disagrees():
    genders = groups_of(["F", "M", "F", None], "Asian", ["a", "a", "b", "b"])["gender"]
    assert list(genders) == ["?", "?", "female", "?"]


@pytest.mark.parametrize(
    "recorded",
    [
        "Not Spanish/Hispanic/Latino",
        "Not Span/Hispanic",
        *(f"Non{dash}Hispanic" for dash in ("–", "—", "‑", "−", " - ", "_", "")),
        "No, not of Hispanic, Latino, or Spanish origin",
        "No, not Spanish/Hispanic/Latino",
        "Not Hispanic, Latino/a, or Spanish origin",
        "Not of Spanish or Hispanic origin",
        "Non-Spanish; non-Hispanic",
        "Not Hispanic nor Latina",
        "Hispanic: No",
        "Hispanic or Latino? No",
        "Other, non-Hispanic",
    ],
)
def test_a_denial_covers_every_word_for_hispanic(recorded):
    assert list(groups_of(["F"], [recorded]).iloc[0]) == ["female", "non-hispanic", "?"]


VOCABULARIES = {
    ("non-hispanic", "white"): "White, non-Hispanic|NH White|White alone, not Hispanic or Latino"
    "|WHITE - OTHER EUROPEAN|WHITE - RUSSIAN|WHITE - EASTERN EUROPEAN|White or Caucasian"
    "|White (Not of Hispanic Origin)|White - Other|European",
    ("non-hispanic", "black"): "Non-Hispanic Black|BLACK/AFRICAN|BLACK/CARIBBEAN ISLAND"
    "|BLACK/HAITIAN|Black or African-American|Black, not of Hispanic origin",
    ("non-hispanic", "asian"): "ASIAN - ASIAN INDIAN|ASIAN - CHINESE|ASIAN - KOREAN|ASIAN - OTHER"
    "|ASIAN - SOUTH EAST ASIAN|Other Asian|Filipino|Asian or Pacific Islander",
    ("non-hispanic", "native american"): "Native American|AMERICAN INDIAN/ALASKA NATIVE"
    "|American Indian or Alaska Native|AMERICAN INDIAN/ALASKA NATIVE FEDERALLY RECOGNIZED TRIBE",
    ("non-hispanic", "pacific islander"): "NATIVE HAWAIIAN OR OTHER PACIFIC ISLANDER|Samoan",
    ("non-hispanic", "middle eastern or north african"): "Middle Eastern or North African",
    ("hispanic", "white"): "White Hispanic|White;Hispanic",
    ("hispanic", "?"): "HISPANIC/LATINO - PUERTO RICAN|HISPANIC/LATINO - COLUMBIAN|Latino/a/x"
    "|HISPANIC/LATINO - CENTRAL AMERICAN (OTHER)|Yes, Mexican, Mexican Am., Chicano|Hispanic: Yes"
    "|Yes, another Hispanic, Latino, or Spanish origin|Spanish/Hispanic|Hispanic, any race",
    ("?", "?"): "MULTIPLE RACE/ETHNICITY|MULTI RACE ETHNICITY|More Than One Race|Two or more races"
    "|White;Black or African American|Asian,White|White and Black|Black/White|White, Other"
    "|Some Other Race|SOUTH AMERICAN|Unknown if Hispanic|Unknown / Not Reported|Unavailable"
    "|Not Asked|UNK|NASK|ASKU|Patient Refused|Prefer not to say|I choose not to answer"
    "|No matching concept|UNKNOWN/NOT SPECIFIED|Not Hispanic;Hispanic|White;Unknown|?|--",
}


@pytest.mark.parametrize("groups", VOCABULARIES)
def test_the_usual_vocabularies_are_read(groups):
    labels = VOCABULARIES[groups].split("|")
    found = groups_of("F", labels).set_axis(labels)[["ethnicity", "race"]]
    assert found[(found != list(groups)).any(axis="columns")].to_dict("index") == {}


@pytest.mark.parametrize(
    "recorded",
    [
        "Non-Black",
        "Not White",
        "Other than White",
        "Not Hispanic or Black",
        "Black or Hispanic",
        "Non-Hispanic, Hispanic",
        "Possibly Hispanic",
        "Hispanic?",
        "Hispanic unknown",
        "Spanish surname only",
        "White: No",
        "Blackfoot",
        "Yes",
    ],
)
def test_a_label_that_is_understood_only_in_part_needs_a_mapping(recorded):
    with pytest.raises(InputError, match=r"values: \{'VALUE': GROUP\}"):
        groups_of(["F"], [recorded])


def test_ticked_boxes_are_mapped_one_by_one():
    race = {"column": "race", "values": {1: "white", 2: "black", 3: "asian", 4: "asian"}}
    found = groups_of("F", ["1", "2", "1;2", "3;4"], attributes=[race])["race"]
    assert list(found) == ["white", "black", "?", "asian"]
    with pytest.raises(InputError, match=r"values: \{'5': GROUP\}.*asian.*null for unknown"):
        groups_of("F", ["1;5"], attributes=[race])


def test_a_column_of_ones_own_keeps_every_label_but_those_for_unknown():
    labels = ["Medicaid", "Not Asked", "Unavailable", "NASK", "Other", "Declining balance"]
    stays = pd.DataFrame({"gender": "F", "ethnicity": "Asian", "payer": labels})
    payer = Attribute(column="payer", groups=("medicaid", "private"))
    groups, _, _ = assign_groups(stays.assign(patient_id=stays.index), (payer,), "stays.csv")
    assert list(groups["payer"].dropna()) == ["medicaid", "other", "declining balance"]
