"""Columns of text with many rows, worked on by their distinct values."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


def by_distinct(text: pd.Series, convert: Callable[[pd.Series], Any]) -> Any:
    """`convert(text)`, with the work done once for each distinct value."""
    codes, distinct = pd.factorize(text, use_na_sentinel=False)
    return convert(pd.Series(as_text(distinct))).take(codes).set_axis(text.index)


def as_text(values: pd.Series | pd.Index) -> pd.api.extensions.ExtensionArray:
    """As `astype("str")`, which would make a Python object of each value of a categorical."""
    if isinstance(values.array, pd.Categorical):
        return as_text(values.array.categories).take(values.array.codes, allow_fill=True)
    return values.astype("str").array


def among(ids: pd.Series | pd.Index, others: pd.Series | pd.Index) -> np.ndarray:
    """As `ids.isin(others)`, which would loop over the others in Python."""
    found = pc.is_in(pa.array(as_text(ids)), pa.array(as_text(others)))
    return np.array(found, bool)
