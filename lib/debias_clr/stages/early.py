"""Length of stay from the first hours in intensive care, among patients still in hospital then."""

import numpy as np
import pandas as pd

from debias_clr.cohort.cohort import Cohort
from debias_clr.stages import cohort as cohort_stage
from debias_clr.stages import features
from debias_clr.stages.cohort_tables import lacking
from debias_clr.stages.probing import ask, auc_rows
from debias_clr.stages.run import Run
from debias_clr.stages.use import outcomes, use_question


def table(run: Run) -> pd.DataFrame:
    """The AUC from each kind of `inputs`, and its paired change from the whole stay's."""
    hours, cohort, data = (
        run.study.leakage.early_hours,
        cohort_stage.load(run),
        features.dataset(run),
    )
    still_there = (cohort.stays["end_hours"] > cohort.start_hours() + hours).to_numpy()
    y = np.where(still_there, outcomes(data)["long_stay"], -1)
    inputs = {
        "whole_stay": data.X,
        "first_hours": features.dataset(run, hours).X,
        "missing_in_whole_stay": _missing(cohort),
        "missing_in_first_hours": _missing(cohort.within(hours)),
    }
    splits = run.study.leakage.splits
    answers = ask(
        run, data, {name: use_question(dict.fromkeys(splits, Z), y) for name, Z in inputs.items()}
    )
    rows, weights, whole = [], run.bootstrap(data.patients), answers["whole_stay"]
    for name, answer in answers.items():
        keys = {"protocol": "held_out", "embedding": "raw", "inputs": name}
        rows += auc_rows(answer, whole, weights, data.patients, **keys)
    return pd.DataFrame(rows)


def _missing(cohort: Cohort) -> np.ndarray:
    return pd.DataFrame(lacking(cohort)).to_numpy(np.float32)
