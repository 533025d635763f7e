"""The rows of a file, as DuckDB reads them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import duckdb
import pyarrow as pa

# No extension is fetched, no row is spilled to a folder that others can read, and nothing of one
# file is remembered for the next.
SETTINGS: dict = {
    "autoinstall_known_extensions": False,
    "temp_directory": "",
    "enable_external_file_cache": False,
}


@cache
def _database() -> duckdb.DuckDBPyConnection:
    """Starting one takes longer than reading a small file."""
    return duckdb.connect(config=SETTINGS)


@contextmanager
def selected(query: str, path: str, rows_at_once: int) -> Iterator[pa.RecordBatchReader]:
    """`query` names its file as `getvariable('path')`."""
    without_wildcards = re.sub(r"[*?\[]", r"[\g<0>]", path)
    with _database().cursor() as connection:
        connection.execute("SET VARIABLE path = $path", {"path": without_wildcards})
        with connection.sql(query).to_arrow_reader(rows_at_once) as batches:
            yield batches
