"""Diagnoses as text, with heart failure taken out as in the paper."""

from pathlib import Path

import pandas as pd

from debias_clr.cohort.ccsr import WHERE, Ccsr
from debias_clr.sources.faults import fault, refuse

HEART_FAILURE = r"(?:congestive )?heart failure\b"
MAX_UNKNOWN_SHARE = 0.3


def name_diagnoses(diagnoses: pd.DataFrame, ccsr: Path | None) -> pd.DataFrame:
    """`stay_id`, `hours`, `text` and `heart_failure`; `text` is missing for an unknown code."""
    recorded = diagnoses.get("name", pd.Series(index=diagnoses.index, dtype="str"))
    if ccsr is not None:
        categories = _categories(diagnoses, Ccsr(ccsr))
        text = categories.where(diagnoses["code"].notna(), recorded)
    else:
        text = recorded
    if ccsr is None and "name" not in diagnoses:
        fault(
            "The diagnoses are coded, and the study file has no `ccsr:`. Download the CCSR for "
            f"ICD-10-CM diagnoses from {WHERE} and write `ccsr: PATH` in the study file"
        )
    named = diagnoses[["stay_id", "hours"]].assign(text=text).explode("text", ignore_index=True)
    named = named.astype({"text": "str"})
    return named.assign(heart_failure=named["text"].str.match(HEART_FAILURE, case=False))


def _categories(diagnoses: pd.DataFrame, ccsr: Ccsr) -> pd.Series:
    given = diagnoses["icd_version"].astype("str")
    version = given.str.extract(r"(?i)^(?:icd)?[- ]?0?(9|10)(?:[.,]0|[- ]?cm)?$")[0]
    refuse(diagnoses, "icd_version", given.notna() & version.isna(), "write 9 or 10")
    cells = list(zip(diagnoses["code"].fillna(""), version.fillna("0").astype(int), strict=True))
    known = {cell: ccsr.categories(*cell) for cell in set(cells)}
    categories = pd.Series([known[cell] for cell in cells], index=diagnoses.index, dtype=object)
    unknown = categories[diagnoses["code"].notna()].map(len) == 0
    if unknown.mean() > MAX_UNKNOWN_SHARE and len(ccsr):
        cause = (
            f"over {MAX_UNKNOWN_SHARE:.0%} of the codes are not in the `ccsr:` file. They may not "
            "be "
            "ICD-9-CM or ICD-10-CM, `icd_version` may be wrong, or that file may be incomplete"
        )
        refuse(diagnoses, "code", unknown, cause)
    return categories
