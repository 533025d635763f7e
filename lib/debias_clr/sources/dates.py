"""A column of dates. Day against month is settled by evidence or by a setting."""

import pandas as pd

from debias_clr.sources.date_spellings import parts_of, starts_with_date
from debias_clr.sources.distinct import by_distinct
from debias_clr.sources.faults import refuse
from debias_clr.sources.placeholders import is_placeholder
from debias_clr.sources.values import measurements
from debias_clr.sources.zones import hours_ahead, names_a_place

# Nearly every large file has this spelling, which pandas reads at once.
PLAIN = r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?"
EXCEL_DAY_ZERO = pd.Timestamp("1899-12-30")
# From 1990. A smaller number may as well be a date of SAS, Stata or R, which start elsewhere.
EXCEL_DAYS = (32_874, 99_999)
EXCEL_PLACEHOLDERS = (0, 1, 25_569, 401_768, 2_958_465)
NO_DATE = "not a date; write it as 2021-03-04 14:30"
UNSETTLED = (
    "no date in this column settles day against month. Under `source:` in the study file, write "
    "`date_order: day_first` or `date_order: month_first`"
)
CONTRADICTS = "contradicts `date_order`"
BOTH_ORDERS = "day and month are in both orders"
NO_ZONE = "what follows the date is no time or known time zone; write it as 2021-03-04 14:30-05:00"
CAUSES = (NO_DATE, UNSETTLED, CONTRADICTS, BOTH_ORDERS, NO_ZONE)


def looks_like_date(text: pd.Series) -> pd.Series:
    def looks(each: pd.Series) -> pd.Series:
        return starts_with_date(each) | _serial_numbers(each).between(*EXCEL_DAYS)

    return by_distinct(text, looks)


class Dates:
    """Reads one column. What a batch has settled holds for the later ones."""

    def __init__(self, order: str | None) -> None:
        self._told, self._any_timed = order is not None, False
        self._day_first = order == "day_first" if order else None

    def parse(self, table: pd.DataFrame, column: str) -> pd.DataFrame:
        """These columns:

        time: on the local clock, as written. Empty for a placeholder.
        timed: whether it has a time of day.
        offset: the hours that its zone is ahead of UTC, if it has a zone.
        local: whether its zone is named for a place, as EST is.
        placeholder: whether it stands for no date, as 9999-12-31 does.
        """
        dates = by_distinct(table[column], self._parsed)
        for code, cause in enumerate(CAUSES):
            refuse(table, column, dates["fault"] == code, cause)
        return dates.drop(columns="fault")

    def _parsed(self, given: pd.Series) -> pd.DataFrame:
        dates = _plain(given)
        others = given[given.notna() & dates["time"].isna()]
        if len(others):
            dates.loc[others.index] = self._spelled(others)[dates.columns]
        time = dates["time"]
        dates["placeholder"] |= is_placeholder(time.dt.year, time.dt.month, time.dt.day)
        dates["fault"] = dates["fault"].mask(dates["placeholder"], -1)
        time = time.mask(dates["placeholder"] | (dates["fault"] >= 0))
        # A database writes plain dates with a time of 00:00 throughout.
        self._any_timed |= bool((time > time.dt.normalize()).any())
        return dates.assign(time=time, timed=dates["timed"] & time.notna() & self._any_timed)

    def _spelled(self, text: pd.Series) -> pd.DataFrame:
        parts = parts_of(text)
        year, first, second = _with_century(parts), parts["first"], parts["second"]
        # A placeholder is often typed by hand, so it is no evidence of the column's order.
        placeholder = is_placeholder(year, first, second) | is_placeholder(year, second, first)
        placeholder |= is_placeholder(year, parts["month"], parts["day"])
        first, second = first.mask(placeholder), second.mask(placeholder)
        if self._day_first is None and ((first > 12) | (second > 12)).any():
            self._day_first = bool((first > 12).sum() >= (second > 12).sum())
        day, month = (first, second) if self._day_first else (second, first)
        time = _days(year, parts["month"].fillna(month), parts["day"].fillna(day))
        future = parts["short_year"] & (time > pd.Timestamp.now() + pd.Timedelta(days=1))
        time = time.mask(future, time - pd.DateOffset(years=100))
        time += _microseconds(parts["seconds"].fillna(0))

        serial = _serial_numbers(text)
        placeholder |= (serial // 1).isin(EXCEL_PLACEHOLDERS)
        serial = serial.where(serial.between(*EXCEL_DAYS))
        time = time.fillna(EXCEL_DAY_ZERO + _microseconds(_seconds_of_serial(serial, text)))

        offset = hours_ahead(parts["zone"], time)
        fault = pd.Series(-1, text.index)
        fault[parts["zone"].notna() & offset.isna()] = CAUSES.index(NO_ZONE)
        fault[time.isna()] = CAUSES.index(NO_DATE)
        fault[(month > 12) & (day <= 12)] = CAUSES.index(CONTRADICTS if self._told else BOTH_ORDERS)
        if self._day_first is None:
            fault[time.notna() & first.notna() & (first != second)] = CAUSES.index(UNSETTLED)
        return pd.DataFrame(
            {
                "time": time.dt.as_unit("us"),
                "timed": parts["seconds"].notna() | serial.notna(),
                "offset": offset,
                "local": names_a_place(parts["zone"]),
                "placeholder": placeholder,
                "fault": fault,
            }
        )


def _plain(text: pd.Series) -> pd.DataFrame:
    plain = text.where(text.str.fullmatch(PLAIN))
    time = pd.to_datetime(plain, format="ISO8601", errors="coerce", cache=False)
    dates = pd.DataFrame(
        {"time": time.dt.as_unit("us"), "timed": text.str.contains(":", regex=False)}
    )
    return dates.assign(offset=float("nan"), local=False, placeholder=False, fault=-1)


def _with_century(parts: pd.DataFrame) -> pd.Series:
    """Two digits are the latest such year that has begun."""
    this_year = pd.Timestamp.now().year
    return parts["year"].mask(parts["short_year"], this_year - (this_year - parts["year"]) % 100)


def _days(year: pd.Series, month: pd.Series, day: pd.Series) -> pd.Series:
    digits = (10_000 * year + 100 * month + day).astype("Int64").astype("str").str.zfill(8)
    return pd.to_datetime(digits, format="%Y%m%d", errors="coerce").dt.as_unit("us")


def _microseconds(seconds: pd.Series) -> pd.Series:
    return pd.Series((seconds * 1e6).round().to_numpy().astype("timedelta64[us]"), seconds.index)


def _serial_numbers(text: pd.Series) -> pd.Series:
    return measurements(text.where(text.str.fullmatch(r"\d{1,7}(?:[.,]\d+)?")))


def _seconds_of_serial(serial: pd.Series, text: pd.Series) -> pd.Series:
    """Excel cuts the decimals short, so a whole minute that fits those written is the one meant."""
    decimals = text.str.replace(r"^\d*[.,]?", "", regex=True).str.len()
    seconds = serial * 86_400
    minute = (seconds / 60).round() * 60
    return seconds.round().mask((seconds - minute).abs() <= 86_400 / 10.0**decimals / 2, minute)
