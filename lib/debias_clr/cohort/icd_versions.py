"""Whether a code is ICD-9 or ICD-10.

Without its dot, E876 is a medical mishap in one, and low potassium in the other.
"""

import re

import pandas as pd

from debias_clr.cohort.icd9 import begins_icd9, begins_icd10
from debias_clr.sources.distinct import by_distinct
from debias_clr.sources.faults import refuse

ICD10_FROM = pd.Timestamp("2015-10-01")  # In the US, by the day of discharge.
SHIFTED_FROM = pd.Timestamp("2100-01-01")  # De-identified dates, such as MIMIC's, say nothing.
NEARLY_ALL = 0.95


def codes_in(cell: str) -> list[str]:
    return [code for code in re.split(r"[\s,;|]+", cell.upper()) if code]


def version_of(code: str) -> int | None:
    """Digits open ICD-9 codes only. E and V open both kinds, so it is None for some of those."""
    if code[0].isdigit() or re.match(r"E\d{3}\.|V\d\d\.\d{1,2}$", code):
        return 9
    plain = code.rstrip("-")
    if not re.fullmatch(r"[EV]\d{2,4}", plain) or not begins_icd9(plain):
        return 10
    if re.fullmatch(r"E\d\d", plain):
        return 10
    return None if begins_icd10(plain) else 9


def versions(diagnoses: pd.DataFrame, stays: pd.DataFrame, setting: int | None) -> pd.Series:
    """Each row's version: as stated, or else 0 where its code shows it.

    An ambiguous code follows its stay's other codes, else the setting, else the stay's dates, else
    the file's other codes. If none of them settles it, that is a fault, and it has no version.
    """
    given = diagnoses["icd_version"].astype("str")
    stated = given.str.extract(r"(?i)^(?:icd)?[- ]?0?(9|10)(?:[.,]0|[- ]?cm)?$")[0].astype(float)
    refuse(diagnoses, "icd_version", given.notna() & stated.isna(), "write 9 or 10")
    cells = diagnoses["code"].fillna("")
    ambiguous = stated.isna() & by_distinct(
        cells, lambda each: each.map(_is_ambiguous).astype(bool)
    )
    if not ambiguous.any():
        return stated.fillna(0)

    shown = stated.fillna(by_distinct(cells, lambda each: each.map(_shown_version).astype(float)))
    per_stay = shown.groupby(diagnoses["stay_id"].to_numpy()).mean()
    of_stay = per_stay[per_stay.isin([9, 10])]
    settled = diagnoses["stay_id"].map(of_stay).astype(float)
    if setting is not None:
        settled = settled.fillna(setting)
    settled = settled.fillna(diagnoses["stay_id"].map(_by_date(stays, of_stay)).astype(float))
    if shown.nunique() == 1:
        settled = settled.fillna(shown.max())
    cause = (
        "without its dot, this code is in both ICD-9 and ICD-10, and neither the other codes nor "
        "the dates say which is meant. Add a column `icd_version`, or under `source:` write "
        "`icd_version: 9` or `icd_version: 10`"
    )
    refuse(diagnoses, "code", ambiguous & settled.isna(), cause)
    return stated.fillna(0).mask(ambiguous, settled)


def _is_ambiguous(cell: str) -> bool:
    return None in map(version_of, codes_in(cell))


def _shown_version(cell: str) -> int | None:
    """The one version of a cell's unambiguous codes. Text that is no code shows none."""
    codes = [code for code in codes_in(cell) if re.match(r"[A-Z]\d\w|\d{3}|\d+\.\d", code)]
    found = set(map(version_of, codes)) - {None}
    return found.pop() if len(found) == 1 else None


def _by_date(stays: pd.DataFrame, by_codes: pd.Series) -> pd.Series:
    """By stay. It is empty if the dates disagree with the stays whose codes leave no doubt."""
    nothing = pd.Series(dtype=float)
    if "admitted_on" not in stays:
        return nothing
    stays = stays.set_index("stay_id")
    stayed = pd.to_timedelta(stays["los_days"].fillna(0).clip(0, 3650), unit="D")
    left = stays["admitted_on"] + stayed
    found = (left[left < SHIFTED_FROM] >= ICD10_FROM).map({False: 9, True: 10})
    both = found.index.intersection(by_codes.index)
    if len(both) and (found[both] == by_codes[both]).mean() < NEARLY_ALL:
        return nothing
    return found
