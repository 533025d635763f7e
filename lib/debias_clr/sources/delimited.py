"""A text file of separated values, as batches of cells."""

import csv
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, zip_longest
from statistics import median

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from debias_clr.errors import InputError
from debias_clr.sources.archive import File
from debias_clr.sources.decoding import text_blocks
from debias_clr.sources.queries import selected

SEPARATORS = ",;\t|"
ROWS_SAMPLED = 200
# DuckDB keeps all that it has read of a file in memory, so it is given one part at a time.
BYTES_IN_A_PART = 2**26
# DuckDB drops what follows a quote that never closes. This row, added last, shows that it did not.
END = "\x03end of part"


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
    done = 0
    for part in _parts(chain([start], blocks), separator):
        # The file has no name, so nobody else can open it and it ends with the process.
        with tempfile.TemporaryFile() as copy:
            copy.writelines([part, f"\n{END}\n".encode()])
            copy.seek(0)
            for cells in _cells(query, f"/dev/fd/{copy.fileno()}", rows_at_once, file.name, done):
                done += len(cells)
                yield cells


def _cells(
    query: str, path: str, rows_at_once: int, name: str, rows_before: int
) -> Iterator[pd.DataFrame]:
    ended, place = False, name
    try:
        with selected(query, path, rows_at_once) as batches:
            for batch in batches:
                cells = batch.to_pandas().astype("str")
                ended = cells.iloc[-1, 0] == END
                yield cells.iloc[:-1] if ended else cells
    except (duckdb.Error, OSError) as error:
        # DuckDB's own message quotes the line, so only its number is passed on.
        if line := re.search(r"on Line: (\d+)", str(error)):
            place = f"{name}, line {rows_before + int(line[1])}"
    if not ended:
        raise InputError(
            f"{place}: cannot be read. Save it with no unclosed quote and no more cells than the "
            "header has"
        )


def _parts(blocks: Iterable[str], separator: str) -> Iterator[bytearray]:
    """The text in UTF-8, cut only between rows."""
    part = bytearray()
    for block in blocks:
        part += block.encode()
        if len(part) >= BYTES_IN_A_PART:
            # No row is as long as a part, and the parser will say so.
            end = _end_of_rows(part, separator) or len(part)
            rest = part[end:]
            del part[end:]
            yield part
            part = rest
    yield part


def _end_of_rows(text: bytearray, separator: str) -> int:
    """A line end within quotes ends no row. A quote opens only at a cell's start, or a space on."""
    if b'"' not in text:
        return text.rfind(b"\n") + 1
    tail = rf"[^{separator}\n]*"
    quoted = rf' ?"(?:[^"]|"")*"(?:[^"{separator}\n]{tail})?'
    plain = rf'(?:[^ "{separator}\n]{tail}| (?:[^"{separator}\n]{tail})?)?'
    rows = rf"^(?:(?:(?:{quoted}|{plain})[{separator}])*(?:{quoted}|{plain})\n)*"
    rest = pc.replace_substring_regex(pa.array([text], pa.large_binary()), rows, "")
    return len(text) - len(rest[0].as_py())


def _layout(start: str, is_table: Callable[[pd.DataFrame], bool]) -> tuple[str, int]:
    """The separator that gives the table's header, or else most cells; and the widest row.

    The rows below the header are poor evidence, since their text may be full of commas.
    """
    samples = {separator: _first_rows(start, separator) for separator in SEPARATORS}

    def fit(separator: str) -> tuple[bool, float]:
        rows = samples[separator]
        cells = pd.DataFrame(zip_longest(*rows), dtype=object).T
        return is_table(cells), median(map(len, rows))

    best = max(SEPARATORS, key=fit)
    return best, max(map(len, samples[best]))


def _first_rows(start: str, separator: str) -> list[list[str]]:
    rows, lines = [], (line[0] for line in re.finditer(r".*\n?", start) if line[0])
    with suppress(csv.Error):  # Under a wrong separator, a quote may never close.
        for row in islice(filter(None, csv.reader(lines, delimiter=separator)), ROWS_SAMPLED):
            rows.append(row)
    return rows or [[""]]
