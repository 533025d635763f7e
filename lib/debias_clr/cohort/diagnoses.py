"""Diagnoses as text, with heart failure taken out as in the paper."""

from pathlib import Path

import pandas as pd

from debias_clr.cohort.ccsr import WHERE, Ccsr
from debias_clr.cohort.icd_versions import versions
from debias_clr.cohort.icd_zeros import with_zeros
from debias_clr.rounding import MIN_PATIENTS
from debias_clr.sources.faults import fault, refuse

HEART_FAILURE = r"(?:congestive )?heart failure\b"
MAX_UNKNOWN_SHARE = 0.3
CODES_NAMED = 10


def name_diagnoses(
    diagnoses: pd.DataFrame, stays: pd.DataFrame, ccsr: Path | None, icd_version: int | None
) -> pd.DataFrame:
    """`stay_id`, `hours`, `code`, `text` and `heart_failure`. An unknown code has no `text`."""
    recorded = diagnoses.get("name", pd.Series(index=diagnoses.index, dtype="str"))
    if ccsr is not None:
        categories = _categories(diagnoses, stays, Ccsr(ccsr), icd_version)
        text = categories.where(diagnoses["code"].notna(), recorded)
    else:
        text = recorded
    if ccsr is None and "name" not in diagnoses:
        fault(
            "The diagnoses are coded, and the study file has no `ccsr:`. Download the CCSR for "
            f"ICD-10-CM diagnoses from {WHERE} and write `ccsr: PATH` in the study file"
        )
    named = diagnoses[["stay_id", "hours", "code"]].assign(text=text)
    named = named.explode("text", ignore_index=True).astype({"text": "str"})
    return named.assign(heart_failure=named["text"].str.match(HEART_FAILURE, case=False))


def count_codes(diagnoses: pd.DataFrame, stays: pd.DataFrame) -> pd.DataFrame:
    """`code`, `value` (its rows) and `patients`, with the commonest first."""
    patient = diagnoses["stay_id"].map(stays.set_index("stay_id")["patient_id"])
    rows = pd.DataFrame({"code": diagnoses["code"].astype("str"), "patient": patient})
    counts = rows.groupby("code")["patient"].agg(value="size", patients="nunique").reset_index()
    return counts.sort_values("value", ascending=False, kind="stable", ignore_index=True)


def commonest(counts: pd.DataFrame, quotable_from: int) -> pd.DataFrame:
    """Those of `count_codes` that may be named."""
    return counts[counts["patients"] >= quotable_from].head(CODES_NAMED)


def _categories(
    diagnoses: pd.DataFrame, stays: pd.DataFrame, ccsr: Ccsr, icd_version: int | None
) -> pd.Series:
    diagnoses = diagnoses.assign(code=with_zeros(diagnoses))
    version = versions(diagnoses, stays, icd_version)
    coded = diagnoses["code"].notna() & version.notna()
    cells = list(zip(diagnoses["code"].fillna(""), version.fillna(0).astype(int), strict=True))
    known = {cell: ccsr.categories(*cell) for cell in set(cells)}
    categories = pd.Series([known[cell] for cell in cells], index=diagnoses.index, dtype=object)
    unknown = coded & (categories.map(len) == 0)
    if unknown.sum() > MAX_UNKNOWN_SHARE * coded.sum() and len(ccsr):
        named = ", ".join(commonest(count_codes(diagnoses[unknown], stays), MIN_PATIENTS)["code"])
        cause = (
            f"over {MAX_UNKNOWN_SHARE:.0%} of the codes are not in the `ccsr:` file. They may not "
            "be ICD-9-CM or ICD-10-CM, `icd_version` may be wrong, or that file may be incomplete"
        )
        refuse(diagnoses, "code", unknown, f"{cause}. The commonest: {named}" if named else cause)
    return categories
