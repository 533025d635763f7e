"""A run's sensitive features."""

from collections.abc import Iterable
from functools import partial

import numpy as np
import pandas as pd

from debias_clr.debiasers.selection import SensitiveFeatures
from debias_clr.stages.dataset import Dataset, Setup, both_protocols
from debias_clr.stages.rows import estimate
from debias_clr.stages.run import Run
from debias_clr.stages.store import unless_absent


def select(run: Run, data: Dataset, setups: Iterable[Setup]) -> dict:
    """For each setup a fitted `SensitiveFeatures`, or why there is none."""
    settings = run.study.selection.as_parameters()
    calls = {
        setup: partial(SensitiveFeatures(**settings).fit, *data.fitting_later(setup))
        for setup in setups
    }
    return run.store.results("Selecting features", calls)


def by_block(run: Run, data: Dataset) -> pd.DataFrame:
    """The share of each block that was selected, and of all features with an estimate of 0."""
    rows = []
    for setup, fitted in select(run, data, both_protocols(run.study)).items():
        keys = setup.keys() | {"patients": data.fitted_patients(setup)}
        support = unless_absent(fitted, lambda fitted: fitted.support_)
        for block in dict.fromkeys(data.blocks):
            share = unless_absent(support, partial(_share, among=data.blocks == block))
            rows.append(estimate("selected_share", share, **keys, block=block))
        zero = unless_absent(fitted, lambda fitted: (fitted.scores_ < 1e-12).mean())
        rows.append(estimate("zero_information_share", zero, **keys, block="all"))
    return pd.DataFrame(rows)


def _share(support: np.ndarray, among: np.ndarray) -> float:
    return support[among].mean()
