"""What was read of each vital sign, against what cleaning kept of it."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pandas as pd

from debias_clr.cohort.links import check_links, check_strangers
from debias_clr.cohort.losses import FEWEST, most
from debias_clr.cohort.vitals import PLAUSIBLE
from debias_clr.sources.distinct import among, as_text
from debias_clr.sources.extract import VITALS, Extract
from debias_clr.sources.faults import any_fault, fault
from debias_clr.sources.files import in_text
from debias_clr.study import Source

FIXED_NAMES = ("eicu", "mimic-iv")  # Formats whose files do not name the vitals.
KEYS = ["vital", "stay_id"]
OTHER = "other"


class VitalLosses:
    """Pass the extract's batches through `counted`, and what is left of them to `check`.

    In stays that are `audited`, a vital that has gone is left for the audit to report.
    """

    def __init__(self, extract: Extract, source: Source, audited: bool) -> None:
        self._extract, self._source, self._audited = extract, source, audited
        self._counts: list[pd.DataFrame] = []

    def counted(self, batches: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        unwanted = self._left_out_on_purpose()
        for batch in batches:
            own = batch[~batch["vital"].isin(unwanted)] if unwanted else batch
            self._counts.append(_tally(own))
            yield own

    def check(self, kept: pd.DataFrame, dropped: Mapping[str, pd.Series], ids: pd.Series) -> None:
        """`dropped` has each rule's counts by stay, and `ids` the stays whose readings are used."""
        read = pd.concat(self._counts or [_tally(kept.iloc[:0])]).groupby(KEYS, dropna=False).sum()
        by_stay = read["moments"].groupby("stay_id", dropna=False).sum()
        check_links("vitals", by_stay, self._extract, may_be_empty=self._audited)
        if any_fault():
            return
        bad = pd.concat([pd.Series(dtype=int), *dropped.values()]).groupby(level=0).sum()
        left = _extremes(kept)
        for vital in sorted(set(VITALS) & set(read.index.unique("vital"))):
            rows = read.loc[vital]
            check_strangers(f"vitals, {vital}", rows["moments"], self._extract)
            own = left[left["vital"] == vital].set_index("stay_id")
            if not self._audited:
                self._check_dropped(vital, rows[among(rows.index, ids)], own["size"], bad)
            self._check_varies(vital, own)

    def _check_dropped(
        self, vital: str, read: pd.DataFrame, kept: pd.Series, bad: pd.Series
    ) -> None:
        kept = kept.reindex(read.index, fill_value=0)
        # A reading that is repeated in a later batch was merged, and not dropped.
        lost = np.minimum(read["moments"] - kept, bad.reindex(read.index, fill_value=0)).sum()
        if not most(lost, lost + kept.sum()) and not most((kept == 0).sum(), len(read)):
            return
        low, high = PLAUSIBLE[vital]
        if read["unreadable"].sum() > lost / 2:
            cause = "they are empty, or not numbers. Export only the rows that have a value"
        else:
            cause = (
                f"they lie outside {low} to {high}, or their times lie outside the stay. Check "
                "their unit, their dates and `date_order`"
            )
        fault(
            f"vitals, {vital}: most readings, or all those of most stays, would be dropped: "
            f"{cause}. {self._how_to_leave_out(vital)}"
        )

    def _check_varies(self, vital: str, by_stay: pd.DataFrame) -> None:
        enough = len(by_stay) >= FEWEST and by_stay["size"].sum() >= 2 * FEWEST
        if enough and by_stay["min"].min() == by_stay["max"].max():
            fault(
                f"vitals, {vital}: the value never varies, so it may be a default or come from "
                f"the wrong column. {self._how_to_leave_out(vital)}"
            )

    def _left_out_on_purpose(self) -> list[str]:
        """The other formats' readers leave a vital out by the name that it has in the file."""
        if self._source.format not in FIXED_NAMES:
            return []
        return [name for name in VITALS if self._source.vitals.get(name, name) is None]

    def _how_to_leave_out(self, vital: str) -> str:
        advice = "To leave it out on purpose, under `source:` write "
        if self._source.format in FIXED_NAMES:
            return f"{advice}`vitals: {{{vital}: null}}`"
        return f"{advice}`vitals: {{NAME: null}}`, with its name in the file"


def _tally(batch: pd.DataFrame) -> pd.DataFrame:
    """By vital and stay. Readings of one moment count once, since cleaning averages them."""
    stay, ids = pd.factorize(batch["stay_id"], use_na_sentinel=False)
    vital, names = pd.factorize(batch["vital"], use_na_sentinel=False)
    series, moment = stay * len(names) + vital, pd.factorize(batch["hours"])[0]
    first = moment < 0  # Readings with no time are never of one moment.
    first[np.unique(series * (len(batch) + 1) + moment, return_index=True)[1]] = True
    moments = np.bincount(series[first])
    unreadable = np.bincount(series[first & batch["value"].isna()], minlength=len(moments))
    pairs = np.flatnonzero(moments)
    counts = {
        "vital": as_text(names).fillna(OTHER).take(pairs % len(names)),
        "stay_id": as_text(ids).take(pairs // len(names)),
        "moments": moments[pairs],
        "unreadable": unreadable[pairs],
    }
    return pd.DataFrame(counts)


def _extremes(kept: pd.DataFrame) -> pd.DataFrame:
    """`size`, `min` and `max` by vital and stay, with no copy of the readings, which are sorted."""
    stay, vital = (kept[key].array.codes for key in ("stay_id", "vital"))
    begins = np.ones(len(kept), bool)
    begins[1:] = (stay[1:] != stay[:-1]) | (vital[1:] != vital[:-1])
    starts, value = np.flatnonzero(begins), kept["value"].to_numpy()
    return in_text(kept[KEYS].take(starts)).assign(
        size=np.diff(starts, append=len(kept)),
        min=np.minimum.reduceat(value, starts),
        max=np.maximum.reduceat(value, starts),
    )
