"""One run of one study: its settings, its folders and the store."""

import json
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from debias_clr.errors import TooFewError
from debias_clr.evaluation.bootstrap import patient_weights
from debias_clr.folders import Folders, claim_folders, results_root, store_folder
from debias_clr.project import DEFAULT_STUDY, project_file
from debias_clr.saving import Saveable
from debias_clr.stages.store import Store
from debias_clr.study import Study, load_study
from debias_clr.workflow.locks import end_with_run


@dataclass(frozen=True)
class Run:
    study: Study
    folders: Folders
    store: Store
    results: Path  # The study's folder, even where this run writes to scratch.

    def changed(self, changes: Mapping) -> Self:
        return replace(self, study=self.study.changed(changes))

    def bootstrap(self, patients: ArrayLike) -> np.ndarray:
        """The same rows always get the same draws, so that differences are paired."""
        return patient_weights(patients, *self.draws)

    @property
    def draws(self) -> tuple[int, int]:
        """How many, and their seed."""
        return self.study.bootstrap.draws, self.study.bootstrap.seed

    def save_models(self, kind: str, models: dict[str, Saveable | TooFewError]) -> None:
        """Replace `private/models/<kind>/` by these, a folder each."""
        folder = self.folders.private / "models" / kind
        shutil.rmtree(folder, ignore_errors=True)
        for name, model in models.items():
            if isinstance(model, Saveable):
                model.save(folder / name)


def open_run(study_file: str | Path | None = None) -> Run:
    """In the workflow, the run that it is making.

    By hand, a run of `study_file`, or else of the study that `make lab` was given. It shares the
    workflow's fits, and writes to `results/<study>/private/scratch/`.
    """
    root = results_root(project_file() if Path.cwd() == project_file("notebooks") else Path.cwd())
    if job := os.environ.get("DEBIAS_CLR_JOB"):
        end_with_run()  # A notebook's kernel is a process of its own.
        settings = json.loads(Path(job).read_bytes())["settings"]
        study = Study.model_validate(settings)
        # A notebook that reads a setting which its rule does not list would go stale. Fail instead.
        for key in Study.model_fields.keys() - settings.keys():
            del vars(study)[key]
        folders = results = claim_folders(root, study)
    else:
        file = Path(study_file or os.environ.get("DEBIAS_CLR_STUDY") or DEFAULT_STUDY)
        study = load_study(file)
        results = claim_folders(root, study, file)
        folders = Folders.create(results.private, "scratch")
    cores = int(os.environ.get("DEBIAS_CLR_CORES", 0))
    return Run(study, folders, Store(store_folder(root), cores), results.top)
