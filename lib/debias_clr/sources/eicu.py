"""The `eicu` format: a folder of the eICU Collaborative Research Database's official tables.

eICU counts minutes from the start of each *unit* stay. One hospital stay may hold several, so
every offset is moved onto one clock that starts at hospital admission.
"""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from debias_clr.sources.distinct import by_distinct
from debias_clr.sources.export import Export, Tables
from debias_clr.sources.extract import VITALS, Extract
from debias_clr.sources.faults import fault, refuse
from debias_clr.sources.files import joined
from debias_clr.sources.values import (
    ages,
    check_ids,
    deaths,
    measurements,
    one_row_per,
    whole_numbers,
)
from debias_clr.sources.vital_names import readings

TABLES = Tables(
    ("patient", "diagnosis", "treatment"),
    ("hospital", "vitalPeriodic", "vitalAperiodic", "nurseCharting", "readingCounts"),
)
UNIT = "patientunitstayid"
STAY = "patienthealthsystemstayid"
PATIENT_COLUMNS = {
    STAY: "stay_id",
    "uniquepid": "patient_id",
    "gender": "gender",
    "ethnicity": "ethnicity",
    "age": "age",
    "hospitalid": "site",
    "hospitaldischargeyear": "period",
    "hospitaldischargestatus": "died",
}
# Columns of `patient` that describe a unit stay. A hospital stay takes those of its first.
OF_A_UNIT_STAY = (
    *("unittype", "unitstaytype", "unitvisitnumber", "wardid", "apacheadmissiondx"),
    *("unitadmitsource", "unitadmittime24", "hospitaladmitsource"),
    *("unitdischargelocation", "unitdischargestatus", "unitdischargeoffset", "unitdischargetime24"),
    *("admissionheight", "admissionweight", "dischargeweight"),
)
MONITORS = {
    "vitalPeriodic": {
        "temperature": "temperature",
        "sao2": "spo2",
        "heartrate": "pulse",
        "respiration": "respiratory_rate",
        "systemicsystolic": "systolic_bp",
        "systemicdiastolic": "diastolic_bp",
    },
    "vitalAperiodic": {
        "noninvasivesystolic": "systolic_bp",
        "noninvasivediastolic": "diastolic_bp",
    },
}
CHARTED = {
    "heart rate": "pulse",
    "respiratory rate": "respiratory_rate",
    "o2 saturation": "spo2",
    "temperature (f)": "temperature",
    "temperature (c)": "temperature",
    "non-invasive bp systolic": "systolic_bp",
    "non-invasive bp diastolic": "diastolic_bp",
    "invasive bp systolic": "systolic_bp",
    "invasive bp diastolic": "diastolic_bp",
}


