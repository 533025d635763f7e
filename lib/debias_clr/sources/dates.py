"""Dates in their usual spellings. Day against month is settled by evidence or by a setting."""

import pandas as pd

from debias_clr.sources.faults import refuse
from debias_clr.sources.values import by_distinct

DAY_AND_MONTH = r"^(\d{1,2})[/.-](\d{1,2})[/.-](\d{4}|\d{2})\b(.*)"
YEAR_FIRST = r"^(?:\d{4}[/.-]\d{1,2}[/.-]\d{1,2}(?:\D|$)|\d{8}(?:[T ]|$))"
NAMED_MONTH = (
    r"^(?:[A-Za-z]{3,9},? )?(?:\d{1,2}(?:st|nd|rd|th)?[ ./-]*[A-Za-z]{3,9}[ .,/-]*"
    r"|[A-Za-z]{3,9}[ ./-]+\d{1,2}(?:st|nd|rd|th)?[ .,/-]+)(?:\d{4}|\d{2}(?: |$))"
)
ZONE = r"\d:\d\d(?:\.\d+)?\s*(?:Z|UTC|[+-]\d\d(?::?\d\d)?)$"
CAUSES = (
    "not a date; write it as 2021-03-04 14:30",
    "no date in this column settles day against month. Under `source:` in the study file, write "
    "`date_order: day_first` or `date_order: month_first`",
    "contradicts `date_order`",
    "day and month are in both orders",
)


class Dates:
    """Reads one column. What a batch has settled holds for the later ones."""

    def __init__(self, order: str | None) -> None:
        self._told, self._any_timed = order is not None, False
        self._day_first = order == "day_first" if order else None

    def parse(self, table: pd.DataFrame, column: str) -> pd.DataFrame:
        """Columns `time`, `timed` (it has a time of day) and `zoned` (it names a time zone)."""
        dates = by_distinct(table[column], self._parsed)
        for code, cause in enumerate(CAUSES):
            refuse(table, column, dates["fault"] == code, cause)
        return dates.drop(columns="fault")

    def _parsed(self, given: pd.Series) -> pd.DataFrame:
        text, fault = self._year_first(given)
        whole = text.where(text.str.contains(YEAR_FIRST) | text.str.contains(NAMED_MONTH))
        time = pd.to_datetime(whole, format="ISO8601", errors="coerce", utc=True).dt.as_unit("us")
        rest = pd.to_datetime(whole[time.isna()], format="mixed", errors="coerce", utc=True)
        time = time.fillna(rest.dt.as_unit("us"))
        past_midnight = time > time.dt.normalize()
        # A database writes plain dates with a time of 00:00 throughout.
        self._any_timed |= bool(past_midnight.any())
        return pd.DataFrame(
            {
                "time": time.where(fault < 0),
                "timed": self._any_timed & (given.str.contains(":") | past_midnight),
                "zoned": given.str.contains(ZONE),
                "fault": fault.mask((fault < 0) & given.notna() & time.isna(), 0),
            }
        )

    def _year_first(self, text: pd.Series) -> tuple[pd.Series, pd.Series]:
        fault = pd.Series(-1, text.index)
        parts = text[text.str.match(DAY_AND_MONTH)].str.extract(DAY_AND_MONTH)
        if parts.empty:
            return text, fault
        first, second = parts[0].astype(int), parts[1].astype(int)
        if self._day_first is None and max(first.max(), second.max()) > 12:
            self._day_first = bool((first > 12).sum() >= (second > 12).sum())
        if self._day_first is None:
            fault[parts.index[first != second]] = 1
        day, month = (parts[0], parts[1]) if self._day_first else (parts[1], parts[0])
        fault[parts.index[month.astype(int) > 12]] = 2 if self._told else 3
        year = parts[2].where(parts[2].str.len() == 4, "20" + parts[2])
        rewritten = year + "-" + month.str.zfill(2) + "-" + day.str.zfill(2) + parts[3]
        return rewritten.reindex(text.index).fillna(text), fault
