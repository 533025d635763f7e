"""The `redcap` format: the three files that the authors' notebook reads.

REDCap writes a base row for each record, and one more for each repeat of an instrument, in which
all other instruments' fields are blank. A record is a patient, and an encounter a stay.
"""

from collections.abc import Iterable, Iterator

import pandas as pd

from debias_clr.sources.clock import OPTIONAL, Clock
from debias_clr.sources.export import Export, Tables
from debias_clr.sources.extract import Extract
from debias_clr.sources.faults import refuse
from debias_clr.sources.files import in_text, with_columns
from debias_clr.sources.values import one_row_per
from debias_clr.sources.vital_names import readings

NOTES, CODE_MAP = "clinical_notes_dataset", "code_to_CCSR"
TABLES = Tables((NOTES, "vitals"), (CODE_MAP,))
TITLES = {
    "stay_id": "encounter_id",
    "patient_id": "record_id",
    "admitted": "Admission Date",
    "discharged": "Discharge Date",
    "code": "primary diagnosis",
    "more_codes": "secondary diagnosis",
    "text": "procedure report",
    "diagnosis_phenotype": "diag_topic",
    "procedure_phenotype": "proc_topic",
    "site": "redcap_data_access_group",
    "time": "VITAL_DATE",
    "vital": "VITAL_NAME",
    "value": "VITAL_VALUE",
    "event": "redcap_event_name",
}
READING = ["time", "vital", "value"]
UNPLACED = "the id is empty, and the record has no single encounter"
EVENTS = ["code", "more_codes", "text"]
OF_ONE_STAY = [
    "admitted",
    "discharged",
    "diagnosis_phenotype",
    "procedure_phenotype",
    "died",
    *EVENTS,
]


def read(export: Export) -> Extract:
    later = ["discharged", "gender", "ethnicity", *export.extra]
    rows = export.stays(
        NOTES, ["stay_id", "patient_id", "admitted", *EVENTS], later, OPTIONAL, TITLES
    )
    rows = _with_encounters(rows)
    clock = Clock(rows.drop(columns=EVENTS), export.source.date_order, export.new)

    cells = rows["code"].str.cat(rows["more_codes"], ";", na_rep="")
    diagnoses = rows[["stay_id"]].assign(
        code=cells.str.split(r"[;|\n]"), hours=float("nan"), icd_version=None
    )
    diagnoses = diagnoses.explode("code").astype({"code": "str"})
    diagnoses = diagnoses[diagnoses["code"].str.strip().str.len() > 0]
    diagnoses.attrs = rows.attrs
    vitals = export.batches("vitals", ["stay_id", *READING], ["patient_id", "event"], TITLES)
    vitals = clock.timed(_readings_with_encounters(vitals, clock.stays), ids_optional=True)
    return Extract(
        stays=clock.stays,
        diagnoses=diagnoses,
        reports=rows[["stay_id", "text"]].assign(hours=float("nan")),
        vitals=readings(vitals, export.source.vitals, strict=False),
        stays_file=export.files[NOTES].name,
    )


def _with_encounters(rows: pd.DataFrame) -> pd.DataFrame:
    """A row with no encounter belongs to its record's only one, or else describes the patient."""
    only = _only_encounter(rows, rows, ["patient_id"])
    rows = rows.assign(stay_id=rows["stay_id"].fillna(only))
    loose = rows["stay_id"].isna()
    unplaced = loose & rows[rows.columns.intersection(OF_ONE_STAY)].notna().any(axis="columns")
    refuse(rows, "stay_id", unplaced, UNPLACED)
    of_patient = rows.columns.difference(["stay_id", *OF_ONE_STAY])
    base = one_row_per(rows.loc[loose & ~unplaced, of_patient], "patient_id").set_index(
        "patient_id"
    )
    rows = rows[~loose]
    base = base.reindex(rows["patient_id"]).set_axis(rows.index)
    for column, shared in base.items():
        differs = shared.notna() & rows[column].notna() & (shared != rows[column])
        refuse(rows, column, differs, "it disagrees with the record's base row")
    return rows.fillna(base)


def _readings_with_encounters(
    batches: Iterable[pd.DataFrame], stays: pd.DataFrame
) -> Iterator[pd.DataFrame]:
    """A reading with no encounter takes that of its base row, or else its record's only one."""
    keys, bases = ["patient_id", "event"], []
    for batch in batches:
        rows = with_columns(in_text(batch), keys).fillna({"event": ""})
        is_base = rows[READING].isna().all(axis="columns")
        bases.append(rows.loc[is_base, [*keys, "stay_id"]])
        rows = rows[~is_base]
        if rows["stay_id"].hasnans:
            ids = rows["stay_id"].fillna(_only_encounter(rows, pd.concat(bases), keys))
            rows = rows.assign(stay_id=ids.fillna(_only_encounter(rows, stays, ["patient_id"])))
            # The readings of a record that has no stay at all are counted, and left out.
            needed = rows["patient_id"].isna() | rows["patient_id"].isin(stays["patient_id"])
            refuse(rows, "stay_id", rows["stay_id"].isna() & needed, UNPLACED)
        yield rows.drop(columns=keys)


def _only_encounter(rows: pd.DataFrame, known: pd.DataFrame, keys: list[str]) -> pd.Series:
    """For each row, the encounter of the `known` rows with the same keys, if they have just one."""
    pairs = known[[*keys, "stay_id"]].dropna().drop_duplicates()
    single = pairs.drop_duplicates(keys, keep=False)
    return rows[keys].merge(single, how="left", on=keys)["stay_id"].set_axis(rows.index)