def read(export: Export) -> Extract:
    admit, discharge = "hospitaladmitoffset", "hospitaldischargeoffset"
    extra = [name for name in export.extra if name not in (*PATIENT_COLUMNS.values(), "region")]
    later = [*list(PATIENT_COLUMNS)[2:], discharge, *extra]
    units = one_row_per(export.stays("patient", [UNIT, STAY, "uniquepid", admit], later), UNIT)
    check_ids(units, "uniquepid")
    refuse(units, admit, units[admit].isna(), "the value is empty")
    clock = pd.DataFrame(
        {"stay_id": units[STAY].astype("category"), "admit": whole_numbers(units, admit)}
    )
    units = units.assign(
        age=ages(units),
        hospitaldischargestatus=deaths(units, "hospitaldischargestatus"),
        end_hours=(whole_numbers(units, discharge) - clock["admit"]) / 60,
    )
    units = _as_in_first_unit(units, clock["admit"])
    clock = clock.set_axis(units[UNIT])

    stays = one_row_per(units[[*PATIENT_COLUMNS, *extra, "end_hours"]], STAY)
    stays = stays.rename(columns=PATIENT_COLUMNS)
    stays["los_days"] = stays["end_hours"] // 24
    first_unit = -clock.groupby("stay_id")["admit"].max() / 60
    stays["icu_hours"] = first_unit.reindex(stays["stay_id"]).to_numpy()
    if "hospital" in export.files:
        hospitals = one_row_per(export.table("hospital", ["hospitalid", "region"]), "hospitalid")
        stays["region"] = stays["site"].map(hospitals.set_index("hospitalid")["region"])

    def events(name: str, offset: str, columns: list[str]) -> Iterator[pd.DataFrame]:
        for table in export.batches(name, [UNIT, offset, *columns]):
            own = by_distinct(table[UNIT], clock.reindex)
            hours = (whole_numbers(table, offset) - own["admit"]) / 60
            yield table[columns].assign(stay_id=own["stay_id"], hours=hours)

    def whole(name: str, columns: list[str]) -> pd.DataFrame:
        return joined(events(name, f"{name}offset", columns))

    diagnoses = whole("diagnosis", ["diagnosisstring", "icd9code"])
    diagnoses["name"] = by_distinct(diagnoses.pop("diagnosisstring"), _leaf)
    reports = whole("treatment", ["treatmentstring"])
    reports["text"] = by_distinct(reports.pop("treatmentstring"), _leaf) + "."
    if not export.files.keys() & {*MONITORS, "nurseCharting"}:
        fault(f"{export.source.path}: no vitalPeriodic, vitalAperiodic or nurseCharting table")
    return Extract(
        stays=stays,
        diagnoses=diagnoses.rename(columns={"icd9code": "code"}).assign(icd_version=None),
        reports=reports.sort_values(["hours", "text"]),
        vitals=_vitals(export, events),
        stays_file=export.files["patient"].name,
        stand_in_reports="treatment entries",
        icu_only=True,
        reading_counts=_counts(export, clock) if "readingCounts" in export.files else None,
    )


def _as_in_first_unit(units: pd.DataFrame, admit: pd.Series) -> pd.DataFrame:
    """`admit` is the hospital admission on each unit's clock, so it is largest in the first."""
    in_order = units.assign(began=-admit).sort_values(["began", UNIT])
    first = in_order.drop_duplicates(STAY).set_index(STAY)
    columns = units.columns.intersection(OF_A_UNIT_STAY)
    return units.assign(**{name: units[STAY].map(first[name]).astype("str") for name in columns})


def _vitals(
    export: Export, events: Callable[..., Iterator[pd.DataFrame]]
) -> Iterator[pd.DataFrame]:
    for name, columns in MONITORS.items():
        for batch in (
            events(name, "observationoffset", list(columns)) if name in export.files else ()
        ):
            for column, vital in columns.items():
                own = batch.loc[batch[column].notna(), ["stay_id", "hours", column]]
                vitals = pd.Categorical.from_codes(np.full(len(own), VITALS.index(vital)), VITALS)
                yield own.assign(vital=vitals, value=measurements(own[column]))
    if "nurseCharting" in export.files:
        columns = {"nursingchartcelltypevalname": "vital", "nursingchartvalue": "value"}
        charted = (
            batch.rename(columns=columns).dropna(subset="value")
            for batch in events("nurseCharting", "nursingchartoffset", list(columns))
        )
        for batch in readings(charted, CHARTED | export.source.vitals, strict=False):
            yield batch.dropna(subset="vital")  # The chart holds much else.


def _counts(export: Export, clock: pd.DataFrame) -> pd.DataFrame:
    table = export.table("readingCounts", [UNIT, "vital", "readings"])
    stay = table[UNIT].map(clock["stay_id"].astype("str"))
    return whole_numbers(table, "readings").groupby([stay, table["vital"]]).sum().unstack()


def _leaf(paths: pd.Series) -> pd.Series:
    """`system|chapter|name|detail` as `name detail`: the first two levels are menu headings."""
    return paths.str.replace(r"^(?:[^|]*\|){1,2}", "", regex=True).str.replace("|", " ")
