"""Bias that the cohort itself can show: who is left out, who is measured, and who is unknown."""

import numpy as np
import pandas as pd

from debias_clr.absence import attempt
from debias_clr.cohort.cohort import Cohort
from debias_clr.fairness.inputs import Groups
from debias_clr.fairness.means import group_means
from debias_clr.sources.extract import VITALS
from debias_clr.stages.cohort_tables import lacking
from debias_clr.stages.dataset import Dataset
from debias_clr.stages.gap_rows import among, groups_of, mean_rows
from debias_clr.stages.run import Run
from debias_clr.stages.use import outcomes


def exclusions(run: Run, cohort: Cohort) -> pd.DataFrame:
    """Of each group's stays in the extract, the share left out at each step."""
    stays = pd.concat([cohort.stays, cohort.excluded], ignore_index=True)
    steps = {step: stays["reason"] == step for step in cohort.excluded["reason"].cat.categories}
    return _by_attribute(run, stays, "share", steps)


def missing(run: Run, cohort: Cohort) -> pd.DataFrame:
    return _by_attribute(run, cohort.stays, "share", lacking(cohort))


def frequency(run: Run, cohort: Cohort) -> pd.DataFrame:
    """Readings per hour from a stay's first vital sign to its last, if an hour or more."""
    hours = cohort.vitals.groupby("stay_id")["hours"]
    watched = (hours.max() - hours.min()).where(lambda span: span >= 1)
    ids = cohort.stays["stay_id"]
    rates = (
        cohort.readings_per_stay()
        .reindex(ids, columns=VITALS)
        .div(watched.reindex(ids).to_numpy(), axis="index")
    )
    return _by_attribute(run, cohort.stays, "per_hour", dict(rates.items()))


def unknown(run: Run, cohort: Cohort) -> pd.DataFrame:
    """The share of stays whose attribute is unknown, with and without each outcome."""
    data, parts = Dataset.without_features(cohort.stays, run.study.attributes), []
    for column in (each.column for each in run.study.attributes):
        for outcome, y in outcomes(data).items():
            groups = Groups(np.where(y >= 0, 1 - y, -1), ["yes", "no"])
            found = _means(run, data, groups, "share", {outcome: data.stays[column].isna()})
            parts.append(found.assign(attribute=column))
    return pd.concat(parts, ignore_index=True)


def _by_attribute(run: Run, stays: pd.DataFrame, metric: str, items: dict) -> pd.DataFrame:
    data = Dataset.without_features(stays, run.study.attributes)
    parts = [
        _means(run, data, groups_of(data, each.column), metric, items).assign(attribute=each.column)
        for each in run.study.attributes
    ]
    return pd.concat(parts, ignore_index=True)


def _means(run: Run, data: Dataset, groups: Groups, metric: str, items: dict) -> pd.DataFrame:
    present = attempt(among, groups, np.arange(len(data.stays)))
    table = attempt(group_means, items, present, data.patients, *run.draws)
    rows = []
    for item in items:
        own = attempt(
            lambda found, item: found.loc[[item]].rename({item: metric}, level=0), table, item
        )
        rows += mean_rows(own, [f"{metric}_gap"], item=item)
    return pd.DataFrame(rows)
