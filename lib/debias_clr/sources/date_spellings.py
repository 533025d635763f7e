"""The ways to write a date and a time, each taken apart. A pattern must fit the whole cell."""

import calendar

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

MONTHS = {
    spelling.upper(): str(number)
    for number, name in enumerate(calendar.month_name)
    for spelling in (name, name[:3])
    if name
} | {"SEPT": "9"}
NAMED = f"(?P<month>{'|'.join(MONTHS)})"
DAY = r"(?P<day>\d{1,2})(?:ST|ND|RD|TH)?"
YEAR = r"(?P<year>\d{4}|\d\d)"
# `first` and `second` are day and month, in an order that the cell alone may not tell.
DATES = (
    r"(?P<year>\d{4})[/.-](?P<month>\d{1,2})[/.-](?P<day>\d{1,2})",
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
    rf"(?P<first>\d{{1,2}})(?:[/-]|\. ?)(?P<second>\d{{1,2}})(?:[/-]|\. ?){YEAR}",
    rf"{DAY}(?: OF)?[ ./-]*{NAMED}[ .,/-]*{YEAR}",
    rf"{NAMED}[ ./-]*{DAY}[ .,/-]+{YEAR}",
    rf"(?P<year>\d{{4}})[ ./-]*{NAMED}[ ./-]*{DAY}",
)
AFTER_DATE = r"(?P<rest>(?:[ T,_Z+-].*)?)"
TIME = (
    r"(?:(?:T|_|,? (?:AT |- |@ )?|,)(?P<hour>\d{1,2})"
    r"(?:[:.H](?P<minute>\d\d)(?:[:.](?P<seconds>\d\d(?:\.\d+)?))?)? ?(?P<half>AM|PM)?)?"
    r" ?(?P<zone>(?:[A-Z+-].*)?)"
)
# In turn, these bring a spelling to one of those above.
REWRITES = {
    r"\s+": " ",
    r"^(?:MON|TUE|WED|THU|FRI|SAT|SUN)(?:DAY|S|SDAY|NESDAY|R|RS|RSDAY|URDAY)?[.,]* ": "",
    r"([AP])\. ?M\.?": r"\1M",
    r"^([A-Z]{3} \d{1,2}) (\d\d:\d\d:\d\d(?: [A-Z]+)?) (\d{4})$": r"\1 \3 \2",  # Unix, Java.
    r"^(\d{1,2}[A-Z]{3}\d\d|\d{1,2}[/-]?[A-Z]{3}[/-]?\d{4}):": r"\1 ",  # SAS.
    r"^(\d{4}-\d\d-\d\d)-(\d\d\.\d\d)": r"\1 \2",  # Db2.
    r"^((?:19|20|21)\d{8})([+-]\d{4})?$": r"\1:00\2",  # HL7, to the hour.
    r"^(\d{8})(\d\d:00|\d{4})": r"\1 \2",  # HL7.
    r"^(\d{8}|\S+[/.-]\S+[/.-]\d+)[ T](\d\d)(\d\d)(\d\d)": r"\1 \2:\3:\4",
    r"^(\d{8}|\S+[/.-]\S+[/.-]\d+)[ T](\d\d)(\d\d)": r"\1 \2:\3",
    r"(\d[:.]\d\d[:.]\d\d)[,:](\d)": r"\1.\2",  # SQL Server's `09:00:00:000`.
}
PARTS = ["year", "month", "day", "first", "second", "rest"]


def starts_with_date(text: pd.Series) -> pd.Series:
    return _date_parts(text)["year"].notna()


def parts_of(text: pd.Series) -> pd.DataFrame:
    """Empty where the text is no date, and else what it has of these columns.

    Numbers: `year`, `month` and `day`, or `first` and `second` for the last two, and `seconds`
    since midnight. `short_year` says that the century is left out, and `zone` is as written.
    """
    date = _date_parts(text)
    time = _groups(date["rest"], TIME)
    hour, minute, seconds = (time[part].astype(float) for part in ("hour", "minute", "seconds"))
    by_halves = time["half"].notna()
    of_day = hour.mask(by_halves, hour % 12 + 12 * (time["half"] == "PM"))
    since_midnight = 3600 * of_day + 60 * minute.fillna(0) + seconds.fillna(0)
    impossible = (minute > 59) | (seconds >= 61) | (since_midnight > 24 * 3600)
    impossible |= by_halves & (hour > 12)
    lone_number = hour.notna() & minute.isna() & ~by_halves
    unread = date["rest"].notna() & time.isna().all(axis="columns")

    date["month"] = date["month"].map(MONTHS).astype("str").fillna(date["month"])
    parts = date.drop(columns="rest").astype(float)
    parts["year"] = parts["year"].mask(impossible | lone_number | unread)
    return parts.assign(
        short_year=date["year"].str.len() == 2, seconds=since_midnight, zone=time["zone"]
    )


def _date_parts(text: pd.Series) -> pd.DataFrame:
    text = text.dropna().str.normalize("NFKC").str.upper().reindex(text.index)
    for pattern, replacement in REWRITES.items():
        rewritten = pc.replace_substring_regex(pa.array(text, pa.string()), pattern, replacement)
        text = pd.Series(rewritten, dtype="str").set_axis(text.index)
    found, waiting = [], text
    for pattern in DATES:
        parts = _groups(waiting, pattern + AFTER_DATE).dropna(subset="year")
        found.append(parts)
        waiting = waiting.drop(parts.index)
    return pd.concat(found).reindex(text.index)[PARTS].astype("str")


def _groups(text: pd.Series, pattern: str) -> pd.DataFrame:
    """As `str.extract` of the whole cell, but in Arrow, which is fast enough for vital signs."""
    matches = pc.extract_regex(pa.array(text, pa.string()), f"^{pattern}$")
    groups = pa.Table.from_arrays(matches.flatten(), [field.name for field in matches.type])
    table = groups.to_pandas().astype("str").set_axis(text.index)
    return table.mask(table == "")
