"""Unawareness: what giving a model the attribute changes, and whether it could tell anyway."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from debias_clr.debiasers.inputs import numbers
from debias_clr.evaluation.bootstrap import patient_weights, summarise
from debias_clr.evaluation.cells import fewest_patients
from debias_clr.evaluation.metrics import auc
from debias_clr.evaluation.permutation import fold_numbers
from debias_clr.evaluation.probes import probe_scores
from debias_clr.fairness.inputs import Groups, aligned, binary, patient_codes
from debias_clr.fairness.means import group_means
from debias_clr.fairness.mitigations.baselines import Aware, Unaware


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
    """Cross-fits `estimator` by patient, with and without the attribute.

    From without to with: `risk_change`, `brier_change` and `changed_share`, that of predictions.
    `flip_attribute` is how often the aware model's prediction flips when only the attribute does.
    `proxy_auc` is how well a linear probe of `X` tells each group from the rest.
    """
    aligned(X=X, y=y, sensitive_features=sensitive_features, patients=patients)
    groups, (labels,), rows = Groups.of(sensitive_features), binary(y=y), numbers(X, "X")
    known, count = groups.codes >= 0, len(groups.names)
    who = patient_codes(patients, len(rows))[known]
    rows, labels, codes = rows[known], labels[known], groups.codes[known]
    fold = fold_numbers(who, folds, random_state or 0)
    masks = [(fold != each, fold == each) for each in np.unique(fold)]

    without, given = np.empty(len(rows)), np.empty((count, len(rows)))
    for train, test in masks:
        unaware, aware = (
            kind(estimator).fit(rows[train], labels[train], sensitive_features=codes[train])
            for kind in (Unaware, Aware)
        )
        without[test] = unaware.predict_proba(rows[test])[:, 1]
        for code in range(count):
            everyone = np.full(test.sum(), code)
            given[code, test] = aware.predict_proba(rows[test], sensitive_features=everyone)[:, 1]
    own = given[codes, np.arange(len(rows))]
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
    scores = probe_scores(rows, members, masks, ("linear",))[0]
    proxies = pd.DataFrame(
        [summarise(auc(*pair, weights)) for pair in zip(members.T, scores, strict=True)],
        pd.MultiIndex.from_tuples(
            [("proxy_auc", n) for n in groups.names], names=table.index.names
        ),
    )
    return pd.concat(
        [table, proxies.assign(chance=0.5, n=len(rows), patients=fewest_patients(who, codes))]
    )
