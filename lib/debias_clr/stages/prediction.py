"""Comparing several versions of the features by how well the five classifiers predict a label."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from debias_clr.errors import TooFewError
from debias_clr.evaluation import protocols
from debias_clr.evaluation.cells import fewest_patients
from debias_clr.evaluation.classifiers import MODELS
from debias_clr.evaluation.metrics import METRICS, classification_metrics
from debias_clr.rounding import MIN_PATIENTS
from debias_clr.stages.dataset import Dataset, Setup
from debias_clr.stages.rows import at_most, basis, estimate
from debias_clr.stages.run import Run
from debias_clr.stages.store import unless_absent


@dataclass(frozen=True)
class Task:
    """`y` is 0, 1, or -1 for a stay to leave out. The first version is the reference."""

    y: np.ndarray
    versions: dict[str, np.ndarray | TooFewError]


def predictions(run: Run, data: Dataset, tasks: dict[Setup, Task]) -> dict:
    """By setup and version, what its protocol returns."""
    calls = {
        (setup, name): unless_absent(X, partial(_call, run, data, setup, task.y))
        for setup, task in tasks.items()
        for name, X in task.versions.items()
    }
    return run.store.results("Fitting classifiers", calls)


def compare(run: Run, data: Dataset, tasks: dict[Setup, Task], column: str) -> pd.DataFrame:
    """Each metric of each classifier, and their `mean`, with the version's name in `column`.

    A metric that ends in `_change` is the paired difference from the reference.
    """
    outcomes, rows = predictions(run, data, tasks), []
    for setup, task in tasks.items():
        reference: dict = {}
        first_cells: dict = {}
        for name in task.versions:
            scores, counts, cells = _scores(run, data, setup, task.y, outcomes[setup, name])
            changes: dict = {}
            if reference:
                changes = {
                    (model, f"{metric}_change"): _minus(values, reference[model, metric])
                    for (model, metric), values in scores.items()
                }
            reference, first_cells = reference or scores, first_cells if reference else cells
            for (model, metric), values in (scores | changes).items():
                row = estimate(
                    metric, values, **setup.keys(), **{column: name}, model=model, **counts
                )
                row["from_rounded"] = not metric.startswith("auc")
                if cells and row["from_rounded"]:
                    row = at_most(row, cells[model])
                    row = at_most(row, first_cells.get(model, 0) * metric.endswith("_change"))
                rows.append(row)
    return pd.DataFrame(rows)


def _call(run: Run, data: Dataset, setup: Setup, y: np.ndarray, X: np.ndarray) -> partial:
    settings, known = run.study.classifiers.model_dump(), y >= 0
    if setup.protocol == "as_published":
        share = run.study.training_share
        return partial(protocols.as_published, X[known], y[known], share, setup.split, settings)
    train = data.training(setup.split, setup.fraction)
    return partial(protocols.held_out, X[train & known], y[train & known], X[~train], settings)


def _scores(
    run: Run, data: Dataset, setup: Setup, y: np.ndarray, outcome: dict | tuple | TooFewError
) -> tuple[dict, dict, dict]:
    """Last, by model, the fewest patients in a cell of the confusion table that its scores give."""
    cells: dict[str, int] = {}
    if isinstance(outcome, TooFewError):
        return (
            {(model, name): outcome for model in (*MODELS, "mean") for name in METRICS},
            {},
            cells,
        )
    if isinstance(outcome, tuple):
        # Synthetic rows are not independent, so there is no interval.
        fewest = basis(data.patients[y >= 0], y[y >= 0])["patients"]
        y, predictions = outcome
        weights, counts = np.ones((1, len(y))), {"n": len(y), "events": y.sum(), "patients": fewest}
    else:
        test = ~data.training(setup.split, setup.fraction)
        known = y[test] >= 0
        y, patients = y[test][known], data.patients[test][known]
        predictions = {model: np.array(pair)[:, known] for model, pair in outcome.items()}
        weights, counts = run.bootstrap(data.patients[test])[:, known], basis(patients, y)
        cells = {
            model: fewest_patients(patients, y, pair[0]) for model, pair in predictions.items()
        }
        # The mean, less the others, would give away one hidden model but not two.
        small = [size for size in cells.values() if size < MIN_PATIENTS]
        cells["mean"] = small[0] if len(small) == 1 else 0
    scores = {
        (model, metric): values
        for model, (labels, score) in predictions.items()
        for metric, values in classification_metrics(
            y, labels.astype(int), score, weights, round_counts=not run.study.public_data
        ).items()
    }
    for metric in METRICS:
        scores["mean", metric] = np.mean([scores[model, metric] for model in MODELS], axis=0)
    return scores, counts, cells


def _minus(
    values: np.ndarray | TooFewError, reference: np.ndarray | TooFewError
) -> np.ndarray | TooFewError:
    if isinstance(values, TooFewError):
        return values
    return reference if isinstance(reference, TooFewError) else values - reference
