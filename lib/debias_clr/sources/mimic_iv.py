"""The `mimic-iv` format: the official folders `hosp/` and `icu/`, and `note/` if it is there.

Dates are shifted by patient, so only differences within a patient mean anything.
"""

from collections.abc import Iterator

import pandas as pd

from debias_clr.sources.clock import Clock
from debias_clr.sources.export import Export
from debias_clr.sources.extract import Extract
from debias_clr.sources.faults import fault, refuse
from debias_clr.sources.files import joined
from debias_clr.sources.values import OLDEST, one_row_per, whole_numbers
from debias_clr.sources.vital_names import readings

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
    born = whole_numbers(patients, "anchor_year") - whole_numbers(patients, "anchor_age")
    patients = patients.assign(born=born).set_index("patient_id")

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
    clock = Clock(rows.assign(**own), export.source.date_order)
    stays = clock.stays
    stays["age"] = (clock.years - stays["patient_id"].map(patients["born"])).clip(upper=OLDEST)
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


def _radiology(export: Export, clock: Clock) -> Iterator[pd.DataFrame]:
    """An outpatient's note has no `hadm_id`. It is counted, and its text is not kept."""
    notes = export.batches("radiology", ["stay_id", "time", "text"], titles=TITLES)
    for batch in clock.timed(notes, ids_optional=True):
        yield batch.assign(text=batch["text"].where(batch["stay_id"].notna()))


def _procedures(export: Export, clock: Clock) -> pd.DataFrame:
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
    return named.assign(text=named["text"] + ".")[["stay_id", "hours", "text"]]
