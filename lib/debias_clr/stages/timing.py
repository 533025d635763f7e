"""The paper's claim on computing time: the best classifier is cheaper after debiasing."""

import time
import timeit
from functools import partial

import numpy as np
import pandas as pd

from debias_clr.debiasers.smote import balance
from debias_clr.errors import TooFewError
from debias_clr.evaluation.classifiers import MODELS, predict_with_each
from debias_clr.lookup import where
from debias_clr.stages import length_of_stay
from debias_clr.stages.claims import TIME
from debias_clr.stages.dataset import Dataset, both_protocols
from debias_clr.stages.rows import NO_PATIENTS, estimate
from debias_clr.stages.run import Run
from debias_clr.stages.training import train

REPEATS = 3


def table(run: Run, data: Dataset) -> pd.DataFrame:
    """Processor time of the classifier with the best held-out AUC, after debiasing over before.

    The debiaser's own training is not counted. The range is that over attributes and repeats.
    """
    scores = where(length_of_stay.table(run, data, ("held_out",)), metric="auc", model=list(MODELS))
    setups, y = both_protocols(run.study, ("held_out",)), data.stays["long_stay"].to_numpy(int)
    calls = {}
    for (setup, method), model in train(run, data, setups, ["debias_clr"]).items():
        own = where(scores, attribute=setup.attribute, embedding=["raw", method])
        if isinstance(model, TooFewError) or own.reindex(columns=["value"])[
            "value"
        ].count() < 2 * len(MODELS):
            return pd.DataFrame([estimate("time_ratio", TooFewError("too few stays"), claim=TIME)])
        rows, settings = (
            data.training(setup.split, setup.fraction),
            run.study.classifiers.model_dump(),
        )
        for name, Z in (("raw", data.X), (method, model.transform(data.X))):
            winner = own["model"][where(own, embedding=name)["value"].idxmax()]
            calls[setup, name] = partial(_seconds, Z[rows], y[rows], Z[~rows], settings, winner)
    seconds = run.store.results("Timing classifiers", calls)
    ratios = np.array(
        [np.divide.outer(seconds[s, "debias_clr"], seconds[s, "raw"]) for s in setups]
    )
    found = {"value": np.median(ratios), "low": ratios.min(), "high": ratios.max()}
    return pd.DataFrame([{"claim": TIME, "metric": "time_ratio", **found, **NO_PATIENTS}])


def _seconds(
    X: np.ndarray, y: np.ndarray, X_test: np.ndarray, settings: dict, model: str
) -> list[float]:
    X, y = balance(X, y, settings["smote_neighbors"], settings["seed"])
    work = partial(predict_with_each, X, y, X_test, settings, (model,))
    return timeit.repeat(work, timer=time.process_time, repeat=REPEATS, number=1)
