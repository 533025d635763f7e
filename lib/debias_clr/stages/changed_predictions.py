"""Whose long-stay prediction changes when the embedding is debiased."""

import numpy as np
import pandas as pd

from debias_clr.absence import attempt
from debias_clr.errors import TooFewError
from debias_clr.evaluation.bootstrap import weighted_mean
from debias_clr.evaluation.cells import fewest_patients
from debias_clr.stages.dataset import Dataset
from debias_clr.stages.methods import embeddings
from debias_clr.stages.probing import Answer, ask
from debias_clr.stages.rows import basis, estimate
from debias_clr.stages.run import Run
from debias_clr.stages.use import outcomes, use_question

METRICS = {"changed_share": np.abs, "flagged_share_change": np.positive}


def table(run: Run, data: Dataset) -> pd.DataFrame:
    """By group: the share of held-out stays whose flag changes, and the change in flagged share.

    Each model flags its highest scores, as many as there are long stays among the fitting stays.
    """
    settings, y = run.study.leakage, outcomes(data)["long_stay"]
    rows, weights = [], run.bootstrap(data.patients)
    for attribute in run.study.attributes:
        versions = embeddings(
            run, data, attribute.column, dict.fromkeys(settings.methods, settings.splits)
        )
        answers = ask(run, data, {name: use_question(Z, y) for name, Z in versions.items()})
        raw = answers.pop("raw")
        for name, answer in answers.items():
            moves = attempt(_moves, answer, raw)
            for code, group in enumerate(attribute.groups):
                members = data.groups(attribute.column) == code
                keys: dict = {"attribute": attribute.column, "embedding": name, "group": group}
                keys |= basis(data.patients[members]) | {"protocol": "held_out"}
                if isinstance(moves, TooFewError):
                    rows += [estimate(metric, moves, **keys) for metric in METRICS]
                    continue
                scored, counted = ~np.isnan(moves), weights * members
                stay = np.nonzero(members & scored)
                keys["patients"] = fewest_patients(data.patients[stay[1]], moves[stay])
                keys["denominator"] = (members & scored).sum(axis=1).min()
                for metric, of in METRICS.items():
                    each = [
                        weighted_mean(of(own[held]), counted[:, held])
                        for own, held in zip(moves, scored, strict=True)
                    ]
                    rows.append(estimate(metric, np.mean(each, axis=0), **keys))
    return pd.DataFrame(rows)


def _moves(after: Answer, before: Answer) -> np.ndarray:
    """By split and stay: 1 for a new flag, -1 for a lost one, and NaN if it was not held out."""
    moves = np.full((len(after.scored), len(after.Y)), np.nan)
    for own, (split, scored) in zip(moves, after.scored.items(), strict=True):
        cut = 1 - after.Y[~scored].mean()  # Scores are ranks between 0 and 1.
        new, old = ((answer.scores[split].ravel() > cut).astype(int) for answer in (after, before))
        own[scored] = new - old
    return moves
