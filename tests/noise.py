"""A run on features that are pure noise."""

from dataclasses import replace

import numpy as np
import pandas as pd

from cells import computed
from debias_clr.evaluation.dataset import Dataset
from debias_clr.folders import Folders
from debias_clr.report.writer import Report
from debias_clr.store import Store
from debias_clr.study import Study
from debias_clr.workflow.run import Run

BRIEF = {
    "attributes": ["ethnicity"],
    "fractions": [0.4, 0.8],
    "training": {"epochs": 3, "hidden": 8},
    "classifiers": {"rf_trees": 30, "mlp_units": 8, "mlp_iterations": 30},
}


class WatchedStore(Store):
    """Keeps every result that a cell asks for."""

    def __init__(self, folder):
        super().__init__(folder, cores=1, quiet=True)
        self.seen = {}

    def each(self, label, call_for, keys):
        results = super().each(label, call_for, keys)
        self.seen |= {(label, key): result for key, result in results.available().items()}
        return results


def run_in(folder, **settings):
    """A run that has no data yet: see `on`."""
    folder.mkdir(exist_ok=True)
    study = Study(name="noise", source={"format": "tables", "path": folder}, **BRIEF | settings)
    folders, report = Folders.create(folder, "noise"), Report(None, study.public_data)
    return Run(study, WatchedStore(folder), report, folders, folders, source="memory")


def on(run, data):
    """The run begun again, as if notebook 2 had made these data. It keeps its store."""
    report = Report(None, run.study.public_data)
    return replace(run, report=report, saved={("02_embedding", "data"): data})


def classifiers_of(notebook, folder):
    """The notebook's five classifiers, unfitted, with the default settings."""
    run = run_in(folder, classifiers={})
    run = on(run, noise(run, 100, 2))
    run.saved["05_training", "debiasers"] = None
    return computed(notebook, run, until="classifiers")["classifiers"]


def noise(run, stays, width, seed=0):
    random = np.random.default_rng(seed)
    patients = np.arange(stays) // 2
    table = pd.DataFrame(
        {
            "patient_id": patients.astype(str),
            "ethnicity": np.where(
                random.random(stays)[patients] < 0.21, "hispanic", "non-hispanic"
            ),
            "long_stay": random.random(stays) < 0.35,
            "diagnosis_phenotype": random.integers(4, size=stays),
            "procedure_phenotype": random.integers(4, size=stays),
        }
    )
    X = random.normal(size=(stays, width)).astype(np.float32)
    return Dataset(table, X, np.array(["diagnoses"] * width), run.study.attributes)
