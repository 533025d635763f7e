"""Tables with one reading a row, whose vital is named in a column."""

from collections.abc import Iterable, Iterator, Mapping

import pandas as pd

from debias_clr.sources.extract import VITALS
from debias_clr.sources.faults import refuse
from debias_clr.sources.files import bare
from debias_clr.sources.values import by_distinct, measurements

ALSO = {
    "systolic_bp": ("bp systolic", "sbp", "systolic", "systolic blood pressure"),
    "diastolic_bp": ("bp diastolic", "dbp", "diastolic", "diastolic blood pressure"),
    "spo2": ("o2 saturation", "oxygen saturation"),
    "temperature": ("temp", "temp degc", "temp degf"),
    "pulse": ("pulse rate", "heart rate", "hr"),
    "respiratory_rate": ("resp rate", "rr"),
}


def readings(
    batches: Iterable[pd.DataFrame], own_names: Mapping[str, str | None], strict: bool
) -> Iterator[pd.DataFrame]:
    """A row of another vital gets none, and is counted. If `strict`, the study has to list it."""
    names: dict = {bare(name): vital for vital in VITALS for name in (vital, *ALSO[vital])}
    names |= {bare(name): vital for name, vital in own_names.items()}

    def named(given: pd.Series) -> pd.DataFrame:
        keys = given.map(bare)
        return pd.DataFrame(
            {"vital": pd.Categorical(keys.map(names), VITALS), "known": keys.isin(list(names))}
        )

    for batch in batches:
        found = by_distinct(batch["vital"], named)
        cause = (
            f"not one of {', '.join(VITALS)}. Under `source:` write `vitals: {{NAME: VITAL}}`, "
            "or `{NAME: null}` to leave it out"
        )
        refuse(batch, "vital", ~found["known"] & strict, cause)
        yield batch.assign(vital=found["vital"], value=measurements(batch["value"]))
