"""Who is in the cohort, who is not, and what cleaning did."""

from collections.abc import Iterator

import pandas as pd

from debias_clr.cohort.cohort import PLACEHOLDERS, Cohort
from debias_clr.cohort.length_of_stay import CLASSES, LONG_FROM_DAYS
from debias_clr.sources.extract import VITALS
from debias_clr.sources.locate import data_digests
from debias_clr.stages.dataset import KINDS
from debias_clr.stages.rows import (
    NO_PATIENTS,
    at_most,
    count,
    count_among,
    counts_of,
    fewest_of,
    hidden_together,
)
from debias_clr.study import Attribute, Study

RARE = "rarer values"


def flow(cohort: Cohort) -> pd.DataFrame:
    """The cohort's size is published anyway, so it is the extract's that a small step hides."""
    everyone = pd.concat([cohort.stays[["patient_id"]], cohort.excluded[["patient_id"]]])
    excluded = cohort.excluded.groupby("reason", observed=False)
    steps = [count(stays, step=step) for step, stays in excluded]
    steps.append(count(cohort.stays, step="In the cohort"))
    fewest = fewest_of(step["patients"] for step in steps)
    return pd.DataFrame([at_most(count(everyone, step="In the extract"), fewest), *steps])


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
    """How many stays of each group lack each input.

    A private study lists only the two groups that are compared. The rest are often few, and their
    count would have to hide one of those.
    """
    rows = []
    for input, lacks in lacking(cohort).items():
        for attribute in study.attributes:
            own = []
            for level, members, fewest in _groups(attribute, cohort.stays):
                if study.public_data or level in attribute.groups:
                    keys = {"attribute": attribute.column, "group": level, "input": input}
                    own.append(at_most(count_among(members, lacks[members.index], **keys), fewest))
            rows += hidden_together(own)
    return pd.DataFrame(rows)


def smallest_level(attribute: Attribute, stays: pd.DataFrame) -> int:
    """The patients of the attribute's smallest level. If they are few, another's size is hidden."""
    return fewest_of(fewest for _, _, fewest in _groups(attribute, stays))


def mapping(study: Study, cohort: Cohort, quotable_from: int) -> pd.DataFrame:
    """Which group each recorded value became.

    A pair that few patients share is not listed. Race and ethnicity are often read from one
    column, so a pair that lies inside a hidden level of any attribute is hidden too.
    """
    stays, rows = cohort.stays, []
    levels = [level for each in study.attributes for level in _groups(each, stays)]
    for name in (attribute.column for attribute in study.attributes):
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
    return digests.assign(metric="files", value=1, **NO_PATIENTS)


def _levels(attribute: Attribute, stays: pd.DataFrame) -> dict[str, pd.DataFrame]:
    values = stays[attribute.column]
    pair = {group: stays[values == group] for group in attribute.groups}
    return pair | {"other or unknown": stays[~values.isin(attribute.groups)]}


def _groups(attribute: Attribute, stays: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame, int]]:
    """Each level, with its stays and the `patients` of their count."""
    levels = _levels(attribute, stays)
    for row in counts_of(levels, "level"):
        yield row["level"], levels[row["level"]], row["patients"]


def common(labels: pd.Series, stays: pd.DataFrame, quotable_from: int) -> pd.Series:
    """A label that few patients share could point to them, so it is not named."""
    patients = labels.map(stays["patient_id"].groupby(labels).nunique())
    return labels.astype("str").mask(patients < quotable_from, RARE)
