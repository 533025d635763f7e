"""Debias-CLR as a scikit-learn transformer."""

import math
from functools import partial
from numbers import Integral, Real
from typing import ClassVar, Self

import numpy as np
import torch
from numpy.typing import ArrayLike
from sklearn.utils._param_validation import Interval, StrOptions

from debias_clr.debiasers.algorithm1_counterfactuals import Counterfactuals
from debias_clr.debiasers.base import Debiaser
from debias_clr.debiasers.cutout import cut_out
from debias_clr.debiasers.encoder import encode, initial_weights, is_wide, loss_and_gradients
from debias_clr.debiasers.equation1_nt_xent import MIN_TEMPERATURE
from debias_clr.debiasers.inputs import matrix, rows_with_a_group
from debias_clr.debiasers.lars import Lars
from debias_clr.debiasers.pairs import Pairs
from debias_clr.debiasers.selection import SensitiveFeatures
from debias_clr.debiasers.smote import balance
from debias_clr.errors import InputError
from debias_clr.matmul import device, products_in

MAX_ROWS_WITH_GRAMS = 4096  # Their dot products then take 128 MB.


class DebiasCLR(Debiaser):
    """Train an encoder to bring each row close to its counterfactual, and far from other rows.

    `cutout=0.2` gives Debias-CLR-R, and `epochs=0` the untrained encoder. `docs/python-api.md`
    explains the other settings.

    After `fit`: `groups_`, `sensitive_` (a mask of the features), `loss_curve_` (one mean per
    epoch) and `n_steps_`.
    """

    _parameter_constraints: ClassVar[dict] = {
        "cutout": [Interval(Real, 0, 1, closed="left")],
        "epochs": [Interval(Integral, 0, None, closed="left")],
        "batch_size": [Interval(Integral, 2, None, closed="left")],
        "random_state": [Interval(Integral, 0, 2**32, closed="left"), None],
        "hidden": [Interval(Integral, 1, None, closed="left")],
        "temperature": [Interval(Real, MIN_TEMPERATURE, None, closed="left")],
        "learning_rate": [Interval(Real, 0, None, closed="neither")],
        "momentum": [Interval(Real, 0, 1, closed="left")],
        "weight_decay": [Interval(Real, 0, None, closed="left")],
        "trust": [Interval(Real, 0, None, closed="neither")],
        "sensitive_share": [Interval(Real, 0, 1, closed="neither")],
        "mi_neighbors": [Interval(Integral, 1, None, closed="left")],
        "smote_neighbors": [Interval(Integral, 1, None, closed="left")],
        "precision": [StrOptions({"float32", "bfloat16"})],
        "steps": [Interval(Integral, 1, None, closed="left"), None],
        "selection_seed": [Interval(Integral, 0, 2**32, closed="left"), None],
    }

    def __init__(
        self,
        cutout: float = 0.0,
        epochs: int = 100,
        batch_size: int = 1024,
        random_state: int | None = None,
        *,
        hidden: int = 256,
        temperature: float = 0.5,
        learning_rate: float = 0.4,
        momentum: float = 0.9,
        weight_decay: float = 1e-4,
        trust: float = 1e-3,
        sensitive_share: float = 0.5,
        mi_neighbors: int = 3,
        smote_neighbors: int = 5,
        precision: str = "float32",
        steps: int | None = None,
        selection_seed: int | None = None,
    ) -> None:
        self.cutout = cutout
        self.epochs = epochs
        self.batch_size = batch_size
        self.random_state = random_state
        self.hidden = hidden
        self.temperature = temperature
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.weight_decay = weight_decay
        self.trust = trust
        self.sensitive_share = sensitive_share
        self.mi_neighbors = mi_neighbors
        self.smote_neighbors = smote_neighbors
        self.precision = precision
        self.steps = steps
        self.selection_seed = selection_seed

    def fit(
        self,
        X: ArrayLike,
        y: object = None,
        *,
        sensitive_features: ArrayLike,
        selected: ArrayLike | None = None,
    ) -> Self:
        """Fit on the rows whose group is known. `y` is unused.

        `selected`, a mask of the sensitive features, spares selecting them again.
        """
        rows, groups, self.groups_ = rows_with_a_group(self, X, sensitive_features)
        if selected is None:
            selected = self.selector().fit(rows, groups).support_
        self.sensitive_ = np.asarray(selected)
        if self.sensitive_.dtype != bool or self.sensitive_.shape != rows.shape[1:]:
            raise InputError("selected: expected one True or False for each feature")
        if self.sensitive_.all() or not self.sensitive_.any():
            raise InputError("Some features must be sensitive, and some not: see sensitive_share")
        with products_in(self.precision):
            self._train(*balance(rows, groups, self.smote_neighbors, self.random_state))
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The debiased embedding of each row. It needs no attribute."""
        rows = matrix(self, X, fitting=False)
        embedded = encode(rows, [self.w1_, self.b1_, self.w2_, self.b2_])
        if not np.isfinite(embedded).all():
            raise InputError("X: a value is too large to compute with. Rescale the features")
        return embedded

    def selector(self) -> SensitiveFeatures:
        """The unfitted step by which `fit` chooses the sensitive features."""
        seed = self.random_state if self.selection_seed is None else self.selection_seed
        return SensitiveFeatures(
            self.sensitive_share, self.mi_neighbors, self.smote_neighbors, seed
        )

    def _train(self, X: np.ndarray, groups: np.ndarray) -> None:
        epochs = self.epochs
        if epochs and self.steps:
            epochs = max(1, round(self.steps / math.ceil(len(X) / self.batch_size)))
        # Separate streams, so that cutout changes neither the first weights nor the batches.
        for_weights, for_masks, for_batches = np.random.default_rng(self.random_state).spawn(3)
        swapped = Counterfactuals.of(X, groups, self.sensitive_)
        masked = cut_out(X, self.sensitive_, self.cutout, for_masks)
        parts = masked, swapped.kept, np.eye(2)[swapped.other], swapped.means
        tensor = partial(torch.as_tensor, device=device())
        own, kept, other, means = (tensor(np.ascontiguousarray(p, np.float32)) for p in parts)
        pairs = Pairs(own, kept, other, means)
        if len(X) <= min(MAX_ROWS_WITH_GRAMS, epochs * self.batch_size) and is_wide(
            self.n_features_in_, self.hidden
        ):
            pairs = pairs.with_grams()

        # Training has the sensitive columns first. A feature's first weights do not depend on that.
        order = np.argsort(~self.sensitive_, kind="stable")
        first = self._reordered(self._initial(for_weights), order)
        weights = [tensor(np.ascontiguousarray(weight)) for weight in first]
        lars = Lars(weights, self.learning_rate, self.momentum, self.weight_decay, self.trust)
        self.loss_curve_, self.n_steps_ = np.zeros(epochs), 0
        for epoch in range(epochs):
            for batch in tensor(for_batches.permutation(len(X))).split(self.batch_size):
                if len(batch) < 2:  # One pair has no negative sample, and so no gradient.
                    continue
                loss, gradients = self._step(pairs.take(batch), weights)
                if not np.isfinite(loss):
                    raise InputError(
                        "Training diverged: lower learning_rate, or rescale the features"
                    )
                lars.step(gradients)
                self.loss_curve_[epoch] += loss * len(batch) / len(X)
                self.n_steps_ += 1

        self._keep(self._reordered([weight.cpu().numpy() for weight in weights], np.argsort(order)))

    def _initial(self, random: np.random.Generator) -> list[np.ndarray]:
        return initial_weights(self.n_features_in_, self.hidden, random)

    def _step(self, pairs: Pairs, weights: list[torch.Tensor]) -> tuple[float, list[torch.Tensor]]:
        return loss_and_gradients(pairs, weights, self.temperature)

    def _reordered(self, weights: list[np.ndarray], features: np.ndarray) -> list[np.ndarray]:
        w1, b1, w2, b2 = weights
        return [w1[:, features], b1, w2[:, features], b2[features]]

    def _keep(self, weights: list[np.ndarray]) -> None:
        self.w1_, self.b1_, self.w2_, self.b2_ = weights
