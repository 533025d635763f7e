"""`fairness.csv`: the gaps of the long-stay models, under every mitigation and debiaser."""

from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from debias_clr.absence import attempt
from debias_clr.evaluation.classifiers import MODELS
from debias_clr.fairness.comparison import flags_of_each
from debias_clr.features.summaries import vital_summaries
from debias_clr.stages import cohort as cohort_stage
from debias_clr.stages import length_of_stay
from debias_clr.stages.dataset import Dataset
from debias_clr.stages.gap_rows import MODEL, groups_of, prediction_rows
from debias_clr.stages.mitigated import by_mitigation, stacked, with_needs
from debias_clr.stages.prediction import predictions
from debias_clr.stages.risk_models import Chain, chains, held_out, long_stay, setup_of
from debias_clr.stages.run import Run

KEYS = ("embedding", "mitigation")


def table(run: Run, data: Dataset) -> pd.DataFrame:
    """The predictions of all splits are pooled, and one bootstrap over patients serves them all."""
    columns, y, parts = [each.column for each in run.study.attributes], long_stay(data), []
    named = named_features(run, data).to_numpy()
    for column in columns:
        scored, flags = _flags(run, data, column, named)
        found = prediction_rows(run, data.patients, y, groups_of(data, column), scored, flags, KEYS)
        parts.append(found.assign(attribute=column))
        for pair in combinations(columns, 2):
            if pair[0] == column:
                plain = {key: own for key, own in flags.items() if key[1] == "none"}
                found = prediction_rows(
                    run, data.patients, y, groups_of(data, *pair), scored, plain, KEYS
                )
                parts.append(found.assign(attribute=" × ".join(pair)))
    ours = pd.concat(parts).assign(model=MODEL, splits=len(run.study.leakage.splits))
    return with_needs(pd.concat([ours, _classifiers(run, data)], ignore_index=True))


def named_features(run: Run, data: Dataset) -> pd.DataFrame:
    return vital_summaries(cohort_stage.load(run).vitals, data.stays["stay_id"])


def _flags(run: Run, data: Dataset, column: str, named: np.ndarray) -> tuple[np.ndarray, dict]:
    splits, places = run.study.leakage.splits, np.arange(len(data.X))
    setups = {split: setup_of(run, column, split) for split in splits}
    tests = {split: held_out(data, setup) for split, setup in setups.items()}
    made = chains(run, data, column, splits)

    def call(raw: Chain, split: int) -> partial:
        given = raw.model.transform(data.X), named, long_stay(data), data.groups(column)
        masks = data.fitting_rows(setups[split]), np.isin(places, tests[split])
        return partial(
            flags_of_each, *given, data.patients, *masks, run.study.fairness.model_dump()
        )

    calls = {split: attempt(call, made["raw", split], split) for split in splits}
    results = run.store.results("Fitting mitigations", calls)
    flags = {("raw", name): own for name, own in by_mitigation(list(results.values())).items()}
    for method in run.study.leakage.methods:
        each = [
            attempt(Chain.predict, made[method, split], data.X[tests[split]]) for split in splits
        ]
        flags[method, "none"] = stacked(each)
    return np.concatenate(list(tests.values())), flags


def _classifiers(run: Run, data: Dataset) -> pd.DataFrame:
    """The five classifiers of Tables III and IV, on the paper's first split."""
    run = run.changed({"splits": run.study.splits[:1]})
    tasks, parts = length_of_stay.tasks_of(run, data, ("held_out",)), []
    outcomes = predictions(run, data, tasks)
    for setup, task in tasks.items():
        scored = np.flatnonzero(~data.training(setup.split, setup.fraction))
        for model in MODELS:
            flags = {
                (name, "none"): attempt(
                    lambda found, key: found[key][0], outcomes[setup, name], model
                )
                for name in task.versions
            }
            groups = groups_of(data, setup.attribute)
            found = prediction_rows(run, data.patients, task.y, groups, scored, flags, KEYS)
            parts.append(found.assign(attribute=setup.attribute, model=model, splits=1))
    return pd.concat(parts)
