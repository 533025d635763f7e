"""The audit on the study's own stays: fitted on some sites or periods, run on the rest."""

import numpy as np
import pandas as pd

from debias_clr.absence import attempt
from debias_clr.errors import TooFewError
from debias_clr.pipeline import comparisons, drift, monitor
from debias_clr.pipeline.inputs import with_levels
from debias_clr.pipeline.slices import slices_of
from debias_clr.stages import cohort as cohort_stage
from debias_clr.stages.dataset import Dataset, Setup
from debias_clr.stages.pipeline import fitted_and_judged, measuring
from debias_clr.stages.risk_models import Chain
from debias_clr.stages.run import Run

DESIGNS = {"other_sites": "site", "later_periods": "period"}


def table(run: Run, data: Dataset) -> pd.DataFrame:
    """Of the fitting side, `reference_share` of the patients are held out as the reference."""
    study, method, parts = run.study, run.study.methods[0], []
    levels = with_levels(data, cohort_stage.load(run))
    attributes = [each.column for each in study.attributes]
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
        by = DESIGNS[design]
        if by == "site" and "region" in data.stays:  # Each of eICU's hospitals is tiny.
            by = "region"
        compared = []
        for attribute in attributes:
            keys, chain = (
                {"attribute": attribute, "embedding": method},
                chains.get((design, attribute), own),
            )
            if isinstance(chain, TooFewError):
                compared += comparisons.untested(chain, **keys)
            else:
                reference = references[design, attribute]
                compared += _compared(run, chain, data.subset(own[1]), by, reference, keys)
        if not isinstance(own, TooFewError):
            past = comparisons.input_reference(levels.subset(own[0]))
            compared += comparisons.of_inputs(levels.subset(own[1]), past, attributes, [by])
        parts.append(drift.flagged(compared, study.audit.level).assign(design=design))
    return pd.concat(parts, ignore_index=True).assign(protocol="held_out")


def divide(data: Dataset, column: str, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The stays to fit on, and those to audit. A patient with stays on both sides is not audited.

    Periods are taken in order and sites at random, up to where the two sides are most nearly
    equal. So a few stray stays never make a side of their own while there is another choice.
    """
    if column not in data.stays or data.stays[column].nunique() < 2:
        raise TooFewError(f"the extract has fewer than two {column}s")
    labels = data.stays[column]
    sizes = labels.value_counts().sort_index()
    if column == "site":
        sizes = sizes.iloc[np.random.default_rng(seed).permutation(len(sizes))]
    last = np.argmin(np.abs(sizes.cumsum().to_numpy()[:-1] - sizes.sum() / 2))
    fitting = labels.isin(sizes.index[: last + 1]).to_numpy()
    audited = labels.notna().to_numpy() & ~pd.Index(data.patients).isin(data.patients[fitting])
    if not audited.any():
        raise TooFewError("too few stays: every patient is on the fitting side")
    return fitting, audited


def _compared(
    run: Run, chain: Chain, data: Dataset, by: str, reference: list[dict], keys: dict
) -> list[drift.Comparison]:
    def measure(own: Dataset) -> list[dict]:
        call = measuring(run, chain, own, keys["attribute"], monitor.probe_rows_of(reference))
        return run.store.result("Auditing", call)

    parts = slices_of(data, [by], run.study.quotable_from)
    return comparisons.of_embedding(data, reference, measure, parts, **keys)
