"""The `mimic-iv` format: the official folders `hosp/` and `icu/`, and `note/` if it is there.

Dates are shifted by patient, so only differences within a patient mean anything.
"""

from collections.abc import Iterator

import pandas as pd

from debias_clr.sources.clock import Clock
from debias_clr.sources.export import Export, Tables
from debias_clr.sources.extract import Extract
from debias_clr.sources.faults import fault, refuse
from debias_clr.sources.files import joined
from debias_clr.sources.values import OLDEST, one_row_per, whole_numbers
from debias_clr.sources.vital_names import readings

TABLES = Tables(
    ("admissions", "patients", "diagnoses_icd", "chartevents"),
    ("icustays", "radiology", "procedures_icd", "d_icd_procedures"),
    subfolders=("hosp", "icu", "note"),
)
TITLES = {
    "stay_id": "hadm_id",
    "patient_id": "subject_id",
    "admitted": "admittime",
    "discharged": "dischtime",
    "ethnicity": "race",  # One field holds both.
    "died": "hospital_expire_flag",
    "period": "anchor_year_group",
    "code": "icd_code",
    "time": "charttime",
    "vital": "itemid",
    "value": "valuenum",
}
YEARS = r"(\d{4})\s*[-–]\s*(\d{4})"
# Items of `chartevents`. Pressures are by arterial line and by cuff.
ITEMS = {
    **dict.fromkeys(("220050", "220179", "225309"), "systolic_bp"),
    **dict.fromkeys(("220051", "220180", "225310"), "diastolic_bp"),
    "220277": "spo2",
    **dict.fromkeys(("223761", "223762"), "temperature"),
    "220045": "pulse",
    **dict.fromkeys(("220210", "224690"), "respiratory_rate"),
}


def read(export: Export) -> Extract:
    anchors = ["patient_id", "anchor_age", "anchor_year", "period"]
    patients = one_row_per(
        export.stays("patients", anchors, ["gender"], titles=TITLES), "patient_id"
    )
    unread = patients["period"].notna() & ~patients["period"].str.fullmatch(YEARS)
    refuse(patients, "period", unread, "not a range of years, such as 2008 - 2010")
    numbers = {name: whole_numbers(patients, name) for name in ("anchor_age", "anchor_year")}
    patients = patients.assign(**numbers).set_index("patient_id")

    later = ["discharged", "ethnicity", *(c for c in export.extra if c not in ("age", "period"))]
    rows = export.stays(
        "admissions", ["stay_id", "patient_id", "admitted"], later, ["died"], TITLES
    )
    unknown = rows["patient_id"].notna() & ~rows["patient_id"].isin(patients.index)
    refuse(rows, "patient_id", unknown & (len(patients) > 0), "no such patient in `patients`")
    own = {
        column: rows["patient_id"].map(patients[column]).astype("str")
        for column in ("gender", "period")
    }
    clock = Clock(rows.assign(**own), export.source.date_order, export.new)
    stays = clock.stays
    year = stays.pop("admitted_on").dt.year  # Shifted, so it says nothing of the ICD version.
    since_anchor = year - stays["patient_id"].map(patients["anchor_year"])
    stays["age"] = (stays["patient_id"].map(patients["anchor_age"]) + since_anchor).clip(
        upper=OLDEST
    )
    stays["period"] = _shifted(stays["period"], since_anchor)
    if "icustays" in export.files:
        units = export.batches("icustays", ["stay_id", "time"], titles=TITLES | {"time": "intime"})
        stays["icu_hours"] = stays["stay_id"].map(
            joined(clock.timed(units)).groupby("stay_id")["hours"].min()
        )

    diagnoses = export.batches("diagnoses_icd", ["stay_id", "code", "icd_version"], titles=TITLES)
    items = ITEMS | export.source.vitals
    charted = export.batches("chartevents", ["stay_id", "time", "vital", "value"], titles=TITLES)
    charted = (batch[batch["vital"].isin(list(items))] for batch in charted)
    notes = "radiology" in export.files
    return Extract(
        stays=stays,
        diagnoses=joined(clock.timed(diagnoses)),
        reports=joined(_radiology(export, clock)) if notes else _procedures(export, clock),
        vitals=readings(clock.timed(charted), items, strict=False),
        stays_file=export.files["admissions"].name,
        stand_in_reports=None if notes else "procedure titles",
        icu_only=True,
    )


def _shifted(period: pd.Series, years: pd.Series) -> pd.Series:
    """`anchor_year_group` has the true years of `anchor_year`, and not of every admission."""
    ends = period.str.extract(YEARS).astype(float).add(years, axis="index")
    ends = ends.astype("Int64").astype("str")
    return ends[0] + " - " + ends[1]


def _radiology(export: Export, clock: Clock) -> Iterator[pd.DataFrame]:
    """A note is known from when it was stored, which is hours after the image was taken.

    An outpatient's note has no `hadm_id`. It is counted, and its text is not kept.
    """
    titles = TITLES | {"time": "storetime"}
    notes = export.batches("radiology", ["stay_id", "time", "text"], titles=titles)
    for batch in clock.timed(notes, ids_optional=True):
        yield batch.assign(text=batch["text"].where(batch["stay_id"].notna()))


def _procedures(export: Export, clock: Clock) -> pd.DataFrame:
    """In the order they were done, but with no time: codes are billed only after discharge."""
    if not {"procedures_icd", "d_icd_procedures"} <= export.files.keys():
        fault(f"{export.source.path}: no radiology table, nor procedures_icd with d_icd_procedures")
        return pd.DataFrame(columns=["stay_id", "hours", "text"], dtype="str")
    keys, titles = ["code", "icd_version"], TITLES | {"time": "chartdate", "text": "long_title"}
    names = export.table("d_icd_procedures", [*keys, "text"], titles=titles).drop_duplicates(keys)
    done = export.batches("procedures_icd", ["stay_id", "seq_num", "time", *keys], titles=titles)
    table = joined(clock.timed(done))
    table = table.assign(seq_num=whole_numbers(table, "seq_num"))
    named = table.merge(names, how="left", on=keys).sort_values(["hours", "seq_num"])
    refuse(
        table,
        "code",
        ~table["code"].isin(names["code"]) & (len(names) > 0),
        "not in `d_icd_procedures`",
    )
    return named.assign(text=named["text"] + ".", hours=float("nan"))[["stay_id", "hours", "text"]]
