"""Counts of the cohort that both the book and `debias-clr check` show."""

from collections.abc import Iterable, Iterator

import pandas as pd

from debias_clr.cohort.cohort import Cohort
from debias_clr.evaluation.rows import (
    at_most,
    count,
    count_among,
    counts_of,
    fewest_of,
    hidden_together,
)
from debias_clr.study import Attribute

RARE = "rarer values"


def flow(cohort: Cohort) -> pd.DataFrame:
    """The stays in the extract, those that each step leaves out, and those in the cohort.

    The cohort's size is published anyway, so it is the extract's that a small step hides.
    """
    everyone = pd.concat([cohort.stays[["patient_id"]], cohort.excluded[["patient_id"]]])
    excluded = cohort.excluded.groupby("reason", observed=False)
    steps = [count(stays, step=step) for step, stays in excluded]
    steps.append(count(cohort.stays, step="In the cohort"))
    fewest = fewest_of(step["patients"] for step in steps)
    return pd.DataFrame([at_most(count(everyone, step="In the extract"), fewest), *steps])


def left_out(cohort: Cohort, attributes: Iterable[Attribute]) -> pd.DataFrame:
    """The stays of each group that each step leaves out."""
    steps = [("In the cohort", cohort.stays), *cohort.excluded.groupby("reason", observed=True)]
    return pd.DataFrame(
        row
        for attribute in attributes
        for step, stays in steps
        for row in counts_of(
            levels_of(attribute, stays), "group", attribute=attribute.column, step=step
        )
    )


def missing_inputs(
    cohort: Cohort, attributes: Iterable[Attribute], public_data: bool
) -> pd.DataFrame:
    """How many stays of each group lack each input.

    A private study lists only the two groups that are compared. The rest are often few, and their
    count would have to hide one of those.
    """
    rows = []
    for input, lacks in cohort.missing_inputs().items():
        for attribute in attributes:
            own = []
            for level, members, fewest in _groups(attribute, cohort.stays):
                if public_data or level in attribute.groups:
                    keys = {"attribute": attribute.column, "group": level, "input": input}
                    own.append(at_most(count_among(members, lacks[members.index], **keys), fewest))
            rows += hidden_together(own)
    return pd.DataFrame(rows)


def smallest_level(attribute: Attribute, stays: pd.DataFrame) -> int:
    """How many patients the attribute's smallest level has. If few, another's size is hidden."""
    return fewest_of(fewest for _, _, fewest in _groups(attribute, stays))


def mapping(cohort: Cohort, attributes: Iterable[Attribute], quotable_from: int) -> pd.DataFrame:
    """Which group each recorded value became.

    A pair that few patients share is not listed. Race and ethnicity are often read from one
    column, so a pair that lies inside a hidden level of any attribute is hidden too.
    """
    stays, rows = cohort.stays, []
    levels = [level for each in attributes for level in _groups(each, stays)]
    for name in (attribute.column for attribute in attributes):
        recorded = common(cohort.recorded[name], stays, quotable_from).fillna("blank")
        group = common(stays[name], stays, quotable_from).fillna("unknown")
        for (value, label), members in stays.groupby([recorded, group]):
            row = count(members, attribute=name, recorded=value, group=label)
            around = [few for _, level, few in levels if members.index.isin(level.index).all()]
            if row["patients"] >= quotable_from:
                rows.append(at_most(row, fewest_of(around)))
    columns = ["attribute", "recorded", "group", "metric", "value", "patients"]
    return pd.DataFrame(rows, columns=columns)


def cleaning(cohort: Cohort) -> pd.DataFrame:
    """How many rows each cleaning rule applied to."""
    return cohort.notes.assign(metric="rows")


def levels_of(attribute: Attribute, stays: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The stays of each of the two groups, and those of any other or of none."""
    values = stays[attribute.column]
    pair = {group: stays[values == group] for group in attribute.groups}
    return pair | {"other or unknown": stays[~values.isin(attribute.groups)]}


def _groups(attribute: Attribute, stays: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame, int]]:
    """Each level, with its stays and the `patients` of their count."""
    levels = levels_of(attribute, stays)
    for row in counts_of(levels, "level"):
        yield row["level"], levels[row["level"]], row["patients"]


def common(labels: pd.Series, stays: pd.DataFrame, quotable_from: int) -> pd.Series:
    """The stays' labels, with `rarer values` for any that fewer than so many patients share."""
    patients = labels.map(stays["patient_id"].groupby(labels).nunique())
    return labels.astype("str").mask(patients < quotable_from, RARE)
