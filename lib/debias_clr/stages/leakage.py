"""How much of an attribute each method leaves, and how much use it keeps."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from debias_clr.errors import TooFewError
from debias_clr.evaluation.bootstrap import summarise
from debias_clr.evaluation.permutation import permuted_groups
from debias_clr.evaluation.probes import PROBES
from debias_clr.stages.dataset import Dataset
from debias_clr.stages.methods import embeddings
from debias_clr.stages.probing import WAYS, Answer, Question, ask
from debias_clr.stages.rows import estimate
from debias_clr.stages.run import Run
from debias_clr.stages.use import outcomes, use_question

NOTHING = "nothing to measure: the raw AUC's interval includes chance"
# The probes of which the strongest is taken, by the name of that choice.
TRAINED = {"either": slice(None), "fresh": slice(0, 1)}


def table(run: Run, data: Dataset) -> pd.DataFrame:
    columns = [attribute.column for attribute in run.study.attributes]
    return pd.concat(
        [compare(run, data, column, splits_of(run)) for column in columns], ignore_index=True
    )


def splits_of(run: Run) -> dict[str, tuple[int, ...]]:
    """The main methods run on every split, and the others on the first few."""
    settings = run.study.leakage
    return {
        method: settings.splits[: None if method in settings.methods else settings.other_splits]
        for method in (*settings.methods, *settings.others)
    }


def with_shuffles(
    run: Run, data: Dataset, attribute: str, strata: np.ndarray | None = None
) -> np.ndarray:
    """1 for the attribute's first group, and then columns of the same, shuffled by patient."""
    y, settings = data.in_first_group(attribute), run.study.leakage
    return np.c_[y, permuted_groups(y, data.patients, settings.permutations, settings.seed, strata)]


def compare(
    run: Run, data: Dataset, attribute: str, methods: Mapping[Any, Iterable[int]]
) -> pd.DataFrame:
    """Each method beside the raw embedding on the same splits and the same bootstrap draws."""
    versions = embeddings(run, data, attribute, methods)
    Y, targets = with_shuffles(run, data, attribute), outcomes(data)
    questions = {}
    for name, Z in versions.items():
        questions[name, "attribute"] = Question(Z, Y if name == "raw" else Y[:, :1])
        questions |= {(name, target): use_question(Z, y) for target, y in targets.items()}
    answers, weights = ask(run, data, questions), run.bootstrap(data.patients)

    rows, raw = [], {}
    for (name, target), answer in answers.items():
        splits = tuple(versions[name])
        keys: dict = {"protocol": "held_out", "attribute": attribute, "embedding": name}
        keys |= {"target": target, "splits": len(splits)}
        if (target, splits) not in raw:
            raw[target, splits] = _reference(answers["raw", target], splits, weights)
        before, chance = raw[target, splits]
        if isinstance(answer, TooFewError) or isinstance(before, TooFewError):
            rows += _absent(
                answer if isinstance(answer, TooFewError) else before, name, target, keys
            )
            continue
        keys |= answer.basis(data.patients)
        aucs = before if name == "raw" else answer.aucs(weights)
        if target == "attribute":
            rows += _leakage_rows(name, aucs, before, chance, keys)
        else:
            keys |= {"model": "linear", "trained": "fitting"}
            rows.append(estimate("auc", aucs[0, 0], **keys))
            rows += [estimate("auc_change", aucs[0, 0] - before[0, 0], **keys)] * (name != "raw")
    return pd.DataFrame(rows)


def removed(before: np.ndarray, after: np.ndarray, chance: float) -> np.ndarray | TooFewError:
    """1 − (after − chance) / (before − chance), and at most 1."""
    if not summarise(before)["low"] > chance:
        return TooFewError(NOTHING)
    return np.minimum(1, 1 - (after - chance) / np.where(before > chance, before - chance, np.nan))


def _reference(answer: Answer | TooFewError, splits: tuple, weights: np.ndarray) -> tuple:
    if isinstance(answer, TooFewError):
        return answer, {}
    answer = answer.within(splits)
    shuffled = TRAINED if answer.Y.shape[1] > 1 else {}
    return answer.aucs(weights), {name: answer.chance(ways) for name, ways in shuffled.items()}


def _leakage_rows(name: str, aucs: np.ndarray, raw: np.ndarray, chance: dict, keys: dict) -> list:
    rows = [
        estimate("auc", values, **keys, model=probe, trained=way)
        for way, by_probe in zip(WAYS, aucs, strict=True)
        for probe, values in zip(PROBES, by_probe, strict=True)
    ]
    for trained, ways in TRAINED.items():
        after, before = aucs[ways].max(axis=(0, 1)), raw[ways].max(axis=(0, 1))
        values: dict = {"auc": after, "chance": chance[trained]}
        if name != "raw":
            values["auc_change"] = after - before
            values["leakage_removed"] = removed(before, after, chance[trained])
        rows += [
            estimate(*pair, **keys, model="strongest", trained=trained) for pair in values.items()
        ]
    return rows


def _absent(reason: TooFewError, name: str, target: str, keys: dict) -> list[dict]:
    leak = target == "attribute"
    metrics = ["auc", "auc_change", "leakage_removed"][: 1 if name == "raw" else 3 if leak else 2]
    cells = [("strongest", trained) for trained in TRAINED] if leak else [("linear", "fitting")]
    return [
        estimate(metric, reason, **keys, model=model, trained=trained)
        for model, trained in cells
        for metric in metrics
    ]
