"""What the long-stay model relies on, before and after debiasing."""

import numpy as np
import pandas as pd

from debias_clr.absence import attempt
from debias_clr.fairness.means import group_means
from debias_clr.fairness.reliance import block_shap
from debias_clr.stages.dataset import BLOCKS, Dataset, Setup
from debias_clr.stages.gap_rows import among, groups_of, mean_rows
from debias_clr.stages.risk_models import Chain, chains, held_out, setup_of
from debias_clr.stages.run import Run

METRICS = ["shap_size", "shap"]


def table(run: Run, data: Dataset) -> pd.DataFrame:
    """By input and group, on the first split: the mean SHAP value and size, in log odds."""
    rows, split = [], run.study.leakage.splits[0]
    for column in (each.column for each in run.study.attributes):
        for (name, _), chain in chains(run, data, column, (split,)).items():
            found = attempt(_means, chain, run, data, setup_of(run, column, split))
            for block in BLOCKS:
                means = attempt(dict.get, found, block)
                rows += mean_rows(means, METRICS, attribute=column, embedding=name, block=block)
    return pd.DataFrame(rows).assign(protocol="held_out")


def _means(chain: Chain, run: Run, data: Dataset, setup: Setup) -> dict[str, pd.DataFrame]:
    settings = run.study.fairness
    test = np.random.default_rng(settings.seed).permutation(held_out(data, setup))
    test = test[: settings.explained_stays]
    groups = among(groups_of(data, setup.attribute), test)
    blocks = np.select([np.isin(data.blocks, own) for own in BLOCKS.values()], range(len(BLOCKS)))
    baseline = data.fitting(setup)[0].mean(axis=0, dtype=np.float64)
    values = block_shap(
        lambda X: chain.model.log_odds(chain.embed(X)), data.X[test], blocks, baseline
    )
    return {
        block: group_means(
            dict(zip(METRICS, (np.abs(own), own), strict=True)),
            groups,
            data.patients[test],
            *run.draws,
        )
        for block, own in zip(BLOCKS, values.T, strict=True)
    }
