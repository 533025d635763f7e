"""The leakage chapter's memory on 20,000 synthetic stays, as its embeddings grow in number.

The fits and the trees are brief, and there are two folds and one outcome. None of that changes how
large an embedding is.

    python -m benchmarks.leakage_memory one|all FOLDER
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.inputs import WIDTH, features
from benchmarks.watch import in_a_process

STAYS, NOTEBOOK = 20_000, "08_leakage"


def table(folder: Path) -> pd.DataFrame:
    steps = [in_a_process("leakage_memory", kind, folder / kind) for kind in ("one", "all")]
    return pd.DataFrame(
        {"embeddings": step.output[-1].strip(), "s": step.seconds, "GB": step.gigabytes}
        for step in steps
    ).assign(**{"GB each": STAYS * WIDTH * 4 / 1e9})


def main(kind: str, folder: Path) -> None:
    """`one` measures only Debias-CLR on one split, and `all` the default methods and splits."""
    from debias_clr.evaluation.dataset import Dataset
    from debias_clr.folders import Folders
    from debias_clr.report.writer import Report
    from debias_clr.store import Store
    from debias_clr.study import Study
    from debias_clr.workflow.cells import computing_cells, run_cells
    from debias_clr.workflow.run import Run

    folder.mkdir()
    settings: dict = {"folds": 2, "trees": 2, "permutations": 1}
    settings |= {"inlp_rounds": 1, "adversary_steps": 2}
    if kind == "one":
        settings |= {"methods": ["debias_clr"], "others": [], "splits": [0]}
    study = Study.model_validate(
        {
            "name": "memory",
            "source": {"format": "tables", "path": folder},
            "attributes": ["gender"],
            "training": {"epochs": 1},
            "plus": {"permutations": 2},
            "leakage": settings,
        }
    )
    X, groups = features(STAYS)
    stays = pd.DataFrame(
        {
            "patient_id": np.arange(STAYS).astype(str),
            "gender": np.where(groups, "female", "male"),
            "long_stay": X[:, 0] > 0,
        }
    )
    data = Dataset(stays, X, np.array(["diagnoses"] * WIDTH), study.attributes)
    folders, store, report = Folders(folder), Store(folder), Report(None, study.public_data)
    run = Run(study, store, report, folders, folders, "memory", NOTEBOOK)
    run.saved["02_embedding", "data"] = data
    variables = {"run": run, "study": study, "store": store, "report": report}
    start = time.perf_counter()
    list(run_cells(NOTEBOOK, computing_cells(NOTEBOOK), **variables))
    debiased = report.tables["leakage"].query("embedding != 'raw'")
    embeddings = debiased.drop_duplicates("embedding")["splits"].sum()
    print(embeddings, time.perf_counter() - start, sep="\n")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
