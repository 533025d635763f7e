"""The pipeline that a run saves: fitted on the paper's training patients, judged on the others."""

from dataclasses import replace
from functools import partial

import pandas as pd

from debias_clr.absence import attempt
from debias_clr.errors import TooFewError
from debias_clr.features.layout import as_frame
from debias_clr.pipeline import monitor, stored
from debias_clr.pipeline.comparisons import input_reference
from debias_clr.pipeline.inputs import with_levels
from debias_clr.saving import Saveable
from debias_clr.stages import cohort as cohort_stage
from debias_clr.stages import features
from debias_clr.stages.dataset import Dataset, Setup
from debias_clr.stages.methods import fit_each
from debias_clr.stages.risk_models import Chain, chains_on
from debias_clr.stages.run import Run

ERASERS = ("debias_clr_plus", "leace")


def fitted_and_judged(run: Run, fits: dict) -> tuple[dict, dict]:
    """For each method, data and setup: its chain, and its measures on the held-out stays."""
    if run.study.training.variant == "masked":  # Its output depends on a row's place.
        run = run.changed({"training": {"variant": "plain"}})
    debiasers = fit_each(run, fits)
    chains = chains_on(run, {key: (debiasers[key], *fit[1:]) for key, fit in fits.items()})

    def call(chain: Chain, data: Dataset, setup: Setup) -> partial:
        return measuring(
            run, chain, data.subset(~data.training(setup.split, setup.fraction)), setup.attribute
        )

    calls = {key: attempt(call, chains[key], *fit[1:]) for key, fit in fits.items()}
    measured = run.store.results("Measuring references", calls)
    return chains, {
        key: monitor.absent(m) if isinstance(m, TooFewError) else m for key, m in measured.items()
    }


def measuring(
    run: Run, chain: Chain, data: Dataset, attribute: str, probe_rows: int | None = None
) -> partial:
    if data.stays.empty:
        raise TooFewError("too few stays: none is held out")
    settings = run.study.bootstrap.draws, run.study.audit.seed, probe_rows
    return partial(
        monitor.measure, replace(data, X=chain.embed(data.X)), attribute, chain.model, *settings
    )


def save(run: Run, data: Dataset) -> pd.DataFrame:
    """Write `private/pipeline/`, and `private/debiased.parquet` from its first debiaser.

    Returns the references that audits will be compared with.
    """
    study, cohort = run.study, cohort_stage.load(run)
    methods = [*study.methods, *(each for each in ERASERS if each in study.leakage.methods)]
    fits = {
        (each.column, method): (
            method,
            data,
            Setup("held_out", study.splits[0], each.column, study.training_share),
        )
        for each in study.attributes
        for method in methods
    }
    chains, references = fitted_and_judged(run, fits)
    encoders = features.autoencoders(run, cohort)
    parts = {f"autoencoders/{vital}": model for vital, model in encoders.items()}
    parts |= {
        f"phenotypes/{kind}": model
        for kind, model in cohort_stage.topic_models(run, cohort).items()
    }
    entries, rows = [], []
    for (attribute, method), chain in chains.items():
        entry, reference = {"attribute": attribute, "method": method}, references[attribute, method]
        rows += [line | {"attribute": attribute, "embedding": method} for line in reference]
        if isinstance(chain, TooFewError):
            entries.append(entry | {"status": str(chain)})
            continue
        folders = {part: f"{part}s/{attribute}-{method}" for part in ("debiaser", "model")}
        parts |= {folder: getattr(chain, part) for part, folder in folders.items()}
        entries.append(entry | folders | {"reference": reference})
    seen = data.patients[data.training(study.splits[0], study.training_share)]
    contents = {
        "vitals": list(encoders),
        "debiasers": entries,
        "inputs": input_reference(with_levels(data, cohort)),
        "fitted_on": sorted(set(stored.pseudonyms(seen))),
    }
    stored.write(
        run.folders.pipeline,
        study,
        {k: v for k, v in parts.items() if isinstance(v, Saveable)},
        contents,
    )

    first, own = next(iter(chains.values())), run.folders.private / "debiased.parquet"
    own.unlink(missing_ok=True)
    if isinstance(first, Chain):
        as_frame(first.embed(data.X), data.stays, data.blocks).to_parquet(own)
    return pd.DataFrame(rows).drop(columns="error", errors="ignore").assign(protocol="held_out")
