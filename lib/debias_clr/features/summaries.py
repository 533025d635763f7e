"""Vital signs as a few features with names, for models that have to be read."""

import pandas as pd


def vital_summaries(vitals: pd.DataFrame, stay_ids: pd.Series) -> pd.DataFrame:
    """Each vital's mean, least and greatest reading, z-scored. A stay that lacks it gets 0."""
    table = vitals.groupby(["stay_id", "vital"])["value"].agg(["mean", "min", "max"]).unstack()
    table.columns = [f"{vital}_{statistic}" for statistic, vital in table.columns]
    table = table.set_axis(table.index.astype("str")).reindex(stay_ids).sort_index(axis="columns")
    return ((table - table.mean()) / table.std()).fillna(0).reset_index(drop=True)
