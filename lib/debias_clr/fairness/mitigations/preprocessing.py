"""Before training: make every group count alike within each class."""

from typing import ClassVar

import numpy as np
from imblearn.over_sampling import RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
from numpy.typing import ArrayLike
from scipy.special import expit, logit
from sklearn import config_context
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from debias_clr.debiasers.inputs import aligned
from debias_clr.errors import InputError
from debias_clr.fairness.inputs import Groups, binary
from debias_clr.fairness.mitigations.base import Wrapper, cell_sizes, fitted
from debias_clr.fairness.mitigations.rows import Rows, take

KINDS = ("inverse_propensity", "kamiran_calders")


def group_weights(
    y: ArrayLike, *, sensitive_features: ArrayLike, kind: str = KINDS[0], pos_label: object = None
) -> np.ndarray:
    """Each row's weight: 1 / P(group | y), or Kamiran and Calders' P(group) / P(group | y).

    A row with no group gets NaN.
    """
    aligned(y=y, sensitive_features=sensitive_features)
    if kind not in KINDS:
        raise InputError(f"kind: expected {' or '.join(KINDS)}")
    (labels,), codes = binary(pos_label, y=y), Groups.of(sensitive_features).codes
    known, weights = codes >= 0, np.full(len(codes), np.nan)
    sizes, cell = cell_sizes(labels[known], codes[known]), (codes[known], labels[known])
    share = 1 if kind == KINDS[0] else sizes.sum(axis=1, keepdims=True) / sizes.sum()
    weights[known] = (share * sizes.sum(axis=0) / sizes)[cell]
    return weights


class _Sampling(Wrapper):
    """After `fit`, `rows_` are the places of the rows that were trained on."""

    stage = "before"
    _sampler: ClassVar[type]
    _size: ClassVar[str]

    def _fit(self, X: Rows, y: np.ndarray, groups: np.ndarray, patients: np.ndarray) -> None:
        sizes = cell_sizes(y, groups)
        wanted = np.tile(getattr(sizes, self._size)(axis=0), len(sizes))
        sampler = self._sampler(
            sampling_strategy=dict(enumerate(wanted)), random_state=self.random_state
        )
        self.rows_ = rows = sampler.fit_resample(np.arange(len(y))[:, None], 2 * groups + y)[0][
            :, 0
        ]
        super()._fit(take(X, rows), y[rows], groups[rows], patients[rows])
        self.offset_ = logit(y.mean()) - logit(y[rows].mean())

    def _risks(self, X: Rows, groups: np.ndarray) -> np.ndarray:
        """Sampling changes the share of cases, so the risks are moved back to the true one."""
        return expit(logit(super()._risks(X, groups)) + self.offset_)


class UnderSampling(_Sampling):
    """Within each class, draws each group down to the size of the smallest."""

    _sampler, _size = RandomUnderSampler, "min"


class OverSampling(_Sampling):
    """Within each class, repeats rows until each group is as large as the largest."""

    _sampler, _size = RandomOverSampler, "max"


class Reweighting(Wrapper):
    """Trains with `group_weights`, scaled to a mean of one."""

    stage = "before"

    def __init__(
        self,
        estimator: BaseEstimator | None = None,
        *,
        kind: str = KINDS[0],
        threshold: float = 0.5,
    ) -> None:
        self.estimator = estimator
        self.kind = kind
        self.threshold = threshold

    def _fit(self, X: Rows, y: np.ndarray, groups: np.ndarray, patients: np.ndarray) -> None:
        weights, model = group_weights(y, sensitive_features=groups, kind=self.kind), self._fresh()
        prefix, last = "", model
        while isinstance(last, Pipeline):
            step, last = last.steps[-1]
            prefix += f"{step}__"
        if not has_fit_parameter(last, "sample_weight"):
            raise InputError("estimator: its fit takes no sample_weight. Use OverSampling instead")
        weighted = {f"{prefix}sample_weight": weights / weights.mean()}
        # With routing on, every step would have to say whether it wants the weights.
        with config_context(enable_metadata_routing=False):
            self.estimator_ = fitted(model, X, y, **weighted)
