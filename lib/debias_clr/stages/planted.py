"""The positive control: the same probes and methods, on rows with a planted bias."""

import numpy as np
import pandas as pd

from debias_clr.evaluation.metrics import auc
from debias_clr.evaluation.planted import KINDS, plant
from debias_clr.perturbation import perturbed
from debias_clr.stages import leakage
from debias_clr.stages.dataset import Dataset
from debias_clr.stages.methods import fitted
from debias_clr.stages.rows import NO_PATIENTS, estimate
from debias_clr.stages.run import Run
from debias_clr.study import Attribute


def table(run: Run) -> pd.DataFrame:
    """Raw leakage at each size, on one split. The main methods run at the largest size."""
    settings, study = run.study.planted, run.study.leakage
    one_split = {"leakage": {"splits": study.splits[:1], "permutations": settings.permutations}}
    run, parts = run.changed(one_split), []
    for kind in KINDS:
        for size in sorted(settings.rows):
            planted = plant(kind, size, settings.width, settings.seed)
            stays = pd.DataFrame(
                {"long_stay": planted.outcome, kind: np.where(planted.groups, "a", "b")}
            )
            attribute = Attribute(column=kind, groups=("a", "b"))
            data = Dataset(
                stays.assign(patient_id=stays.index),
                perturbed(planted.X),
                np.array([]),
                (attribute,),
            )
            methods = study.methods if size == max(settings.rows) else ()
            for method in methods:  # One fit outlasts the rest, so each gets all the cores in turn.
                fitted(run, data, kind, {method: study.splits[:1]})
            found = leakage.compare(run, data, kind, dict.fromkeys(methods, study.splits[:1]))
            best = auc(planted.groups, planted.best_score, np.ones((1, size)))
            oracle = estimate(
                "best_possible_auc", best, protocol="held_out", attribute=kind, embedding="raw"
            )
            oracle |= {
                "target": "attribute",
                "model": "strongest",
                "trained": "either",
                "splits": 1,
            }
            parts.append(pd.concat([found, pd.DataFrame([oracle])]).assign(rows=size))
    return pd.concat(parts, ignore_index=True).assign(**NO_PATIENTS)
