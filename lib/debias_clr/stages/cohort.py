"""A run's cohort and phenotypes."""

from functools import partial

import pandas as pd

from debias_clr.cohort.build import build_cohort, cohort_settings
from debias_clr.cohort.cohort import PLACEHOLDERS, Cohort, written_in
from debias_clr.errors import TooFewError
from debias_clr.features.phenotypes import Phenotyper
from debias_clr.sources.locate import data_digests
from debias_clr.stages.run import Run


def load(run: Run) -> Cohort:
    call = partial(build_cohort, **cohort_settings(run.study), digests=data_digests(run.study))
    return run.store.result("Reading the extract", call)


def with_phenotypes(run: Run, cohort: Cohort) -> pd.DataFrame:
    """The stays with both kinds of phenotype: the source's own, or else topics of the text."""
    stays = cohort.stays.copy()
    for kind, model in topic_models(run, cohort).items():
        written = written_in(stays, kind)
        topics = pd.Series(index=written.index, dtype="str")
        if not isinstance(model, TooFewError):
            call = partial(model.transform, list(written[f"{kind}_text"]))
            topics = run.store.result("Phenotypes", call).set_axis(written.index)
        stays[f"{kind}_phenotype"] = topics
    return stays


def save(run: Run, cohort: Cohort) -> None:
    """Write the stays and the topic models to `private/`."""
    stays = with_phenotypes(run, cohort).set_index("stay_id")
    stays.to_parquet(run.folders.private / "stays.parquet")
    run.save_models("phenotypes", topic_models(run, cohort))


def topic_models(run: Run, cohort: Cohort) -> dict:
    settings = run.study.phenotypes.as_parameters()
    calls = {}
    for kind in PLACEHOLDERS:
        if f"{kind}_phenotype" not in cohort.stays:
            written = written_in(cohort.stays, kind)
            texts, patients = list(written[f"{kind}_text"]), list(written["patient_id"])
            calls[kind] = partial(Phenotyper(**settings).fit, texts, patients=patients)
    return run.store.results("Fitting topics", calls)
