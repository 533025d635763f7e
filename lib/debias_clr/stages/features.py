"""A run's features: two text embeddings and one embedding per vital sign, side by side."""

from functools import partial

import numpy as np
import pandas as pd

from debias_clr.cohort.cohort import Cohort
from debias_clr.errors import TooFewError
from debias_clr.evaluation.bootstrap import weighted_mean
from debias_clr.evaluation.splits import first_patients
from debias_clr.features.autoencoder import VitalAutoencoder
from debias_clr.features.layout import as_frame, side_by_side, texts_of
from debias_clr.features.series import resample
from debias_clr.features.text import Shards
from debias_clr.fingerprint import model_digest
from debias_clr.perturbation import perturbed
from debias_clr.progress import progress
from debias_clr.sources.extract import VITALS
from debias_clr.stages import cohort as cohort_stage
from debias_clr.stages.dataset import Dataset
from debias_clr.stages.rows import NO_PATIENTS, basis, estimate
from debias_clr.stages.run import Run


def dataset(run: Run, hours: float | None = None) -> Dataset:
    """The features of what was recorded within `hours`, by default the whole stay.

    No label or attribute enters them. A vital that no stay has gets no block. Every window
    goes through the autoencoders that were fitted on whole stays.
    """
    study, whole = run.study, cohort_stage.load(run)
    cohort = whole.within(hours)
    vectors: dict[str, np.ndarray] = {}
    for part in (whole, cohort):  # Many stays' early texts are their whole texts.
        texts = texts_of(part.stays)
        if new := [text for text in texts if text not in vectors]:
            shards = text_shards(run, new)
            vectors |= zip(new, shards.joined(embed(run, shards)), strict=True)
    models = autoencoders(run, whole, series := _series(run, whole))
    series = series if hours is None else _series(run, cohort)
    calls = {vital: partial(model.transform, series[vital]) for vital, model in models.items()}
    embedded = np.array([vectors[text] for text in texts])
    X, blocks = side_by_side(embedded, run.store.results("Embedding vitals", calls))
    return Dataset(cohort_stage.with_phenotypes(run, whole), perturbed(X), blocks, study.attributes)


def text_shards(run: Run, texts: list[str]) -> Shards:
    model = run.study.text_model, run.study.text_model_revision, model_digest(run.study.text_model)
    return run.store.result("Reading text", partial(Shards, texts, *model))


def embed(run: Run, shards: Shards, which: slice = slice(None)) -> list[np.ndarray]:
    """Each shard is stored as it ends, so a killed run loses at most the one in hand."""
    calls = shards.calls(run.study.encoder_precision)[which]
    each = progress(calls, len(calls), "Embedding text, shard")
    return [run.store.result("Embedding text", call) for call in each]


def save(run: Run, data: Dataset) -> None:
    """Write the features and the autoencoders to `private/`."""
    features = as_frame(data.X, data.stays, data.blocks)
    features.to_parquet(run.folders.private / "features.parquet")
    run.save_models("autoencoders", autoencoders(run, cohort_stage.load(run)))


def blocks(data: Dataset) -> pd.DataFrame:
    """Each block's width, and its share of the variance that cosines and distances respond to."""
    variance = data.X.var(axis=0, dtype=np.float64)
    rows = []
    for block in ("diagnoses", "procedures", *VITALS):
        columns = data.blocks == block
        rows.append(estimate("features", columns.sum(), block=block, **NO_PATIENTS))
        share = variance[columns].sum() / variance.sum()
        rows.append(estimate("variance_share", share, block=block, **basis(data.patients)))
    return pd.DataFrame(rows)


def reconstruction(run: Run) -> pd.DataFrame:
    """On patients that it never saw: an autoencoder's squared error over that of a stay's mean."""
    cohort = cohort_stage.load(run)
    models = autoencoders(run, cohort, series := _series(run, cohort))
    calls = {vital: partial(model.reconstruct, series[vital]) for vital, model in models.items()}
    restored = run.store.results("Restoring vitals", calls)
    rows = []
    for vital in VITALS:
        unseen = ~_seen(run, cohort) & ~np.isnan(series[vital][:, 0])
        real, patients = series[vital][unseen], cohort.stays["patient_id"].to_numpy(str)[unseen]
        if vital not in models or not np.ptp(real, axis=1).any():
            reason = TooFewError("too few stays have a series of this vital")
            rows.append(estimate("error_ratio", reason, vital=vital))
            continue
        weights = run.bootstrap(patients)
        error = weighted_mean(((restored[vital][unseen] - real) ** 2).mean(axis=1), weights)
        with np.errstate(divide="ignore"):
            ratio = error / weighted_mean(real.var(axis=1), weights)
        rows.append(estimate("error_ratio", ratio, vital=vital, **basis(patients)))
    return pd.DataFrame(rows)


def _seen(run: Run, cohort: Cohort) -> np.ndarray:
    settings = run.study.autoencoder
    return first_patients(cohort.stays["patient_id"], 1 - settings.validation_share, settings.seed)


def _series(run: Run, cohort: Cohort) -> dict[str, np.ndarray]:
    ids, points = cohort.stays["stay_id"], run.study.autoencoder.points
    return {vital: resample(cohort.vitals, vital, ids, points) for vital in VITALS}


def autoencoders(run: Run, cohort: Cohort, series: dict[str, np.ndarray] | None = None) -> dict:
    settings, series = run.study.autoencoder, series or _series(run, cohort)
    parameters = settings.as_parameters(without={"points", "validation_share"})
    model, seen = partial(VitalAutoencoder, **parameters), _seen(run, cohort)
    calls = {
        vital: partial(model().fit, values[seen])
        for vital, values in series.items()
        if not np.isnan(values[seen]).all()
    }
    return run.store.results("Training autoencoders", calls)
