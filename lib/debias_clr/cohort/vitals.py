"""Vital signs, cleaned a batch at a time. A reading that is kept takes about 21 bytes."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import IO

import numpy as np
import pandas as pd

from debias_clr.sources.distinct import as_text
from debias_clr.sources.vital_values import CELSIUS, FAHRENHEIT

PLAUSIBLE = {
    "diastolic_bp": (10, 200),
    "pulse": (10, 300),
    "respiratory_rate": (1, 80),
    "spo2": (40, 100),
    "systolic_bp": (30, 300),
    "temperature": FAHRENHEIT,
}
NAMES = pd.Index(sorted(PLAUSIBLE))
ORPHANS = "Rows of vitals dropped: no such stay"
OTHER_VITALS = "Rows of vitals dropped: not one of the six"
# Readings wait in unnamed temporary files, one per so many stays, and each is sorted on its own.
STAYS_PER_FILE = 8192
READINGS_AT_ONCE = 2**17  # So many are sorted within the processor's cache.
READING = np.dtype([("series", "u2"), ("hours", "f8"), ("value", "f8")])


def clean_vitals(
    batches: Iterable[pd.DataFrame], end_hours: pd.Series, wanted: np.ndarray, kept: np.ndarray
) -> tuple[pd.DataFrame, dict[str, pd.Series], int]:
    """Readings by stay, vital and time; how many each rule dropped, by stay; and the rows read.

    `end_hours` is indexed by all the extract's stays, in order. Those `wanted` are counted, and of
    those `kept` the readings are returned. Distinct readings of one vital at one moment are
    averaged.
    """
    dropped: dict[str, list[pd.Series]] = defaultdict(list)
    ends, read, total = end_hours.to_numpy(float), 0, 0
    with ExitStack() as stack:
        files: dict[int, IO[bytes]] = defaultdict(
            lambda: stack.enter_context(tempfile.TemporaryFile())
        )
        for batch in batches:
            stay, vital = _places(batch["stay_id"], end_hours.index), _places(batch["vital"], NAMES)
            hours, value = (
                batch["hours"].to_numpy(float),
                _in_fahrenheit(batch["value"].to_numpy(float), vital),
            )
            low, high = np.array([PLAUSIBLE[name] for name in NAMES]).T[:, vital]
            tests = {
                ORPHANS: stay < 0,
                OTHER_VITALS: vital < 0,
                "Readings dropped: not a number": np.isnan(value),
                "Readings dropped: implausible": ~((value >= low) & (value <= high)),
                "Readings dropped: no time, or outside the stay": ~(
                    (hours >= 0) & (hours <= np.append(ends, 0)[stay])
                ),
            }
            keep = np.append(wanted, True)[stay]
            for reason, bad in tests.items():
                ids = pd.Series(as_text(batch["stay_id"][keep & bad]), name="stay_id")
                dropped[reason].append(ids.value_counts(dropna=False))
                keep &= ~bad
            keep &= np.append(kept, False)[stay]
            readings = np.empty(keep.sum(), READING)
            file, place = np.divmod(stay[keep], STAYS_PER_FILE)
            readings["series"] = place * len(NAMES) + vital[keep]
            readings["hours"], readings["value"] = hours[keep], value[keep]
            for each in np.flatnonzero(np.bincount(file)).tolist():
                files[each].write(readings[file == each].data)
            read, total = read + len(batch), total + len(readings)
        vitals = _gathered(files, total, end_hours.index)
    counts = {reason: pd.concat(parts) for reason, parts in dropped.items()}
    return vitals, {k: v for k, v in counts.items() if k != OTHER_VITALS or len(v)}, read


def _places(values: pd.Series, among: pd.Index) -> np.ndarray:
    codes, distinct = pd.factorize(values)
    return np.append(among.get_indexer(as_text(distinct)), -1)[codes]


def _in_fahrenheit(value: np.ndarray, vital: np.ndarray) -> np.ndarray:
    """A temperature's size gives its unit, since the plausible ranges do not overlap."""
    low, high = CELSIUS
    celsius = (vital == NAMES.get_loc("temperature")) & (value >= low) & (value <= high)
    return np.where(celsius, (value * 1.8 + 32).round(6), value)


def _gathered(files: dict[int, IO[bytes]], total: int, stay_ids: pd.Index) -> pd.DataFrame:
    stay, vital, hours, value = (np.empty(total, kind) for kind in ("i4", "i1", "f8", "f8"))
    done = 0
    for number, readings in _in_order(files):
        part, done = slice(done, done + len(readings)), done + len(readings)
        stay[part], vital[part] = np.divmod(readings["series"], len(NAMES))
        stay[part] += number * STAYS_PER_FILE
        hours[part], value[part] = readings["hours"], readings["value"]
    columns = {
        "stay_id": _categorical(stay[:done], stay_ids),
        "hours": hours[:done],
        "vital": _categorical(vital[:done], NAMES),
        "value": value[:done],
    }
    return pd.DataFrame(columns, copy=False)


def _in_order(files: dict[int, IO[bytes]]) -> Iterator[tuple[int, np.ndarray]]:
    """Each file's number with its averaged readings, in pieces that hold whole series."""
    with ThreadPoolExecutor(2) as threads:
        for number, file in sorted(files.items()):
            file.seek(0)
            readings = np.frombuffer(file.read(), READING)
            file.close()  # `TMPDIR` may be in memory.
            readings = readings.take(np.argsort(readings["series"], kind="stable"))
            cuts = np.searchsorted(readings["series"], readings["series"][::READINGS_AT_ONCE])
            for piece in threads.map(_averaged, np.split(readings, np.unique(cuts)[1:])):
                yield number, piece


def _categorical(codes: np.ndarray, names: pd.Index) -> pd.Categorical:
    used = np.zeros(len(names), bool)
    used[codes] = True
    return pd.Categorical.from_codes((used.cumsum() - 1).astype(codes.dtype)[codes], names[used])


def _averaged(readings: np.ndarray) -> np.ndarray:
    by_time = np.argsort(readings["hours"])
    readings = readings.take(by_time[np.argsort(readings["series"][by_time], kind="stable")])
    first = np.r_[True, (np.diff(readings["hours"]) != 0) | (np.diff(readings["series"]) != 0)]
    shared = ~first | np.r_[~first[1:], False]
    both = pd.DataFrame({"moment": first.cumsum()[shared] - 1, "value": readings["value"][shared]})
    means = both.drop_duplicates().sort_values("value").groupby("moment")["value"].mean()
    readings = readings[first]
    readings["value"][means.index] = means
    return readings
