"""How often an audit flags changed and unchanged stays, with 400 of the demo's on each side."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from debias_clr.evaluation.dataset import Dataset, Split
from debias_clr.fairness.risk_model import RiskModel
from debias_clr.pipeline import comparisons, inputs, monitor
from debias_clr.pipeline.drift import flagged
from debias_clr.pipeline.slices import COLUMNS, slices_of
from debias_clr.project import DEFAULT_STUDY
from debias_clr.rounding import MIN_PATIENTS
from debias_clr.workflow.run import open_run

STAYS = 400
REPEATS = 100
DRAWS = 100  # Only their spread is used.
# Each change to the stays' levels, and the measure that should show it.
CHANGES: dict[str, tuple[Callable[[pd.DataFrame], pd.DataFrame], str]] = {
    "Pulse +20": (lambda s: s.assign(pulse_level=s["pulse_level"] + 20), "pulse_level"),
    "No pulse": (lambda s: s.assign(pulse_level=np.nan), "pulse_present"),
    "Black patients' SpO2 −5": (
        lambda s: s.assign(spo2_level=s["spo2_level"] - 5 * (s["race"] == "black")),
        "spo2_level",
    ),
}


def halves(data: Dataset, seed: int) -> tuple[Dataset, Dataset]:
    """Two random sets of about `STAYS` stays, with no patient in both."""
    share = STAYS / len(data.stays)
    first, both = data.training(seed, share), data.training(seed, 2 * share)
    return data.subset(first), data.subset(both & ~first)


def table() -> pd.DataFrame:
    """Whole audits, of patients whom the first leakage split holds out of Debias-CLR's fit.

    A change is made to the inputs' levels only, and counts only if its own measure is flagged.
    """
    run = open_run(DEFAULT_STUDY)
    study, cohort = run.study, run.load("01_data_prep", "cohort")
    data = inputs.with_levels(run.load("02_embedding", "data"), cohort)
    seed, share = study.leakage.splits[0], study.leakage.training_share
    unseen, models = data.subset(~data.training(seed, share)), run.load("13_fairness", "models")
    debiased = {}
    for attribute in study.attribute_names:
        fitted = models[Split("held_out", seed, attribute, share), "debias_clr"]
        debiased[attribute] = replace(unseen, X=fitted.embed(unseen.X)), fitted.model
    once = delayed(partial(_flags, unseen, debiased, study.audit.level))
    flags = pd.DataFrame(Parallel(-1)(once(seed) for seed in range(REPEATS)))
    counts = flags.sum().rename_axis("Stays").reset_index(name="Flagged")
    return counts.assign(Audits=REPEATS, Level=study.audit.level)


def _flags(
    data: Dataset, debiased: dict[str, tuple[Dataset, RiskModel]], level: float, seed: int
) -> dict[str, bool]:
    of_embeddings = []
    for attribute, (embedded, model) in debiased.items():
        old, new = halves(embedded, seed)
        measure = partial(monitor.measure, attribute=attribute, model=model, draws=DRAWS, seed=0)
        reference = measure(old)
        measure = partial(measure, probe_rows=monitor.probe_rows_of(reference))
        parts = slices_of(new, COLUMNS, MIN_PATIENTS)
        of_embeddings += comparisons.of_embedding(
            new, reference, measure, parts, attribute=attribute
        )
    old, new = halves(data, seed)
    past = comparisons.input_reference(old)

    def drifted(stays: pd.DataFrame) -> set[str]:
        of_inputs = comparisons.of_inputs(replace(new, stays=stays), past, debiased, COLUMNS)
        return set(flagged(of_inputs + of_embeddings, level).query("drift == 'yes'")["metric"])

    found = {
        name: metric in drifted(change(new.stays)) for name, (change, metric) in CHANGES.items()
    }
    return found | {"Unchanged stays": bool(drifted(new.stays))}
