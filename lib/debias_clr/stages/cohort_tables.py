"""Who is in the cohort, who is not, and what cleaning did."""

from collections.abc import Iterator

import pandas as pd

from debias_clr.cohort.cohort import PLACEHOLDERS, Cohort
from debias_clr.cohort.length_of_stay import CLASSES, LONG_FROM_DAYS
from debias_clr.sources.extract import VITALS
from debias_clr.sources.locate import data_digests
from debias_clr.stages.dataset import KINDS
from debias_clr.stages.rows import at_most, count, count_among, counts_of
from debias_clr.study import Attribute, Study

RARE = "rarer values"


def flow(cohort: Cohort) -> pd.DataFrame:
    """The cohort's size is published anyway, so it is the extract's that a small step hides."""
    everyone = pd.concat([cohort.stays[["patient_id"]], cohort.excluded[["patient_id"]]])
    steps = {
        "In the extract": everyone,
        **dict(iter(cohort.excluded.groupby("reason", observed=False))),
    }
    return pd.DataFrame([*counts_of(steps, "step"), count(cohort.stays, step="In the cohort")])


def left_out(study: Study, cohort: Cohort) -> pd.DataFrame:
    """The stays of each group that each step leaves out."""
    steps = [("In the cohort", cohort.stays), *cohort.excluded.groupby("reason", observed=True)]
    return pd.DataFrame(
        row
        for attribute in study.attributes
        for step, stays in steps
        for row in counts_of(
            _levels(attribute, stays), "group", attribute=attribute.column, step=step
        )
    )


def characteristics(study: Study, cohort: Cohort) -> pd.DataFrame:
    stays = cohort.stays
    everyone = count(stays, characteristic="all", level="stays")
    patients = {"level": "patients", "metric": "patients", "value": everyone["patients"]}
    rows = [everyone, everyone | patients]
    rows.append(
        count_among(stays, stays["heart_failure"], characteristic="all", level="heart failure")
    )
    for attribute in study.attributes:
        rows += counts_of(_levels(attribute, stays), "level", characteristic=attribute.column)
    label = count_among(stays, stays["long_stay"], characteristic="label", level="long stay")
    for long in (False, True):  # The label gives the sum of each set of classes.
        classes = [name for name, last in CLASSES.items() if (last >= LONG_FROM_DAYS) == long]
        parts = {name: stays[stays["los_class"] == name] for name in classes}
        found = counts_of(parts, "level", characteristic="length of stay")
        rows += [at_most(row, label["patients"]) for row in found]
    return pd.DataFrame([*rows, label]).assign(n=len(stays))


def lacking(cohort: Cohort) -> dict[str, pd.Series]:
    """For each input, which stays lack it."""
    stays = cohort.stays
    lacks = {f"{kind} text": stays[f"{kind}_text"] == text for kind, text in PLACEHOLDERS.items()}
    for vital in VITALS:
        measured = cohort.vitals["stay_id"][cohort.vitals["vital"] == vital]
        lacks[vital] = ~stays["stay_id"].isin(measured.unique())
    return lacks


def missing_inputs(study: Study, cohort: Cohort) -> pd.DataFrame:
    """How many stays of each group lack each input."""
    inputs = lacking(cohort)
    return pd.DataFrame(
        at_most(
            count_among(members, lacks[members.index], attribute=name, group=level, input=input),
            fewest,
        )
        for name, level, members, fewest in _groups(study, cohort.stays)
        for input, lacks in inputs.items()
    )


def mapping(study: Study, cohort: Cohort, quotable_from: int) -> pd.DataFrame:
    """Which group each recorded value became."""
    rows = []
    for name, _, members, fewest in _groups(study, cohort.stays):
        recorded, group = (
            common(labels[name], cohort.stays, quotable_from).fillna(blank)[members.index]
            for labels, blank in ((cohort.recorded, "blank"), (cohort.stays, "unknown"))
        )
        for row in counts_of(
            dict(iter(members.groupby([recorded, group]))), "pair", attribute=name
        ):
            row["recorded"], row["group"] = row.pop("pair")
            rows.append(at_most(row, fewest))
    return pd.DataFrame(rows)


def cleaning(cohort: Cohort) -> pd.DataFrame:
    return cohort.notes.assign(metric="rows")


def phenotypes(stays: pd.DataFrame, quotable_from: int) -> pd.DataFrame:
    return pd.DataFrame(
        row
        for kind in KINDS
        for row in counts_of(
            dict(
                iter(
                    stays.groupby(
                        common(stays[f"{kind}_phenotype"], stays, quotable_from).fillna("none")
                    )
                )
            ),
            "phenotype",
            phenotypes=kind,
        )
    )


def data_files(study: Study) -> pd.DataFrame:
    digests = pd.DataFrame(data_digests(study).items(), columns=["table", "sha256"])
    return digests.assign(metric="files", value=1)


def _levels(attribute: Attribute, stays: pd.DataFrame) -> dict[str, pd.DataFrame]:
    values = stays[attribute.column]
    pair = {group: stays[values == group] for group in attribute.groups}
    return pair | {"other or unknown": stays[~values.isin(attribute.groups)]}


def _groups(study: Study, stays: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame, int]]:
    """Each attribute and level, with its stays and the `patients` of their count."""
    for attribute in study.attributes:
        levels = _levels(attribute, stays)
        for row in counts_of(levels, "level"):
            yield attribute.column, row["level"], levels[row["level"]], row["patients"]


def common(labels: pd.Series, stays: pd.DataFrame, quotable_from: int) -> pd.Series:
    """A label that few patients share could point to them, so it is not named."""
    patients = labels.map(stays["patient_id"].groupby(labels).nunique())
    return labels.astype("str").mask(patients < quotable_from, RARE)
