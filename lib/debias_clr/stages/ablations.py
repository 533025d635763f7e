"""Debias-CLR under other settings, on inner splits of the first split's training patients."""

import numpy as np
import pandas as pd

from debias_clr.absence import attempt
from debias_clr.errors import TooFewError
from debias_clr.evaluation.algorithm2_sc_weat import effect_sizes
from debias_clr.later import embedding_of, worked_out
from debias_clr.lookup import where
from debias_clr.stages.claims import MARGIN
from debias_clr.stages.dataset import KINDS, Dataset, Setup
from debias_clr.stages.probing import Answer, Question, ask
from debias_clr.stages.rows import estimate
from debias_clr.stages.run import Run
from debias_clr.stages.training import calls
from debias_clr.stages.use import outcomes, use_question


def table(run: Run, data: Dataset) -> pd.DataFrame:
    """For each `setting`: the strongest fresh probe, long-stay AUC and SC-WEAT's mean size.

    All are means over the inner splits and the ablated attributes.
    """
    study, extended = run.study, run.study.extended
    data = data.subset(data.training(study.splits[0], study.training_share))
    columns = [each.column for each in study.attributes]
    columns = [column for column in columns if column in extended.attributes] or columns
    share, weights = study.leakage.training_share, run.bootstrap(data.patients)
    setups = [
        Setup("held_out", split, column, share)
        for column in columns
        for split in extended.inner_splits
    ]
    fits: dict = {}
    for name, changes in {"default": {}, **extended.ablations}.items():
        method = "debias_clr_r" if "cutout" in changes.get("training", {}) else "debias_clr"
        made = calls(run.changed(changes), data, setups, [method])
        fits |= {(name, setup): call for (setup, _), call in made.items()}
    models = run.store.results("Training ablations", fits)

    reference: dict = {}
    rows, y = [], outcomes(data)["long_stay"]
    for name in ["raw", "default", *extended.ablations]:
        Z: dict = {column: {} for column in columns}
        for setup in setups:
            Z[setup.attribute][setup.split] = (
                data.X if name == "raw" else attempt(embedding_of, models[name, setup], data.X)
            )
        questions = {}
        for column in columns:
            questions["probe_auc", column] = Question(
                Z[column], data.in_first_group(column)[:, None], ways=("fresh",)
            )
            questions["long_stay_auc", column] = use_question(Z[column], y)
        answers = ask(run, data, questions)
        if reasons := [answer for answer in answers.values() if isinstance(answer, TooFewError)]:
            rows.append(estimate("probe_auc", reasons[0], setting=name))
            continue
        found = {
            metric: np.mean(
                [
                    a.strongest(weights)
                    for (m, _), a in answers.items()
                    if m == metric and isinstance(a, Answer)
                ],
                axis=0,
            )
            for metric in ("probe_auc", "long_stay_auc")
        }
        found["sc_weat_size"] = np.mean(
            [_size(data, s, worked_out(Z[s.attribute][s.split]), weights) for s in setups], axis=0
        )
        reference = reference or found
        for metric, values in found.items():
            rows.append(estimate(metric, values, setting=name))
            rows += [estimate(f"{metric}_change", values - reference[metric], setting=name)] * (
                name != "raw"
            )
    return pd.DataFrame(rows).assign(protocol="held_out", patients=len(set(data.patients)))


def best(ablations: pd.DataFrame) -> str:
    """By the paper's own goals: the least SC-WEAT among the settings that lose no accuracy.

    If every setting loses some, the one that loses least.
    """
    scores = where(ablations, metric=["sc_weat_size", "long_stay_auc_change"])
    if scores.empty or scores["value"].isna().all():
        return "default"
    scores = scores.pivot(index="setting", columns="metric", values="value").dropna()
    harmless = scores[scores["long_stay_auc_change"] > -MARGIN]
    if harmless.empty:
        return "default" if scores.empty else scores["long_stay_auc_change"].idxmax()
    return harmless["sc_weat_size"].idxmin()


def _size(data: Dataset, setup: Setup, Z: np.ndarray, weights: np.ndarray) -> np.ndarray:
    groups = data.groups(setup.attribute)
    rows = ~data.training(setup.split, setup.fraction) & (groups >= 0)
    effects = [
        effect_sizes(Z[rows], data.topics(kind)[rows], groups[rows], weights[:, rows])
        for kind in [kind for kind in KINDS if (data.topics(kind)[rows] >= 0).any()] or KINDS
    ]
    return np.abs(effects).mean(axis=0)
