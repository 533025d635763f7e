"""ICD-9 codes that a spreadsheet took for numbers, so that they lost their leading zeros."""

import pandas as pd

from debias_clr.cohort.icd9 import is_icd9
from debias_clr.sources.faults import refuse


def with_zeros(diagnoses: pd.DataFrame) -> pd.Series:
    """The codes. Where they have dots, 42 can only be 042. Without, 389 may be 0389: a fault."""
    codes = diagnoses["code"]
    if codes.str.fullmatch(r"\d{4,5}\.0").any():  # No code has its dot there, so these are floats.
        codes = codes.str.replace(r"^(\d+)\.0$", r"\1", regex=True)
    distinct = pd.Series(codes.dropna().unique(), dtype="str")
    numbers = distinct[distinct.str.fullmatch(r"\d{1,5}")]
    lengths = numbers.str.len()
    if distinct.str.match(r"\d{1,3}\.\d").any() and not (lengths > 3).any():
        return codes.mask(codes.isin(numbers), codes.str.zfill(3))

    suspects = numbers[[_lacks_zeros(number) for number in numbers]]
    zeros_survived = numbers.str.startswith("0").any()
    all_cut_to_three = (lengths == 3).all() and len(suspects) < len(numbers) / 2
    if zeros_survived or all_cut_to_three:
        suspects = suspects[suspects.str.len() < 3]
    cause = (
        "a spreadsheet has taken these ICD-9 codes for numbers and lost their leading zeros, so "
        "that sepsis, 0389, would be read as hearing loss. Export the column as text, or with "
        "its dots"
    )
    refuse(diagnoses, "code", codes.isin(suspects), cause)
    return codes


def _lacks_zeros(number: str) -> bool:
    return not is_icd9(number) and (is_icd9(f"0{number}") or is_icd9(f"00{number}"))
