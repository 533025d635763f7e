"""Finding rows in a long-form table."""

import pandas as pd


def where(table: pd.DataFrame, **keys: object) -> pd.DataFrame:
    """The rows with these keys. A list allows any of its values."""
    for column, wanted in keys.items():
        table = table[table[column].isin(wanted if isinstance(wanted, list) else [wanted])]
    return table


def row(table: pd.DataFrame, **keys: object) -> pd.Series:
    """The one row with these keys; a row of NaN if there is none."""
    found = where(table, **keys)
    if len(found) > 1:
        raise LookupError(f"{keys} matches {len(found)} rows")
    return found.reset_index(drop=True).reindex([0]).iloc[0]


def distinct(table: pd.DataFrame, column: str) -> list:
    """The values of a column, each once, in the order in which they first appear."""
    return list(table[column].dropna().unique())


def first_split(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of the study's first split, which the book shows. The CSV files hold them all."""
    return where(table, split=table["split"].iloc[0])
