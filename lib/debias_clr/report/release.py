"""From a stage's rows to a table that may be shared, and its CSV text."""

import pandas as pd

from debias_clr.report.disclosure import protect
from debias_clr.report.escaping import spreadsheet_text

NUMBERS = ["value", "low", "high", "n", "events"]
LEADING = ["protocol", "split", "attribute", "embedding", "model"]


def released(rows: pd.DataFrame, public_data: bool) -> pd.DataFrame:
    measures = ["metric", *NUMBERS, "status", "patients"]
    keys = [key for key in LEADING if key in rows]
    keys += [key for key in rows if key not in [*keys, *measures, "draws"]]
    table = rows.reindex(columns=keys + measures)
    table = table.astype({**dict.fromkeys(NUMBERS, float), "status": "str"})
    table = (table if public_data else protect(table)).drop(columns="patients")
    return table.round(dict.fromkeys(NUMBERS, 6))


def csv_text(table: pd.DataFrame) -> str:
    return table.map(spreadsheet_text).to_csv(index=False, float_format="%.10g")
