"""Synthetic cohorts: 2,000 and 20,000 stays to a book, and the first stages of 200,000.

python -m benchmarks.scale STAGE FOLDER
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from benchmarks.inputs import WIDTH, features, synthetic_study
from benchmarks.watch import COMMAND, in_a_process, watch

LARGE = 200_000
# Fewer and shorter fits, and a smaller text model, so that 20,000 stays take minutes and not hours.
BRIEF: dict = {
    "text_model": "sentence-transformers/all-MiniLM-L6-v2",
    "attributes": ["race"],
    "phenotypes": {"iterations": 2},
    "autoencoder": {"units": 16, "epochs": 1},
    "fractions": [0.8],
    "methods": ["debias_clr"],
    "training": {"epochs": 2},
    "classifiers": {"rf_trees": 5, "mlp_iterations": 5, "lr_iterations": 50},
    "bootstrap": {"draws": 100},
    "plus": {"permutations": 5},
    "leakage": {"splits": [0], "others": [], "folds": 2, "trees": 5, "permutations": 1},
    "planted": {"rows": [200]},
    "fairness": {"folds": 2},
}


def growth(folder: Path, whole: bool) -> pd.DataFrame:
    small, large = (
        watch(
            COMMAND,
            "run",
            synthetic_study(folder, stays, **({} if whole else BRIEF)),
            DEBIAS_CLR_RESULTS=folder / "results",
        )
        for stays in (2000, 20_000)
    )
    return pd.DataFrame(
        {
            "job": job,
            "2,000: s": small[job].seconds,
            "20,000: s": large[job].seconds,
            "time grows": large[job].seconds / small[job].seconds,
            "2,000: GB": small[job].gigabytes,
            "20,000: GB": large[job].gigabytes,
        }
        for job in small
        if job not in ("start", "after")
    )


def large(folder: Path) -> pd.DataFrame:
    synthetic_study(folder, LARGE, ".parquet")
    steps = {
        stage: in_a_process("scale", stage, folder) for stage in ("reading", "selection", "epoch")
    }
    return pd.DataFrame(
        {"stage": stage, "work": step.output[-1].strip(), "s": step.seconds, "GB": step.gigabytes}
        for stage, step in steps.items()
    )


def main(stage: str, folder: Path) -> None:
    if stage == "reading":
        from debias_clr import load_cohort

        start = time.perf_counter()
        cohort = load_cohort(synthetic_study(folder, LARGE))
        rows = pq.read_metadata(folder / f"synthetic-{LARGE}" / "vitals.parquet").num_rows
        work = f"{len(cohort.stays):,} stays, {rows:,} vital rows, {len(cohort.vitals):,} kept"
    else:
        from debias_clr import DebiasCLR
        from debias_clr.debiasers.selection import SensitiveFeatures

        X, groups = features(int(0.8 * LARGE))
        start, work = time.perf_counter(), f"{len(X):,} training stays of {WIDTH:,} features"
        if stage == "selection":
            SensitiveFeatures(random_state=0).fit(X, groups)
        else:
            DebiasCLR(epochs=1).fit(
                X, sensitive_features=groups, selected=np.arange(WIDTH) % 2 == 0
            )
    print(work, time.perf_counter() - start, sep="\n")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
