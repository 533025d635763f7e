"""The rows of a file, as DuckDB reads them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb
import pyarrow as pa

# No extension is fetched, and no row is spilled to a folder that others can read.
SETTINGS: dict = {"autoinstall_known_extensions": False, "temp_directory": ""}


@contextmanager
def selected(query: str, path: str, rows_at_once: int) -> Iterator[pa.RecordBatchReader]:
    """`query` names its file as `getvariable('path')`."""
    without_wildcards = re.sub(r"[*?\[]", r"[\g<0>]", path)
    with duckdb.connect(config=SETTINGS) as connection:
        connection.execute("SET VARIABLE path = $path", {"path": without_wildcards})
        with connection.sql(query).to_arrow_reader(rows_at_once) as batches:
            yield batches
