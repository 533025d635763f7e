"""What an audit measures on the debiased embeddings of a set of stays."""

from collections.abc import Callable
from functools import partial

import numpy as np

from debias_clr.cohort.cohort import KINDS
from debias_clr.debiasers.components import standardise
from debias_clr.errors import TooFewError
from debias_clr.evaluation.algorithm2_sc_weat import effect_sizes
from debias_clr.evaluation.bootstrap import patient_weights, weighted_mean
from debias_clr.evaluation.dataset import Dataset
from debias_clr.evaluation.metrics import auc
from debias_clr.evaluation.probes import probe_scores
from debias_clr.evaluation.rows import estimate, fewest_patients, not_estimated
from debias_clr.fairness.gaps import cells_of, rates_of
from debias_clr.fairness.risk_model import RiskModel
from debias_clr.rounding import MIN_PATIENTS
from debias_clr.splits import fold_numbers

FOLDS = 5
# Of one slice. More are sampled by patient: the reference limits the power anyway.
MAX_STAYS = 2000
# A bootstrap holds the probes fixed, and so misses about half the variance of a cross-validated
# AUC.
PROBE_VARIANCE = 2
SIGNED_GAPS = {
    "parity_gap": ("selection_rate", (0, 1)),
    "true_positive_gap": ("true_positive_rate", (1,)),
    "false_positive_gap": ("false_positive_rate", (0,)),
}
METRICS = (
    "leakage_auc",
    *(f"sc_weat_{kind}" for kind in KINDS),
    *SIGNED_GAPS,
    "long_stay_auc",
    "input_distance",
)


def measure(
    data: Dataset,
    attribute: str,
    model: RiskModel,
    draws: int,
    seed: int,
    probe_rows: int | None = None,
) -> list[dict]:
    """A row for each of `METRICS`, with its standard `error`. `data.X` is the debiased embedding.

    Gaps are the first group's minus the second's. A probe finds more in more stays, so it is given
    at most `probe_rows` of them, as many as it had for the reference.
    """
    if len(data.X) > MAX_STAYS:
        data = data.subset(data.training(seed, MAX_STAYS / len(data.X)))
    Z, who, groups = data.X, data.patients, data.groups(attribute)
    y = data.outcome("long_stay")
    weights, known = patient_weights(who, draws, seed), groups >= 0
    flags = model.predict(Z)
    cells = cells_of(y.clip(0), flags)

    def enough(rows: np.ndarray, classes: np.ndarray, count: int = 2) -> None:
        """With fewer in a class, the normal approximation of the test is too rough."""
        if (
            len(set(classes[rows])) < count
            or fewest_patients(who[rows], classes[rows]) < MIN_PATIENTS
        ):
            raise TooFewError(f"too few stays: it needs {MIN_PATIENTS} patients in each class")

    def leakage() -> tuple:
        enough(known, groups)
        fold, random = fold_numbers(who[known], FOLDS, seed), np.random.default_rng(seed)
        usable = random.permutation(known.sum()) < (probe_rows or len(Z))
        masks = [(usable & (fold != each), fold == each) for each in range(FOLDS)]
        scores = probe_scores(
            Z, groups[known, None], masks, ("linear", "kernel"), seed=seed, rows=known
        )
        aucs = [auc(groups[known], probe[0], weights[:, known]) for probe in scores]
        return np.max(aucs, axis=0), known, [groups]

    def weat(kind: str) -> tuple:
        enough(known, groups)
        if not ((topics := data.topics(kind)[known]) >= 0).any():
            raise TooFewError("too few stays have a phenotype")
        return effect_sizes(Z[known], topics, groups[known], weights[:, known]), known, [groups]

    def gap(rate: str, classes: tuple) -> tuple:
        rows = known & (np.isin(y, classes) | (len(classes) == 2))
        enough(rows, groups)
        first, second = (rates_of((weights * (rows & (groups == g))) @ cells)[rate] for g in (0, 1))
        return first - second, rows, [groups, flags]

    def long_stay_auc() -> tuple:
        enough(y >= 0, y)
        return auc(y, model.risks(Z), weights), y >= 0, [y]

    def distance() -> tuple:
        enough(everyone := np.ones(len(Z), bool), everyone, 1)
        each = np.abs(standardise(Z, model.mean_, model.scale_)).mean(axis=1)
        return weighted_mean(each, weights), everyone, []

    makers: list[Callable] = [
        leakage,
        *(partial(weat, k) for k in KINDS),
        *(partial(gap, *g) for g in SIGNED_GAPS.values()),
        long_stay_auc,
        distance,
    ]
    lines = []
    for metric, make in zip(METRICS, makers, strict=True):
        try:
            values, rows, sides = make()
        except TooFewError as reason:
            lines.append(not_estimated(metric, reason))
            continue
        line = estimate(
            metric,
            values,
            n=int(rows.sum()),
            patients=fewest_patients(who[rows], *(s[rows] for s in sides)),
        )
        if metric in SIGNED_GAPS:
            line["denominator"] = int(np.bincount(groups[rows]).min())
        if line.pop("draws", None) is not None:
            line["error"] = np.nanstd(values[1:]) * (PROBE_VARIANCE**0.5 if make is leakage else 1)
        lines.append(line)
    return lines


def absent(reason: TooFewError | str) -> list[dict]:
    """In place of `measure`'s rows, where nothing could be measured."""
    return [not_estimated(metric, reason) for metric in METRICS]


def probe_rows_of(reference: list[dict]) -> int | None:
    """How many stays the probe had in these rows of `measure`."""
    return reference[0].get("n")
