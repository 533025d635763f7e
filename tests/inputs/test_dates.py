"""Spellings of dates, time zones and placeholders."""

import pandas as pd
import pytest

from debias_clr import InputError
from debias_clr.sources.clock import Clock
from debias_clr.sources.dates import Dates


def table(**columns):
    frame = pd.DataFrame(columns, dtype="str")
    frame.attrs = {"file": "table.csv", "titles": {}}
    return frame


def times(*cells, order=None):
    return list(Dates(order).parse(table(time=cells), "time")["time"])


def clock(admitted, discharged, new=False, **more):
    stays = table(stay_id=["s"], patient_id="p", admitted=admitted, discharged=discharged, **more)
    return Clock(stays, None, new)


def stay(admitted, discharged, **more):
    return clock(admitted, discharged, **more).stays.iloc[0]


def hours(admitted, *cells):
    (events,) = clock(admitted, None).timed([table(time=cells, stay_id="s")])
    return list(events["hours"])


@pytest.mark.parametrize(
    "cell",
    [
        *("2021-03-14T21:05:00", "2021/3/14 21:05", "2021-03-14 21:05:00.0000000"),
        *("14MAR2021:21:05:00", "14mar21:21:05:00.000", "14-MAR-21 09.05.00.000000 PM"),
        *("202103142105", "20210314210500", "20210314210500.0000-0500", "20210314T210500Z"),
        *("44269.878472222", "44269,87847", "44269.8785", "2021-03-14-21.05.00.000000"),
        *("3/14/21 9:05 pm EDT", "14.03.2021, 21:05", "03/14/2021 2105", "14. 3. 2021 21:05"),
        *("Mar 14 2021  9:05:00:000PM", "Sunday, March 14th, 2021 at 9:05\u202fp.m."),
        *("Sun Mar 14 21:05:00 EDT 2021", "Sun, 14 Mar 2021 21:05:00 GMT", "2021-Mar-14 21:05"),
        *("14-MAR-21 09.05.00 PM AMERICA/NEW_YORK", "2021-03-14 21:05 UTC+01:00"),
    ],
)
def test_each_spelling_gives_the_local_time(cell):
    assert times(cell) == [pd.Timestamp("2021-03-14 21:05")]


@pytest.mark.parametrize(
    "cell",
    [
        *("2021-02-30", "2021-03", "Mar 14 09:00:00", "2021-03-14 25:00", "2021-03-14 13:00 PM"),
        *("2021-03-14 or so", "2021-03-14 09:00 IST", "2021-03-14 9", "2021-03-14 - 2021-03-15"),
        *("22353", "1615712400", "12345678", "3.5", "14/14/2021"),
    ],
)
def test_a_cell_that_is_not_wholly_a_date_is_refused(cell):
    with pytest.raises(InputError, match="data row 0: "):
        times(cell)


def test_noon_midnight_and_whole_hours():
    cells = ("3/14/21 12:00 AM", "3/14/21 12 PM", "2021031409", "2021-03-13 24:00", "44269")
    assert [(time.day, time.hour) for time in times(*cells)] == [(14, h) for h in (0, 12, 9, 0, 0)]


def test_a_year_of_two_digits_is_never_in_the_future():
    assert [time.year for time in times("03/14/98", "14-Mar-68", "Mar 14, 05")] == [
        1998,
        1968,
        2005,
    ]
    soon = pd.Timestamp.now() + pd.Timedelta(days=40)
    assert times(f"{soon:%d %b %y}")[0].year == soon.year - 100
    assert stay("12/28/99", "01/13/00")["los_days"] == 16


def test_calendar_days_and_the_year_are_local():
    found = stay("2021-12-31T21:00:00-05:00", "2022-01-08")
    assert list(found[["los_days", "period"]]) == [8, "2021"]
    assert found["admitted_on"] == pd.Timestamp("2021-12-31")


@pytest.mark.parametrize("zones", [("-05:00", "-04:00"), (" EST", " EDT"), (" PT", " PT")])
def test_elapsed_time_is_true_across_a_change_of_clocks(zones):
    found = stay(f"2021-03-10 09:00{zones[0]}", f"2021-03-18 09:00{zones[1]}")
    assert list(found[["los_days", "end_hours"]]) == [7, 191]


def test_a_time_without_a_zone_is_local_only_beside_a_named_place():
    assert hours("2021-03-10 09:00 EST", "2021-03-10 11:00", "2021-03-10 15:00Z") == [2, 1]
    with pytest.raises(InputError, match="has a time zone, but not both"):
        hours("2021-03-10 09:00Z", "2021-03-10 11:00")


OPEN_ENDS = [
    *("9999-12-31", "9999-12-31 23:59:59.9999999", "12/31/9999", "31DEC9999", "99991231"),
    *("2999-12-31", "4000-12-31", "31-DEC-4712", "2099-12-31", "2079-06-06", "2199-12-31"),
    *("2100-01-01", "2958465", "99/99/9999", "12/31/99"),
]
ZEROS = [
    *("1900-01-01", "01/01/1900", "1899-12-30", "1753-01-01", "0001-01-01T00:00:00Z", "1/0/1900"),
    *("0000-00-00", "0000-00-00 00:00:00", "1970-01-01", "1969-12-31 19:00", "01JAN1960", "0"),
]


@pytest.mark.parametrize("cell", OPEN_ENDS + ZEROS)
def test_a_placeholder_for_the_discharge(cell):
    for new in (False, True):
        found = stay("2021-03-14 09:00", cell, new=new)
        assert found["placeholder_date"] == (not new)
        assert found[["los_days", "end_hours"]].isna().all()


@pytest.mark.parametrize("cell", [*ZEROS, "1980-01-01", "9999-12-31"])
def test_a_placeholder_for_the_admission(cell):
    for new in (False, True):
        found = stay(cell, "2021-03-14 09:00", new=new)
        assert found["placeholder_date"]
        assert found[["los_days", "admitted_on", "period"]].isna().all()


def test_a_placeholder_on_an_event_is_no_time():
    assert pd.isna(hours("2021-03-14 09:00", "1900-01-01", "9999-12-31", "2199-12-31")).all()


def test_shifted_dates_are_no_placeholders():
    assert stay("2199-12-23", "2199-12-31")["los_days"] == 8
    assert stay("2215-01-01", "2215-01-03")["los_days"] == 2


def test_a_placeholder_is_no_evidence_of_day_against_month():
    assert times("14/03/2021", "12/31/9999")[0] == pd.Timestamp("2021-03-14")
    with pytest.raises(InputError, match="date_order"):
        times("03/04/2021", "12/31/9999")


@pytest.mark.parametrize("period", ["14MAR2021", "44269", "202103140900"])
def test_a_period_that_is_a_date_in_any_spelling_becomes_its_month(period):
    assert stay("2021-03-14", "2021-03-15", period=period)["period"] == "2021-03"
