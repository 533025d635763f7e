"""For sources with calendar dates: the stays, and their events in hours since admission."""

from collections.abc import Iterable, Iterator

import pandas as pd

from debias_clr.sources.dates import DAY_AND_MONTH, YEAR_FIRST, Dates
from debias_clr.sources.faults import refuse
from debias_clr.sources.files import with_columns
from debias_clr.sources.values import ages, by_distinct, check_ids, deaths, one_row_per

HOUR = pd.Timedelta(hours=1)
DAY = pd.Timedelta(days=1)
OPTIONAL = ("race", "age", "site", "period", "died", "diagnosis_phenotype", "procedure_phenotype")


class Clock:
    """`table` has the columns of the `tables` format's stays. With no `period`, it is the year."""

    def __init__(self, table: pd.DataFrame, date_order: str | None) -> None:
        self._order, stays = date_order, one_row_per(table, "stay_id").copy()
        check_ids(stays, "patient_id")
        refuse(stays, "admitted", stays["admitted"].isna(), "the value is empty")
        if "age" in stays:
            stays["age"] = ages(stays)
        if "died" in stays:
            stays["died"] = deaths(stays, "died")

        admitted, discharged = (
            Dates(date_order).parse(stays, end) for end in ("admitted", "discharged")
        )
        stays["los_days"] = _elapsed(admitted, discharged, stays, "discharged") // DAY
        end_of_day = discharged["time"].dt.normalize() + DAY - pd.Timedelta(microseconds=1)
        end = discharged["time"].where(discharged["timed"], end_of_day)
        stays["end_hours"] = (end - admitted["time"]) / HOUR
        self.years = admitted["time"].dt.year
        if "period" not in stays:
            stays["period"] = self.years.astype("Int64").astype("str")
        # A period is printed in the book, where no date may stand.
        dated = stays["period"].str.contains(YEAR_FIRST) | stays["period"].str.match(DAY_AND_MONTH)
        months = Dates(date_order).parse(
            stays.assign(period=stays["period"].where(dated)), "period"
        )["time"]
        stays["period"] = stays["period"].mask(dated, months.dt.strftime("%Y-%m"))
        self.stays = stays.drop(columns=["admitted", "discharged"])
        self._admitted = admitted.set_axis(stays["stay_id"])

    def timed(
        self, batches: Iterable[pd.DataFrame], ids_optional: bool = False
    ) -> Iterator[pd.DataFrame]:
        """Each batch with `hours` in place of its `time`, which it need not have."""
        dates = Dates(self._order)
        for batch in batches:
            table = with_columns(batch, ["time"])
            check_ids(table.dropna(subset="stay_id") if ids_optional else table, "stay_id")
            own = by_distinct(table["stay_id"], self._admissions)
            hours = _elapsed(own, dates.parse(table, "time"), table, "time") / HOUR
            yield table.assign(hours=hours).drop(columns="time")

    def _admissions(self, ids: pd.Series) -> pd.DataFrame:
        found = self._admitted.reindex(ids)
        return found.assign(timed=found["timed"].eq(True), zoned=found["zoned"].eq(True))


def _elapsed(start: pd.DataFrame, end: pd.DataFrame, table: pd.DataFrame, column: str) -> pd.Series:
    """Time from admission; in calendar days where the later date has no time of day."""
    mixed = start["timed"] & end["timed"] & (start["zoned"] != end["zoned"])
    refuse(table, column, mixed, "this time or its `admitted` has a time zone, but not both")
    return end["time"] - start["time"].where(end["timed"], start["time"].dt.normalize())
