"""A file as batches of cells, all text, with the header among the rows.

DuckDB works out separators, quotes and line ends, and Calamine reads workbooks.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import duckdb
import pandas as pd

from debias_clr.errors import InputError

ROWS_AT_ONCE = 500_000
WORKBOOKS = (".xlsx", ".xls")
FULL_SHEETS = (2**16, 2**20)
EXACT_BELOW = 10**15  # A spreadsheet keeps 15 digits.


def read_cells(path: Path, is_table: Callable[[pd.DataFrame], bool]) -> Iterator[pd.DataFrame]:
    """`is_table` tells a workbook's table from its other sheets."""
    if path.suffix.lower() in WORKBOOKS:
        yield _sheet(path, is_table)
        return
    parquet = path.suffix.lower() == ".parquet"
    reader = (
        "read_parquet(getvariable('path'))"
        if parquet
        else "read_csv(getvariable('path'), header=false, all_varchar=true, null_padding=true, "
        "quote='\"', escape='\"', comment='', parallel=false)"
    )
    parameters = {"path": re.sub(r"[*?\[]", r"[\g<0>]", str(path))}
    # No extension is fetched, and no row is spilled to a folder that others can read.
    settings: dict = {"autoinstall_known_extensions": False, "temp_directory": ""}
    try:
        with duckdb.connect(config=settings) as connection:
            # An id in a column of floats is 7.0 in one file, and 7 in the next.
            cast = "regexp_replace(COLUMNS(*)::VARCHAR, '^(\\d+)\\.0$', '\\1')"
            cast = (
                f"CASE WHEN typeof(COLUMNS(*)) = 'DOUBLE' THEN {cast} ELSE COLUMNS(*)::VARCHAR END"
            )
            columns = cast + r' AS "\0"' if parquet else "*"
            query = f"SELECT {columns} FROM {reader}"
            connection.execute("SET VARIABLE path = $path", parameters)
            batches = connection.sql(query).to_arrow_reader(ROWS_AT_ONCE)
            if parquet:
                yield pd.DataFrame([batches.schema.names], dtype="str")
            for batch in batches:
                yield batch.to_pandas().astype("str")
    except (duckdb.Error, OSError) as error:
        # DuckDB's own message quotes the line, so only its number is passed on.
        line = re.search(r"on Line: (\d+)", str(error))
        advice = (
            "It is damaged, or no Parquet file"
            if parquet
            else "Save it as UTF-8, with one kind of line end, no unclosed quote and no more cells "
            "than the header has"
        )
        raise InputError(
            f"{path.name}{f', line {line[1]}' if line else ''}: cannot be read. {advice}"
        ) from None


def _sheet(path: Path, is_table: Callable[[pd.DataFrame], bool]) -> pd.DataFrame:
    from python_calamine import CalamineError

    try:
        book = pd.read_excel(
            path, None, header=None, dtype=object, na_filter=False, engine="calamine"
        )
    except (CalamineError, OSError, ValueError):
        raise InputError(
            f"{path.name}: cannot be read. Save it as a workbook with no password"
        ) from None
    sheets = [sheet.map(_text).astype("str") for sheet in book.values() if sheet.size]
    tables = [sheet for sheet in sheets if is_table(sheet)] or sheets[:1] or [pd.DataFrame()]
    if len(tables) > 1:
        raise InputError(
            f"{path.name}: {len(tables)} sheets hold this table. Join them in one file"
        )
    if len(tables[0]) in FULL_SHEETS:
        raise InputError(f"{path.name}: the sheet is full, so rows may be lost. Export it as CSV")
    return tables[0]


def _text(cell: object) -> str | None:
    if isinstance(cell, int | float) and abs(cell) >= EXACT_BELOW:
        return f"{cell:E}"  # As a spreadsheet shows it, which the check on ids refuses.
    return str(cell) or None
