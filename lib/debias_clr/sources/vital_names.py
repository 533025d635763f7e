"""Tables with one reading a row, whose vital is named in a column."""

from collections.abc import Iterable, Iterator, Mapping

import pandas as pd

from debias_clr.sources.distinct import by_distinct
from debias_clr.sources.extract import VITALS
from debias_clr.sources.faults import refuse
from debias_clr.sources.files import bare
from debias_clr.sources.vital_values import Saturations, charted_values

ALSO = {
    "systolic_bp": ("bp systolic", "sbp", "systolic", "systolic blood pressure"),
    "diastolic_bp": ("bp diastolic", "dbp", "diastolic", "diastolic blood pressure"),
    "spo2": ("o2 saturation", "oxygen saturation", "o2 sat", "sao2", "pulse oximetry", "pulse ox"),
    "temperature": ("temp", "temp degc", "temp degf"),
    "pulse": ("pulse rate", "heart rate", "hr"),
    "respiratory_rate": ("resp rate", "rr", "resp", "respiration", "respirations"),
}
# Under these names, only a pair such as 120/80 says which pressure is which.
BOTH_PRESSURES = (
    *("bp", "blood pressure", "nibp", "nbp", "abp", "ibp", "art bp", "arterial bp", "cuff bp"),
    *("arterial blood pressure", "non-invasive bp", "non-invasive blood pressure"),
    *("invasive bp", "invasive blood pressure", "bp mmhg", "blood pressure mmhg"),
)


def readings(
    batches: Iterable[pd.DataFrame], own_names: Mapping[str, str | None], strict: bool
) -> Iterator[pd.DataFrame]:
    """A row of another vital gets none, and is counted. If `strict`, the study has to list it."""
    names: dict = {bare(name): vital for vital in VITALS for name in (vital, *ALSO[vital])}
    own = {bare(name): vital for name, vital in own_names.items()}
    pairs = [bare(name) for name in BOTH_PRESSURES if bare(name) not in own]
    names |= dict.fromkeys(pairs, "systolic_bp") | own
    saturations = Saturations()

    def named(given: pd.Series) -> pd.DataFrame:
        keys = given.map(bare)
        found = pd.DataFrame({"vital": pd.Categorical(keys.map(names), VITALS)})
        return found.assign(known=keys.isin(list(names)), needs_pair=keys.isin(pairs))

    for batch in batches:
        found = by_distinct(batch["vital"], named)
        cause = (
            f"not one of {', '.join(VITALS)}. Under `source:` write `vitals: {{NAME: VITAL}}`, "
            "or `{NAME: null}` to leave it out"
        )
        refuse(batch, "vital", ~found["known"] & strict, cause)
        values = charted_values(batch["value"], found["vital"])
        paired = values["diastolic"].notna()
        value = values["value"].mask(found["needs_pair"] & ~paired)
        spo2 = (found["vital"] == "spo2") & ~values["has_unit"]
        value.loc[spo2] = saturations.in_percent(value[spo2], batch["stay_id"][spo2]).to_numpy()
        yield batch.assign(vital=found["vital"].mask(paired, "systolic_bp"), value=value)
        if paired.any():
            diastolic = found["vital"].mask(paired, "diastolic_bp")
            yield batch.assign(vital=diastolic, value=values["diastolic"])[paired]
