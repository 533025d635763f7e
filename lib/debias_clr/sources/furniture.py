"""The rows that a query tool prints around a table: a rule under the header, and a footer."""

import re

import pandas as pd

FOOTER_WITHIN = 20
RULE = re.compile(r"[-=_+:| ]*[-=_]{2}[-=_+:| ]*|-")
# The separator may cut this one into cells, as in `(1,234 rows affected)`.
ROW_COUNT = re.compile(r"\(?\d[\d,.]* (?:row|record)(?:s|\(s\))?(?: [a-z ]+)?[.)]?", re.IGNORECASE)


def without_furniture(cells: pd.DataFrame) -> pd.DataFrame:
    """`cells` are a batch of the rows below the header, by their numbers."""
    filled = cells.index[cells.notna().any(axis="columns")]
    furniture = [row for row in filled[:1] if _is_rule(cells.loc[row])]
    for row in reversed(filled[-FOOTER_WITHIN:]):
        if not _is_footer(cells.loc[row]):
            break
        furniture.append(row)
    return cells.drop(index=furniture) if furniture else cells


def _is_rule(row: pd.Series) -> bool:
    return all(RULE.fullmatch(cell) for cell in row.dropna().str.strip() if cell)


def _is_footer(row: pd.Series) -> bool:
    """Words in the first cell and nothing beside them are no record, in whatever language."""
    first, *others = row.fillna("").str.strip()
    if _is_rule(row) or ROW_COUNT.fullmatch(",".join([first, *others]).rstrip(",")):
        return True
    return not any(others) and " " in first and any(map(str.isalpha, first))
