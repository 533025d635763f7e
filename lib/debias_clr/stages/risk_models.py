"""The long-stay model on raw and on debiased embeddings, over the splits of the leakage study."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from debias_clr.absence import attempt
from debias_clr.errors import TooFewError
from debias_clr.fairness.risk_model import RiskModel
from debias_clr.later import embedding_of
from debias_clr.stages.dataset import Dataset, Setup
from debias_clr.stages.methods import fitted
from debias_clr.stages.run import Run


@dataclass(frozen=True)
class Chain:
    """From raw features to a prediction. With no `debiaser`, the model sees them as they are."""

    debiaser: Any
    model: RiskModel

    def embed(self, X: np.ndarray) -> np.ndarray:
        return X if self.debiaser is None else self.debiaser.transform(X)

    def risks(self, X: np.ndarray) -> np.ndarray:
        return self.model.risks(self.embed(X))

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.model.predict(self.embed(X))


def setup_of(run: Run, attribute: str, split: int) -> Setup:
    return Setup("held_out", split, attribute, run.study.leakage.training_share)


def held_out(data: Dataset, setup: Setup) -> np.ndarray:
    """The places of the held-out stays that are in one of the two groups."""
    return np.flatnonzero(
        ~data.training(setup.split, setup.fraction) & (data.groups(setup.attribute) >= 0)
    )


def long_stay(data: Dataset) -> np.ndarray:
    return data.stays["long_stay"].to_numpy(int)


def chains_on(run: Run, fits: dict[Any, tuple[Any, Dataset, Setup]]) -> dict:
    """For each debiaser, a model fitted on the same stays as it was."""

    def call(debiaser: Any, data: Dataset, setup: Setup) -> partial:
        model = RiskModel(run.study.fairness.components, run.study.fairness.c)
        Z: Any = data.X if debiaser is None else embedding_of(debiaser, data.X)
        return partial(model.fit, Z, long_stay(data), data.fitting_rows(setup))

    calls = {key: attempt(call, *fit) for key, fit in fits.items()}
    models = run.store.results("Fitting long-stay models", calls)
    return {key: attempt(Chain, fits[key][0], model) for key, model in models.items()}


def chains(
    run: Run, data: Dataset, attribute: str, splits: tuple[int, ...]
) -> dict[tuple[str, int], Chain | TooFewError]:
    """By embedding and split."""
    debiasers = {("raw", split): None for split in splits}
    debiasers |= fitted(run, data, attribute, dict.fromkeys(run.study.leakage.methods, splits))
    fits = {key: (each, data, setup_of(run, attribute, key[1])) for key, each in debiasers.items()}
    return chains_on(run, fits)
