"""Bias that the cohort itself can show: who is left out, who is measured, and who is unknown."""

import numpy as np
import pandas as pd

from debias_clr.absence import attempt
from debias_clr.cohort.cohort import Cohort
from debias_clr.fairness.inputs import Groups
from debias_clr.fairness.means import group_means
from debias_clr.rounding import is_small
from debias_clr.sources.extract import VITALS
from debias_clr.stages.cohort_tables import flow, lacking, smallest_level
from debias_clr.stages.dataset import Dataset
from debias_clr.stages.gap_rows import among, groups_of, mean_rows
from debias_clr.stages.rows import at_most
from debias_clr.stages.run import Run
from debias_clr.stages.use import outcomes


def exclusions(run: Run, cohort: Cohort) -> pd.DataFrame:
    """Of each group's stays in the extract, the share left out at each step."""
    stays = pd.concat([cohort.stays, cohort.excluded], ignore_index=True)
    steps = {step: stays["reason"] == step for step in cohort.excluded["reason"].cat.categories}
    table = _shares(run, cohort, stays, steps)
    # A group's size in the extract, less its size in the cohort, would give a hidden step away.
    hidden = is_small(table["patients"]) | is_small(flow(cohort)["patients"]).any()
    return table.assign(
        from_rounded=table["from_rounded"] & ~table["attribute"].isin(table["attribute"][hidden])
    )


def missing(run: Run, cohort: Cohort) -> pd.DataFrame:
    return _shares(run, cohort, cohort.stays, lacking(cohort))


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
    for attribute in run.study.attributes:
        fewest = smallest_level(attribute, cohort.stays)  # The unknown may be a hidden level.
        for outcome, y in outcomes(data).items():
            groups = Groups(np.where(y >= 0, 1 - y, -1), ["yes", "no"])
            found = _means(
                run, data, groups, "share", {outcome: data.stays[attribute.column].isna()}
            )
            rows = [at_most(row, fewest) for row in found]
            parts.append(pd.DataFrame(rows).assign(attribute=attribute.column, from_rounded=True))
    return pd.concat(parts, ignore_index=True)


def _shares(run: Run, cohort: Cohort, stays: pd.DataFrame, items: dict) -> pd.DataFrame:
    """Where a group's size is hidden, its shares are left for the writer to coarsen."""
    table = _by_attribute(run, stays, "share", items)
    sizes_shown = {
        each.column: not is_small(smallest_level(each, cohort.stays))
        for each in run.study.attributes
    }
    return table.assign(from_rounded=table["attribute"].map(sizes_shown))


def _by_attribute(run: Run, stays: pd.DataFrame, metric: str, items: dict) -> pd.DataFrame:
    data, parts = Dataset.without_features(stays, run.study.attributes), []
    for column in (each.column for each in run.study.attributes):
        rows = _means(run, data, groups_of(data, column), metric, items)
        parts.append(pd.DataFrame(rows).assign(attribute=column))
    return pd.concat(parts, ignore_index=True)


def _means(run: Run, data: Dataset, groups: Groups, metric: str, items: dict) -> list[dict]:
    present = attempt(among, groups, np.arange(len(data.stays)))
    round_counts = metric == "share" and not run.study.public_data
    table = attempt(group_means, items, present, data.patients, *run.draws, round_counts)
    rows = []
    for item in items:
        own = attempt(
            lambda found, item: found.loc[[item]].rename({item: metric}, level=0), table, item
        )
        rows += mean_rows(own, [f"{metric}_gap"], item=item)
    return rows
