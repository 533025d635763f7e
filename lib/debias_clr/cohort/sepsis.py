"""Sepsis as a recorded diagnosis."""

import numpy as np

from debias_clr.cohort.cohort import Cohort

# "Signs and symptoms of sepsis (SIRS)" is a suspicion, and septic arthritis another disease.
SEPSIS = r"(?i)\b(?:sepsis|septic shock|septicemia)\b"
SUSPECTED = "signs and symptoms"


def has_sepsis(cohort: Cohort) -> np.ndarray:
    """For each stay, 1 if a diagnosis names sepsis, septic shock or septicemia, and else 0."""
    text = cohort.diagnoses["text"]
    named = text.str.contains(SEPSIS) & ~text.str.contains(SUSPECTED, case=False)
    return cohort.stays["stay_id"].isin(cohort.diagnoses["stay_id"][named]).to_numpy(int)
