"""Unawareness: what giving a model the attribute changes, and whether it could tell anyway."""

from contextlib import suppress

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone

from debias_clr.debiasers.inputs import aligned, numbers
from debias_clr.errors import InputError
from debias_clr.evaluation.bootstrap import patient_weights, summarise
from debias_clr.evaluation.metrics import auc
from debias_clr.evaluation.probes import probe_scores
from debias_clr.evaluation.rows import fewest_patients
from debias_clr.fairness.inputs import Groups, binary, patient_codes
from debias_clr.fairness.means import group_means
from debias_clr.fairness.mitigations.baselines import Aware, Unaware
from debias_clr.fairness.mitigations.rows import Rows, as_given, dense_numbers, split_steps, take
from debias_clr.splits import fold_numbers


def unawareness(
    X: ArrayLike,
    y: ArrayLike,
    *,
    sensitive_features: ArrayLike,
    patients: ArrayLike | None = None,
    estimator: BaseEstimator | None = None,
    threshold: float = 0.5,
    folds: int = 5,
    draws: int = 1000,
    random_state: int | None = 0,
) -> pd.DataFrame:
    """A table, by metric and group, of what changes when a model is given the attribute.

    Cross-fits `estimator` by patient, with and without the attribute.

    From without to with: `risk_change`, `brier_change` and `changed_share`, that of predictions.
    `flip_attribute` is how often the aware model's prediction flips when only the attribute does.
    `proxy_auc` is how well a linear probe of `X` tells each group from the rest. Where `X`
    is not all numbers, it probes what the steps of a Pipeline in `estimator` make of it.
    """
    aligned(X=X, y=y, sensitive_features=sensitive_features, patients=patients)
    groups, (labels,) = Groups.of(sensitive_features), binary(y=y)
    rows = numbers(X, "X") if estimator is None else as_given(X)
    known, count = groups.codes >= 0, len(groups.names)
    who = patient_codes(patients, len(labels))[known]
    rows, labels, codes = take(rows, known), labels[known], groups.codes[known]
    fold = fold_numbers(who, folds, random_state or 0)
    masks = [(fold != each, fold == each) for each in np.unique(fold)]

    without, given = np.empty(len(labels)), np.empty((count, len(labels)))
    for train, test in masks:
        unaware, aware = (
            kind(estimator).fit(take(rows, train), labels[train], sensitive_features=codes[train])
            for kind in (Unaware, Aware)
        )
        unseen = take(rows, test)
        without[test] = unaware.predict_proba(unseen)[:, 1]
        for code in range(count):
            everyone = np.full(test.sum(), code)
            given[code, test] = aware.predict_proba(unseen, sensitive_features=everyone)[:, 1]
    own = given[codes, np.arange(len(labels))]
    measures = {
        "risk_change": own - without,
        "brier_change": (labels - own) ** 2 - (labels - without) ** 2,
        "changed_share": (own > threshold) != (without > threshold),
        "flip_attribute": ((given > threshold) != (own > threshold)).sum(axis=0) / (count - 1),
    }
    table = group_means(measures, Groups(codes, groups.names), who, draws, random_state)

    members, weights = (
        np.eye(count, dtype=int)[codes],
        patient_weights(who, draws, random_state or 0),
    )
    if (features := _features(rows, labels, estimator)) is None:
        lines: list[dict] = [{"status": "X is not all numbers, and no step makes it so"}] * count
    else:
        scores = probe_scores(features, members, masks, ("linear",))[0]
        lines = [summarise(auc(*pair, weights)) for pair in zip(members.T, scores, strict=True)]
    proxies = pd.DataFrame(
        lines,
        pd.MultiIndex.from_tuples(
            [("proxy_auc", n) for n in groups.names], names=table.index.names
        ),
    )
    return pd.concat(
        [table, proxies.assign(chance=0.5, n=len(labels), patients=fewest_patients(who, codes))]
    )


def _features(X: Rows, y: np.ndarray, estimator: BaseEstimator | None) -> np.ndarray | None:
    """`X` as numbers, if it is or can be made so. The steps that make it so never see the group."""
    with suppress(InputError):
        return dense_numbers(X)
    preparation, _ = split_steps(clone(estimator))
    if preparation is not None:
        with suppress(InputError):
            return dense_numbers(preparation.fit_transform(X, y))
    return None
