"""One file as a table of text, by the names in its header."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import pandas as pd

from debias_clr.errors import InputError
from debias_clr.sources.cells import read_cells
from debias_clr.sources.faults import fault, refuse

MAX_ROWS = 50_000_000  # Of a table that is held in memory: all but those of vital signs.
HEADER_WITHIN = 20
EMPTY = ("", "NULL", "null", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", r"\N")


def snake_case(text: object) -> str:
    return re.sub(r"[\W_]+", "_", str(text).lower()).strip("_")


def bare(title: object) -> str:
    return snake_case(title).replace("_", "") if pd.notna(title) else ""


def read_table(
    path: Path,
    required: Iterable[str],
    optional: Iterable[str] = (),
    titles: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    return joined(read_batches(path, required, optional, titles))


def joined(batches: Iterable[pd.DataFrame]) -> pd.DataFrame:
    parts: list[pd.DataFrame] = []
    for batch in batches:
        parts.append(batch)
        if sum(map(len, parts)) > MAX_ROWS:
            raise InputError(
                f"{batch.attrs['file']}: more than {MAX_ROWS:,} rows, the limit for one table"
            )
    return pd.concat(parts)


def read_batches(
    path: Path,
    required: Iterable[str],
    optional: Iterable[str] = (),
    titles: Mapping[str, str] | None = None,
) -> Iterator[pd.DataFrame]:
    """The named columns as stripped text, by row number below the header. At least one batch.

    `titles` has the header's own word for a column, where that is not its name. After a fault, what
    could not be read is empty.
    """
    required = list(required)
    titles = {name: (titles or {}).get(name, name) for name in [*required, *optional]}
    wanted = [titles[name] for name in required]
    attrs, done = {"file": path.name, "titles": titles, "absent": required}, 0
    places: dict[str, int] | None = None
    try:
        for cells in read_cells(path, lambda sheet: not _header(sheet, wanted)[2]):
            if places is None:
                top, header, missing = _header(cells, wanted)
                places, cells = _places(path, header, titles, missing), cells.iloc[top + 1 :]
                attrs["absent"] = [name for name in required if name not in places]
                last = max((place for place, title in enumerate(header) if title), default=-1)
            cells = cells.set_axis(range(done + 1, done + len(cells) + 1))
            done, cells.attrs = done + len(cells), attrs
            if places:
                beyond = cells.iloc[:, last + 1 :].notna().any(axis="columns")
                cause = (
                    "more cells than the header has; put quotes around values that hold the "
                    "separator"
                )
                refuse(cells, header[last], beyond, cause)
            table = pd.DataFrame(
                {name: _stripped(cells.iloc[:, at]) for name, at in places.items()}, cells.index
            )
            yield _completed(table.dropna(how="all"), required, attrs)
        if places is None:
            raise InputError(f"{path.name}: the file is empty")
    except InputError as error:
        fault(str(error))
    if places is None:
        yield _completed(pd.DataFrame(), required, attrs)


def with_columns(table: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """Adds those that it lacks, empty."""
    empty = pd.Series(index=table.index, dtype="str")
    return table.assign(**{name: empty for name in names if name not in table})


def _completed(table: pd.DataFrame, required: list[str], attrs: dict) -> pd.DataFrame:
    table = with_columns(table, required)
    table.attrs = attrs
    return table


def _stripped(column: pd.Series) -> pd.Series:
    text = column.str.strip()
    return text.mask(text.isin(EMPTY))


def _header(cells: pd.DataFrame, wanted: list[str]) -> tuple[int, list[str], list[str]]:
    """The first row with most of the wanted titles: its place, its titles, and those it lacks."""
    rows = [list(map(bare, row)) for row in cells.head(HEADER_WITHIN).to_numpy()] or [[]]
    missing = [[title for title in wanted if bare(title) not in row] for row in rows]
    top = min(range(len(rows)), key=lambda row: len(missing[row]))
    return top, rows[top], missing[top]


def _places(
    path: Path, header: list[str], titles: dict[str, str], missing: list[str]
) -> dict[str, int]:
    if missing:
        fault(
            f"{path.name}: no column {', '.join(f'`{title}`' for title in missing)} in a header "
            "within "
            f"the first {HEADER_WITHIN} rows. If it has another name, give that under "
            "`source.columns`"
        )
    for title in titles.values():
        if header.count(bare(title)) > 1:
            fault(f"{path.name}: the column `{title}` appears twice")
    return {
        name: header.index(bare(title)) for name, title in titles.items() if bare(title) in header
    }
