"""A text file of separated values, as batches of cells."""

import csv
import io
import os
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice, zip_longest
from statistics import median

import duckdb
import pandas as pd

from debias_clr.errors import InputError
from debias_clr.sources.archive import File
from debias_clr.sources.decoding import text_blocks
from debias_clr.sources.queries import selected

SEPARATORS = ",;\t|"
ROWS_SAMPLED = 200
# DuckDB drops what follows a quote that never closes. This row, added last, shows that it did not.
END = "\x03end of file"


def read_delimited(
    file: File, is_table: Callable[[pd.DataFrame], bool], rows_at_once: int
) -> Iterator[pd.DataFrame]:
    blocks = text_blocks(file)
    start = "".join(islice(blocks, 2))
    if not start.strip():
        return
    if "\0" in start.partition("\n")[0]:
        raise InputError(
            f"{file.name}: not text, or UTF-16 without its byte-order mark. Save it as UTF-8"
        )
    separator, width = _layout(start, is_table)
    # A spare column catches a row with too many cells, so that the fault can name it.
    columns = {f"column{place}": "VARCHAR" for place in range(width + 1)}
    query = (
        f"SELECT * FROM read_csv(getvariable('path'), columns={columns}, delim='{separator}', "
        "auto_detect=false, header=false, null_padding=true, quote='\"', escape='\"', comment='', "
        r"new_line='\n', parallel=false)"
    )
    text, ended = chain([start], blocks, [f"\n{END}\n"]), False
    try:
        with _piped(text) as pipe, selected(query, pipe, rows_at_once) as batches:
            for batch in batches:
                cells = batch.to_pandas().astype("str")
                ended = cells.iloc[-1, 0] == END
                yield cells.iloc[:-1] if ended else cells
    except (duckdb.Error, OSError) as error:
        # DuckDB's own message quotes the line, so only its number is passed on.
        line = re.search(r"on Line: (\d+)", str(error))
        raise _unreadable(f"{file.name}, line {line[1]}" if line else file.name) from None
    if not ended:
        raise _unreadable(file.name)


def _unreadable(place: str) -> InputError:
    return InputError(
        f"{place}: cannot be read. Save it with no unclosed quote and no more cells than the "
        "header has"
    )


def _layout(start: str, is_table: Callable[[pd.DataFrame], bool]) -> tuple[str, int]:
    """The separator that gives the table's header, or else most cells; and the widest row.

    The rows below the header are poor evidence, since their text may be full of commas.
    """
    samples = {separator: _first_rows(start, separator) for separator in SEPARATORS}

    def fit(separator: str) -> tuple[bool, float]:
        rows = samples[separator]
        cells = pd.DataFrame(zip_longest(*rows), dtype="str").T
        return is_table(cells), median(map(len, rows))

    best = max(SEPARATORS, key=fit)
    return best, max(map(len, samples[best]))


def _first_rows(start: str, separator: str) -> list[list[str]]:
    rows, lines = [], csv.reader(io.StringIO(start), delimiter=separator)
    with suppress(csv.Error):  # Under a wrong separator, a quote may never close.
        for row in islice(filter(None, lines), ROWS_SAMPLED):
            rows.append(row)
    return rows or [[""]]


@contextmanager
def _piped(blocks: Iterable[str]) -> Iterator[str]:
    """A path that gives the text as UTF-8. It is a pipe, so no record is written to disk."""
    reading, writing = os.pipe()
    failures: list[Exception] = []

    def feed() -> None:
        # The pipe breaks where the reader needs only the first rows.
        with suppress(BrokenPipeError), os.fdopen(writing, "wb") as pipe:
            try:
                for block in blocks:
                    pipe.write(block.encode())
            except BrokenPipeError:
                raise
            except Exception as error:  # Kept before the pipe closes, which looks like the end.
                failures.append(error)

    threading.Thread(target=feed, daemon=True).start()
    try:
        yield f"/dev/fd/{reading}"
    finally:
        os.close(reading)
        if failures:
            raise failures[0] from None
