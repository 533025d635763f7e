"""A run's debiasers."""

import math
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from debias_clr.debiasers.selection import SensitiveFeatures
from debias_clr.debiasers.variants import VARIANTS
from debias_clr.errors import TooFewError
from debias_clr.evaluation.bootstrap import weighted_mean
from debias_clr.stages.dataset import Dataset, Setup, both_protocols, each_fraction
from debias_clr.stages.rows import basis, estimate
from debias_clr.stages.run import Run
from debias_clr.stages.selection import select
from debias_clr.stages.store import unless_absent

# Each method's departure from the study's `training` settings.
METHODS: dict[str, dict] = {
    "debias_clr": {"cutout": 0.0},
    "debias_clr_r": {},
    "untrained": {"cutout": 0.0, "epochs": 0},
}


def train(run: Run, data: Dataset, setups: Iterable[Setup], methods: Iterable[str]) -> dict:
    """For each setup and method a fitted debiaser, or why there is none."""
    return run.store.results("Training debiasers", calls(run, data, setups, methods))


def calls(run: Run, data: Dataset, setups: Iterable[Setup], methods: Iterable[str]) -> dict:
    made = {}
    for setup, selector in select(run, data, setups).items():
        rows = data.fitting_later(setup)
        for method in methods:
            made[setup, method] = unless_absent(selector, partial(call, run, method, *rows))
    return made


def call(run: Run, method: str, X: Any, groups: np.ndarray, selector: SensitiveFeatures) -> partial:
    training = run.study.training
    settings = run.study.selection.as_parameters() | training.as_parameters({"variant", "steps"})
    if training.steps:
        batches = math.ceil(2 * np.bincount(groups).max() / training.batch_size)  # After SMOTE.
        settings["epochs"] = max(1, round(training.steps / batches))
    model = VARIANTS[training.variant](**settings | METHODS[method])
    return partial(model.fit, X, sensitive_features=groups, selected=selector.support_)


def train_all(run: Run, data: Dataset) -> dict:
    """Every debiaser of Tables II to IV, each beside its untrained self. Saved to `private/`."""
    setups = each_fraction(run.study) + both_protocols(run.study)
    models = train(run, data, setups, [*run.study.methods, "untrained"])
    named = {
        f"{setup.protocol}-{setup.split}-{setup.attribute}-{method}-{setup.fraction:g}": model
        for (setup, method), model in models.items()
        if method != "untrained"
    }
    run.save_models("debiasers", named)
    return models


def summary(run: Run, data: Dataset, models: dict) -> pd.DataFrame:
    """Steps, loss, and how far embeddings move, as a share of their length.

    `moved` is the distance from the raw embedding, and `moved_by_training` that from the
    untrained encoder's output. Both are measured on the held-out stays.
    """
    rows = []
    for (setup, method), model in models.items():
        if method == "untrained":
            continue
        keys = _keys(data, setup, method)
        if isinstance(model, TooFewError):
            metrics = ("steps", "first_loss", "last_loss", "moved", "moved_by_training")
            rows += [estimate(metric, model, **keys) for metric in metrics]
            continue
        rows.append(estimate("steps", model.n_steps_, **keys))
        rows.append(estimate("first_loss", model.loss_curve_[0], **keys))
        rows.append(estimate("last_loss", model.loss_curve_[-1], **keys))
        test = ~data.training(setup.split, run.study.training_share)
        Z, weights = model.transform(data.X), run.bootstrap(data.patients[test])
        if setup.protocol == "as_published":
            weights = weights[:1]
        starts = {
            "moved": data.X,
            "moved_by_training": models[setup, "untrained"].transform(data.X),
        }
        for metric, start in starts.items():
            share = np.linalg.norm(Z - start, axis=1) / np.linalg.norm(data.X, axis=1)
            mean = weighted_mean(share[test], weights)
            rows.append(estimate(metric, mean, **keys | basis(data.patients[test])))
    return pd.DataFrame(rows)


def loss_curves(data: Dataset, models: dict) -> pd.DataFrame:
    """The mean loss of each epoch."""
    rows = []
    for (setup, method), model in models.items():
        if method != "untrained":
            keys = _keys(data, setup, method)
            curve = [model] if isinstance(model, TooFewError) else model.loss_curve_
            for epoch, loss in enumerate(curve, 1):
                rows.append(estimate("loss", loss, **keys, epoch=epoch))
    return pd.DataFrame(rows)


def _keys(data: Dataset, setup: Setup, method: str) -> dict:
    fitted_on = data.fitted_patients(setup)
    return {**setup.keys(), "embedding": method, "fraction": setup.fraction, "patients": fitted_on}
