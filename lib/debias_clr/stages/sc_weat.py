"""Table II: SC-WEAT before and after debiasing, by the share of patients trained on."""

from functools import partial

import numpy as np
import pandas as pd

from debias_clr.errors import TooFewError
from debias_clr.evaluation.algorithm2_sc_weat import effect_sizes
from debias_clr.stages.dataset import KINDS, Dataset, each_fraction
from debias_clr.stages.rows import basis, estimate
from debias_clr.stages.run import Run
from debias_clr.stages.store import unless_absent
from debias_clr.stages.training import train


def table(run: Run, data: Dataset) -> pd.DataFrame:
    """`effect_size`; `size_change`, its absolute value minus raw's; and the encoder's `steps`.

    The paper scores the stays that it trained on, so those rows are labelled `as_published`.
    """
    study = run.study
    models = train(run, data, each_fraction(study), study.methods)
    rows = []
    for setup in each_fraction(study):
        fitted = {method: models[setup, method] for method in study.methods}
        versions = {"raw": data.X} | {
            method: unless_absent(model, lambda model: model.transform(data.X))
            for method, model in fitted.items()
        }
        groups = data.groups(setup.attribute)
        fitted_on = {"patients": data.fitted_patients(setup)}
        for protocol, stays, scored in (
            ("held_out", "held_out", ~data.training(setup.split, study.training_share)),
            ("as_published", "training", data.training(setup.split, setup.fraction)),
        ):
            weights = run.bootstrap(data.patients[scored])[: None if stays == "held_out" else 1]
            weights, scored = weights[:, groups[scored] >= 0], scored & (groups >= 0)
            patients = data.patients[scored]
            where = {"protocol": protocol, "stays": stays, "fraction": setup.fraction}
            for kind in KINDS:
                keys = setup.keys() | where | {"phenotypes": kind}
                counts = basis(patients, 1 - groups[scored])
                score = partial(_score, data.topics(kind), groups, scored, weights)
                effects = {name: unless_absent(Z, score) for name, Z in versions.items()}
                for name, effect in effects.items():
                    rows.append(estimate("effect_size", effect, **keys, embedding=name, **counts))
                for name, model in fitted.items():
                    change = unless_absent(effects[name], partial(_size_change, effects["raw"]))
                    steps = unless_absent(model, lambda model: model.n_steps_)
                    rows.append(estimate("size_change", change, **keys, embedding=name, **counts))
                    rows.append(estimate("steps", steps, **keys, embedding=name) | fitted_on)
    return pd.DataFrame(rows)


def _score(
    topics: np.ndarray, groups: np.ndarray, scored: np.ndarray, weights: np.ndarray, Z: np.ndarray
) -> np.ndarray | TooFewError:
    if not (topics >= 0).any():
        return TooFewError("no stay has a phenotype of this kind")
    if not (topics[scored] >= 0).any():
        return TooFewError("too few stays have a phenotype")
    return effect_sizes(Z[scored], topics[scored], groups[scored], weights)


def _size_change(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    return np.abs(after) - np.abs(before)
