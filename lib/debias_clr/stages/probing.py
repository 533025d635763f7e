"""Running probes over several patient splits, with one bootstrap across them."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np

from debias_clr.errors import TooFewError
from debias_clr.evaluation.metrics import auc
from debias_clr.evaluation.permutation import fold_numbers
from debias_clr.evaluation.probes import PROBES, probe_scores
from debias_clr.later import Later
from debias_clr.stages.dataset import MIN_HELD_OUT, Dataset
from debias_clr.stages.rows import basis, estimate
from debias_clr.stages.run import Run

Key = TypeVar("Key", bound=Hashable)
WAYS = ("fresh", "fitting")


@dataclass(frozen=True)
class Question:
    """Can the columns of `Y` be predicted from each split's embedding? -1 leaves a stay out.

    A `fresh` probe is cross-validated on the held-out stays, by `clusters` or else by patient. A
    `fitting` probe is trained on the stays that the debiaser was fitted on.
    """

    embeddings: Mapping[int, np.ndarray | Later | TooFewError]
    Y: np.ndarray
    probes: tuple[str, ...] = PROBES
    ways: tuple[str, ...] = WAYS
    clusters: np.ndarray | None = None


@dataclass(frozen=True)
class Answer:
    """By split: a mask of the scored stays, and their scores by way, probe and column of `Y`."""

    Y: np.ndarray
    scored: dict[int, np.ndarray]
    scores: dict[int, np.ndarray]

    def aucs(self, weights: np.ndarray, column: int = 0) -> np.ndarray:
        """By way, probe and line of `weights`: the AUC, averaged over the splits."""
        each = []
        for split, rows in self.scored.items():
            y, own = self.Y[rows, column], weights[:, rows]
            each.append(
                [[auc(y, probe[column], own) for probe in way] for way in self.scores[split]]
            )
        return np.mean(each, axis=0)

    def strongest(self, weights: np.ndarray, column: int = 0) -> np.ndarray:
        return self.aucs(weights, column).max(axis=(0, 1))

    def chance(self, ways: slice = slice(None)) -> float:
        """The strongest probe's mean AUC on the shuffles, which are `Y`'s other columns."""
        ones = np.ones((1, len(self.Y)))
        shuffles = [self.aucs(ones, column)[ways].max() for column in range(1, self.Y.shape[1])]
        return float(np.mean(shuffles))

    def within(self, splits: tuple[int, ...]) -> "Answer":
        return Answer(self.Y, {split: self.scored[split] for split in splits}, self.scores)

    def basis(self, patients: np.ndarray, column: int = 0) -> dict:
        """Of the stays that are held out in any split."""
        rows = np.any(list(self.scored.values()), axis=0)
        return basis(patients[rows], self.Y[rows, column])


def auc_rows(
    answer: Answer | TooFewError,
    reference: Answer | TooFewError,
    weights: np.ndarray,
    patients: np.ndarray,
    **keys: object,
) -> list[dict]:
    """The strongest probe's AUC, and its paired change from another answer's."""
    if isinstance(answer, TooFewError):
        return [estimate("auc", answer, **keys)]
    keys |= answer.basis(patients)
    aucs = answer.strongest(weights)
    rows = [estimate("auc", aucs, **keys)]
    if isinstance(reference, Answer) and answer is not reference:
        rows.append(estimate("auc_change", aucs - reference.strongest(weights), **keys))
    return rows


def enough_patients(patients: np.ndarray, y: np.ndarray) -> bool:
    return len(set(y)) == 2 and basis(patients, y)["patients"] >= MIN_HELD_OUT


def ask(
    run: Run, data: Dataset, questions: Mapping[Key, Question]
) -> dict[Key, Answer | TooFewError]:
    settings = run.study.leakage
    calls: dict[tuple, partial | TooFewError] = {}
    scored = {}
    for key, question in questions.items():
        known = (question.Y >= 0).all(axis=1)
        clusters = data.patients if question.clusters is None else question.clusters
        for split, Z in question.embeddings.items():
            fitting = data.training(split, settings.training_share)
            scored[key, split] = test = known & ~fitting
            enough = enough_patients(data.patients[test], question.Y[test, 0])
            folds = fold_numbers(clusters[test], settings.folds, settings.seed)
            layouts = {
                "fresh": (test, [(folds != fold, folds == fold) for fold in range(settings.folds)]),
                "fitting": (known, [(fitting[known], test[known])]),
            }
            for way in question.ways:
                rows, masks = layouts[way]
                if isinstance(Z, TooFewError):
                    calls[key, split, way] = Z
                elif not enough:
                    calls[key, split, way] = TooFewError("too few held-out patients in a class")
                else:
                    embedding: Any = Z
                    arguments = embedding, question.Y[rows], masks, question.probes
                    calls[key, split, way] = partial(
                        probe_scores, *arguments, settings.trees, settings.seed, rows
                    )
    results = run.store.results("Probing", calls)

    def answer(key: Key, question: Question) -> Answer | TooFewError:
        known, scores = (question.Y >= 0).all(axis=1), {}
        for split in question.embeddings:
            parts = []
            for way in question.ways:
                if isinstance(part := results[key, split, way], TooFewError):
                    return part
                parts.append(part if way == "fresh" else part[..., scored[key, split][known]])
            scores[split] = np.array(parts)
        return Answer(question.Y, {split: scored[key, split] for split in scores}, scores)

    return {key: answer(key, question) for key, question in questions.items()}
