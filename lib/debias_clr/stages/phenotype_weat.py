"""SC-WEAT for each phenotype on its own, with a permutation test by patient."""

import numpy as np
import pandas as pd

from debias_clr.errors import TooFewError
from debias_clr.evaluation.algorithm2_sc_weat import centroid_cosines, standardised_gap
from debias_clr.evaluation.permutation import permuted_groups
from debias_clr.later import worked_out
from debias_clr.stages.dataset import KINDS, POOLED, Dataset
from debias_clr.stages.methods import embeddings
from debias_clr.stages.rows import basis, estimate
from debias_clr.stages.run import Run


def table(run: Run, data: Dataset) -> pd.DataFrame:
    """On the held-out half of the first split: raw, only centred, and under the main methods."""
    settings, rows = run.study.leakage, []
    split = settings.splits[0]
    for attribute in (each.column for each in run.study.attributes):
        made = embeddings(
            run, data, attribute, dict.fromkeys(["centred", *settings.methods], (split,))
        )
        scored = ~data.training(split, settings.training_share) & (data.groups(attribute) >= 0)
        groups, patients = data.groups(attribute)[scored], data.patients[scored]
        weights = run.bootstrap(patients)
        shuffles = permuted_groups(groups, patients, run.study.bootstrap.draws, settings.seed).T
        for kind in KINDS:
            members = {
                k: m[scored]
                for k, m in data.phenotypes(kind, run.study.quotable_from).items()
                if m[scored].any()
            }
            topics = np.select(list(members.values()) or [False], range(len(members) or 1), -1)
            for name, by_split in made.items():
                Z = worked_out(by_split[split])
                keys = {
                    "protocol": "held_out",
                    "attribute": attribute,
                    "embedding": name,
                    "phenotypes": kind,
                }
                if isinstance(Z, TooFewError) or not members or len(set(groups)) < 2:
                    reason = (
                        Z if isinstance(Z, TooFewError) else TooFewError("too few held-out stays")
                    )
                    rows.append(estimate("effect_size", reason, **keys, phenotype=POOLED))
                    continue
                cosines = centroid_cosines(Z[scored], topics, weights)
                parts = {POOLED: cosines} | {
                    label: cosines[:, [i]] for i, label in enumerate(members)
                }
                for (phenotype, part), p in zip(
                    parts.items(), _p_values(parts, groups, shuffles), strict=True
                ):
                    own = keys | basis(patients, 1 - groups) | {"phenotype": phenotype}
                    rows.append(
                        estimate("effect_size", standardised_gap(part, groups, weights), **own)
                    )
                    rows.append(estimate("p_value", p, **own))
    return pd.DataFrame(rows)


def _p_values(parts: dict[str, np.ndarray], groups: np.ndarray, shuffles: np.ndarray) -> np.ndarray:
    """Two-sided. A single phenotype is tested against each shuffle's largest effect over them all,
    which allows for their number."""
    labels = np.vstack([groups, shuffles])
    ones = np.ones(labels.shape)
    sizes = np.abs([standardised_gap(part[:1], labels, ones) for part in parts.values()])
    null = np.vstack([sizes[0, 1:], *[np.nan_to_num(sizes[1:, 1:]).max(axis=0)] * (len(parts) - 1)])
    return (1 + (null >= sizes[:, :1] - 1e-12).sum(axis=1)) / len(labels)
