"""Faults in an extract, gathered so that one message lists them all.

A fault names its file, column and rows, and never a value, which may identify a patient.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np
import pandas as pd

from debias_clr.errors import InputError

ROWS_SHOWN = 5
# By place and cause: the first few rows, and how many there are.
_found: ContextVar[dict[tuple[str, str], tuple[list, int]] | None] = ContextVar(
    "faults", default=None
)


@contextmanager
def gathered() -> Iterator[None]:
    """Inside, reading goes on past a fault as if the cell were empty. All are raised after."""
    found: dict = {}
    token = _found.set(found)
    try:
        yield
    except Exception as error:
        if not found:
            raise
        if isinstance(error, InputError):  # Any other only follows from the faults.
            fault(str(error))
    finally:
        _found.reset(token)
    if found:
        lines = [_line(*key, *rows) for key, rows in found.items()]
        raise InputError(
            lines[0] if len(lines) == 1 else "\n- ".join([f"{len(lines)} faults", *lines])
        )


def any_fault() -> bool:
    return bool(_found.get())


def fault(message: str) -> None:
    if (found := _found.get()) is None:
        raise InputError(message)
    found[message, ""] = [], 0


def refuse(table: pd.DataFrame, column: str, bad: pd.Series, cause: str) -> None:
    """A fault in the rows that are `bad`, unless the column's absence is already one."""
    if not bad.any() or column in table.attrs.get("absent", ()):
        return
    rows = bad.index[bad.to_numpy(bool)].unique()
    place = f"{table.attrs['file']}, column `{table.attrs.get('titles', {}).get(column, column)}`"
    if (found := _found.get()) is None:
        raise InputError(_line(place, cause, list(rows[:ROWS_SHOWN]), len(rows)))
    shown, count = found.get((place, cause), ([], 0))
    found[place, cause] = [*shown, *np.asarray(rows[:ROWS_SHOWN])][:ROWS_SHOWN], count + len(rows)


def _line(place: str, cause: str, shown: list, count: int) -> str:
    more = f" and {count - len(shown):,} more" if count > len(shown) else ""
    return f"{place}, data row {', '.join(map(str, shown))}{more}: {cause}" if count else place
