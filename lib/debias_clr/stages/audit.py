"""The audit on the study's own stays: fitted on some sites or one period, run on the rest."""

import numpy as np
import pandas as pd

from debias_clr.absence import attempt
from debias_clr.errors import TooFewError
from debias_clr.evaluation.splits import first_patients
from debias_clr.pipeline import monitor
from debias_clr.pipeline.slices import by_slice
from debias_clr.stages.cohort_tables import common
from debias_clr.stages.dataset import Dataset, Setup
from debias_clr.stages.pipeline import fitted_and_judged, measuring
from debias_clr.stages.risk_models import Chain
from debias_clr.stages.run import Run

DESIGNS = {"other_sites": "site", "later_periods": "period"}


def table(run: Run, data: Dataset) -> pd.DataFrame:
    """Of the fitting side, `reference_share` of the patients are held out as the reference."""
    study, method, parts = run.study, run.study.methods[0], []
    sides = {
        design: attempt(divide, data, column, study.audit.seed)
        for design, column in DESIGNS.items()
    }
    share = 1 - study.audit.reference_share
    fits = {
        (design, each.column): (
            method,
            data.subset(own[0]),
            Setup("held_out", study.audit.seed, each.column, share),
        )
        for design, own in sides.items()
        for each in study.attributes
        if not isinstance(own, TooFewError)
    }
    chains, references = fitted_and_judged(run, fits)
    for design, own in sides.items():
        for attribute in (each.column for each in study.attributes):
            chain = chains.get((design, attribute), own)
            if isinstance(chain, TooFewError):
                reference = monitor.absent(chain)
                rows = pd.DataFrame(reference).assign(by="all", slice="all")
            else:
                reference = references[design, attribute]
                rows = _audited(
                    run, chain, data.subset(own[1]), attribute, DESIGNS[design], reference
                )
            found = monitor.flagged(rows, reference, study.audit.level / len(study.attributes))
            parts.append(found.assign(design=design, attribute=attribute))
    return pd.concat(parts, ignore_index=True).assign(protocol="held_out", embedding=method)


def divide(data: Dataset, column: str, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The stays to fit on: half the sites, or the first period. Then those to audit.

    A patient with stays on both sides is not audited.
    """
    if column not in data.stays or data.stays[column].nunique() < 2:
        raise TooFewError(f"the extract has fewer than two {column}s")
    labels = data.stays[column]
    known = labels.notna().to_numpy()
    fitting = known.copy()
    fitting[known] = (
        first_patients(labels[known], 0.5, seed)
        if column == "site"
        else labels[known] == labels.min()
    )
    audited = known & ~pd.Index(data.patients).isin(data.patients[fitting])
    if not audited.any():
        raise TooFewError("too few stays: every patient is on the fitting side")
    return fitting, audited


def _audited(
    run: Run, chain: Chain, data: Dataset, attribute: str, by: str, reference: list
) -> pd.DataFrame:
    def measure(own: Dataset) -> list[dict]:
        return run.store.result(
            "Auditing", measuring(run, chain, own, attribute, monitor.probe_rows_of(reference))
        )

    by = (
        "region" if by == "site" and "region" in data.stays else by
    )  # Each of eICU's hospitals is tiny.
    rows = by_slice(data, [by], run.study.quotable_from, measure)
    labels = common(data.stays[by], data.stays, run.study.quotable_from).unique()
    return rows.assign(slice=labels[0]) if len(labels) == 1 else rows
