"""From a notebook's rows to a table that may be shared, and its CSV text."""

import pandas as pd

from debias_clr.report.disclosure import NUMBERS, RESTS_ON, protect
from debias_clr.report.escaping import spreadsheet_text

LEADING = ["protocol", "split", "attribute", "embedding", "model"]
# The key in `DataFrame.attrs` that marks a table as published. pandas hands it on to selections.
PUBLISHED = "published_by_the_writer"


def released(rows: pd.DataFrame, public_data: bool) -> pd.DataFrame:
    measures = ["metric", *NUMBERS, "status", *RESTS_ON]
    keys = [key for key in LEADING if key in rows]
    keys += [key for key in rows if key not in [*keys, *measures, "draws"]]
    table = rows.reindex(columns=keys + measures)
    table = table.astype({**dict.fromkeys(NUMBERS, float), "status": "str"})
    table = (table if public_data else protect(table)).drop(columns=RESTS_ON)
    table[NUMBERS] = table[NUMBERS].round(6) + 0.0  # Or a zero would keep the true value's sign.
    return table


def marked(table: pd.DataFrame) -> pd.DataFrame:
    """Marks the table as made from published numbers alone, so that the writer will show it."""
    table.attrs[PUBLISHED] = True
    return table


def csv_text(table: pd.DataFrame) -> str:
    return table.map(spreadsheet_text).to_csv(index=False, float_format="%.10g")
