"""Every method that is compared for leakage. A new one is one line of `METHODS`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from debias_clr.absence import attempt
from debias_clr.debiasers.adversarial import AdversarialEncoder
from debias_clr.debiasers.controls import Bottleneck, Centred, Dropped
from debias_clr.debiasers.debias_clr_plus import DebiasCLRPlus
from debias_clr.debiasers.linear_erasers import Leace, NullSpaceProjection
from debias_clr.errors import TooFewError
from debias_clr.evaluation.permutation import permuted_groups
from debias_clr.later import Later, embedding_of, rows_of
from debias_clr.stages import training
from debias_clr.stages.dataset import Dataset, Setup
from debias_clr.stages.run import Run
from debias_clr.stages.selection import select
from debias_clr.stages.store import unless_absent


@dataclass(frozen=True)
class Fitting:
    """What a method may see: the fitting stays of one setup."""

    run: Run
    data: Dataset
    setup: Setup

    @property
    def rows(self) -> tuple[Any, np.ndarray]:
        return self.data.fitting_later(self.setup)

    def with_selection(self, make: Callable) -> partial | TooFewError:
        return unless_absent(select(self.run, self.data, [self.setup])[self.setup], make)

    def contrastive(self, method: str, shuffled: bool = False) -> partial | TooFewError:
        X, groups = self.rows
        if shuffled:
            patients = self.data.patients[self.data.fitting_rows(self.setup)]
            groups = permuted_groups(groups, patients, 1, self.run.study.leakage.seed)[:, 0]
        return self.with_selection(partial(training.call, self.run, method, X, groups))

    def plus(self) -> partial:
        X, groups = self.rows
        return partial(
            DebiasCLRPlus(**self.run.study.plus.as_parameters()).fit, X, sensitive_features=groups
        )

    def bottleneck(self, principal: bool) -> partial | TooFewError:
        """As wide as what Debias-CLR+ keeps."""

        def make(plus: DebiasCLRPlus) -> partial:
            width, seed = plus.n_components_ - plus.n_erased_, self.run.study.leakage.seed
            return partial(Bottleneck(max(1, width), principal, seed).fit, self.rows[0])

        return unless_absent(self.run.store.result("Fitting debiasers", self.plus()), make)

    def centred(self) -> partial:
        """It needs no group, so stays of an unknown one count too."""
        X: Any = rows_of(self.data.X, self.data.training(self.setup.split, self.setup.fraction))
        return partial(Centred().fit, X)

    def adversarial(self) -> partial:
        settings = self.run.study.leakage
        model = AdversarialEncoder(
            settings.adversary_steps, settings.adversary_weight, settings.seed
        )
        return partial(model.fit, *self.rows)


METHODS: dict[str, Callable[[Fitting], partial | TooFewError]] = {
    "debias_clr": lambda f: f.contrastive("debias_clr"),
    "debias_clr_r": lambda f: f.contrastive("debias_clr_r"),
    "debias_clr_plus": Fitting.plus,
    "leace": lambda f: partial(Leace().fit, *f.rows),
    "inlp": lambda f: partial(NullSpaceProjection(f.run.study.leakage.inlp_rounds).fit, *f.rows),
    "adversarial": Fitting.adversarial,
    "centred": Fitting.centred,
    "untrained": lambda f: f.contrastive("untrained"),
    "shuffled": lambda f: f.contrastive("debias_clr", shuffled=True),
    "dropped": lambda f: f.with_selection(lambda chosen: partial(Dropped().fit, chosen.support_)),
    "pca": lambda f: f.bottleneck(principal=True),
    "random_projection": lambda f: f.bottleneck(principal=False),
}
SELECTING = {"debias_clr", "debias_clr_r", "untrained", "shuffled", "dropped"}


def fit_each(run: Run, fits: Mapping[Any, tuple[str, Dataset, Setup]]) -> dict:
    """For each key, the method fitted on that setup of those data, or why it could not be."""
    calls = {
        key: METHODS[method](Fitting(run, data, setup))
        for key, (method, data, setup) in fits.items()
    }
    return run.store.results("Fitting debiasers", calls)


def fitted(run: Run, data: Dataset, attribute: str, splits_of: Mapping[Any, Iterable[int]]) -> dict:
    """By method and split."""
    setups = {
        (method, split): Setup("held_out", split, attribute, run.study.leakage.training_share)
        for method, splits in splits_of.items()
        for split in splits
    }
    select(run, data, {setup for (method, _), setup in setups.items() if method in SELECTING})
    return fit_each(run, {key: (key[0], data, setup) for key, setup in setups.items()})


def embeddings(
    run: Run, data: Dataset, attribute: str, splits_of: Mapping[Any, Iterable[int]]
) -> dict[str, dict[int, np.ndarray | Later | TooFewError]]:
    """Raw and by method: for each split, all stays' embeddings under that split's fit.

    A method's embedding is made when it is used, so that they are never all in memory.
    """
    made: dict = {"raw": dict.fromkeys(run.study.leakage.splits, data.X)}
    made |= {method: {} for method in splits_of}
    for (method, split), model in fitted(run, data, attribute, splits_of).items():
        made[method][split] = attempt(embedding_of, model, data.X)
    return made
