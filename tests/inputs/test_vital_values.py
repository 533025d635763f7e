"""Values with units, as fractions, and as pairs of pressures."""

import pandas as pd
import pytest

from debias_clr.sources.vital_names import readings
from extracts import CLEAN, cohort_of


def read(*rows, stays="s", names=None):
    batch = pd.DataFrame(rows, columns=["vital", "value"], dtype="str").assign(stay_id=stays)
    found = pd.concat(readings([batch], names or {}, strict=False))
    return found[["vital", "value"]].dropna().to_numpy().tolist()


@pytest.mark.parametrize(
    ("vital", "cell", "value"),
    [
        *(("spo2", cell, 95) for cell in ("0.95", ",95", "95%", "95 %", "95")),
        *(("temperature", cell, 98.6) for cell in ("98.6 °F", "98.6F", "98,6 degF", "98.6℉")),
        *(("temperature", cell, 37) for cell in ("37 C", "37ºC", "37 Cel", "37°", "37 deg. C")),
        *(("pulse", cell, 80) for cell in ("80 bpm", "80/min", "80 beats per minute", "80 1/min")),
        *(("respiratory_rate", cell, 18) for cell in ("18/min", "18 br/min", "18 {breaths}/min")),
        *(("systolic_bp", cell, 120) for cell in ("120 mmHg", "120 mm[Hg]", "120 mm Hg")),
    ],
)
def test_a_value_with_a_unit_that_fits(vital, cell, value):
    assert read((vital, cell)) == [[vital, value]]


@pytest.mark.parametrize(
    "row",
    [
        *(("pulse", cell) for cell in ("80 mmHg", "80%", "80-90", ">80", "120/80", "80 irregular")),
        *(("temperature", cell) for cell in ("37 F", "98.6 °C", "37 bpm")),
        *(("BP", cell) for cell in ("120", "120 mmHg", "80/120", "120/")),
        ("systolic_bp", "16 kPa"),
        ("spo2", "95% on 2L"),
    ],
)
def test_a_value_that_is_not_wholly_understood_is_no_number(row):
    assert read(row) == []


@pytest.mark.parametrize("name", ["BP", "Blood Pressure", "NIBP", "systolic_bp", "diastolic_bp"])
@pytest.mark.parametrize("cell", ["120/80", "120 / 80 mmHg", "120/80 (93)"])
def test_a_pair_gives_both_pressures(name, cell):
    assert read((name, cell)) == [["systolic_bp", 120], ["diastolic_bp", 80]]


def test_the_studys_own_word_on_a_name_comes_first():
    assert read(("BP", "120"), names={"BP": "systolic_bp"}) == [["systolic_bp", 120]]
    assert read(("BP", "120/80"), names={"BP": None}) == []


def test_a_saturation_of_one_is_full_only_among_fractions():
    def values(*cells):
        return [value for _, value in read(*(("spo2", c) for c in cells), stays=list("abc"))]

    assert values("0.95", "0.97", "1") == [95, 97, 100]
    assert values("95", "0.97%", "1") == [95, 0.97, 1]


def test_charted_values_reach_the_cohort(tmp_path):
    rows = ["BP,120/80", "spo2,0.95", "temperature,37 °C"]
    vitals = CLEAN["vitals"] + "".join(f"7,2021-03-15 11:00,{row}\n" for row in rows)
    found = cohort_of(tmp_path, {"vitals": vitals}).vitals.query("hours == 3")
    assert dict(zip(found["vital"], found["value"], strict=True)) == {
        "diastolic_bp": 80,
        "spo2": 95,
        "systolic_bp": 120,
        "temperature": 98.6,
    }
