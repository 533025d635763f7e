"""A vital sign's value as it is charted: with a unit, as a fraction, or as a pair of pressures."""

from functools import partial

import numpy as np
import pandas as pd

from debias_clr.sources.distinct import by_distinct
from debias_clr.sources.values import measurements

PRESSURES = ["systolic_bp", "diastolic_bp"]
CELSIUS, FAHRENHEIT = (25, 45), (77, 113)
NUMBER = r"\d*[.,]?\d+"
# A pressure may have its mean in brackets, as in `120/80 (93)`.
CHARTED = rf"^({NUMBER})(?:\s*/\s*({NUMBER})(?:\s*\({NUMBER}\))?)?\s*(\D*|1/min|min-1)$"
PER_MINUTE = r"(?:/|per)min(?:utes?)?|min-1"
DEGREES = r"(?:°|o|deg(?:rees?)?)"
# In lower case, without spaces, dots or brackets.
UNITS = {
    **dict.fromkeys(PRESSURES, r"mmhg|torr"),
    "spo2": r"%|percent|pct",
    "temperature": rf"{DEGREES}?(?:c|cel|celsius|centigrade|f|fahrenheit)|{DEGREES}",
    "pulse": rf"bpm|(?:1|b|beats?)?(?:{PER_MINUTE})",
    "respiratory_rate": rf"bpm|brpm|rpm|(?:1|br|breaths?|resps?|insp)?(?:{PER_MINUTE})",
}


def charted_values(text: pd.Series, vital: pd.Series) -> pd.DataFrame:
    """`value`; `diastolic`, if the cell is a pair of pressures; and whether it `has_unit`.

    The value is NaN unless all of the cell is understood, and fits the vital.
    """
    plain = measurements(text)
    values = pd.DataFrame({"value": plain, "diastolic": np.nan, "has_unit": False})
    worded = plain.isna() & text.notna()
    for name, own in text[worded].groupby(vital[worded], observed=True):
        values.loc[own.index] = by_distinct(own, partial(_worded, vital=name))
    return values


def _worded(text: pd.Series, vital: str) -> pd.DataFrame:
    parts = text.str.normalize("NFKC").str.lower().str.extract(CHARTED)
    first, second = measurements(parts[0]), measurements(parts[1])
    unit = parts[2].str.replace(r"[\s.()\[\]{}]", "", regex=True)
    fits = (unit == "") | unit.str.fullmatch(f"(?:{UNITS[vital]})")
    fits &= second.isna() | ((first > second) & (vital in PRESSURES))
    if vital == "temperature":
        # Later a temperature's size gives its unit, so the one that is written has to agree.
        scale = unit.str.replace(f"^{DEGREES}", "", regex=True).str[:1]
        fits &= ~((scale == "c") & first.between(*FAHRENHEIT))
        fits &= ~((scale == "f") & first.between(*CELSIUS))
    return pd.DataFrame(
        {"value": first.where(fits), "diastolic": second.where(fits), "has_unit": unit != ""}
    )


class Saturations:
    """Turns SpO2 as a fraction into percent. What a batch has shown holds for the later ones."""

    def __init__(self) -> None:
        self._fractions = self._percentages = 0

    def in_percent(self, value: pd.Series, stay: pd.Series) -> pd.Series:
        """`1` is 100% among fractions, of the file or of the stay. Else it is a slip."""
        fraction = (value > 0) & (value < 1)
        self._fractions += fraction.sum()
        self._percentages += (value > 1).sum()
        among_fractions = stay.isin(stay[fraction].unique()) | (self._fractions > self._percentages)
        return value.mask(fraction | ((value == 1) & among_fractions), (100 * value).round(6))
