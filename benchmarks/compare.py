"""`compare_debiasers` at its defaults, with LEACE and 50 principal components, on synthetic rows.

python -m benchmarks.compare ROWS
"""

import sys
import time

import pandas as pd

from benchmarks.inputs import features
from benchmarks.watch import in_a_process

SIZES, WIDTH = (2000, 10_000), 768


def table(sizes: tuple[int, ...] = SIZES) -> pd.DataFrame:
    steps = {rows: in_a_process("compare", rows) for rows in sizes}
    return pd.DataFrame(
        {"rows": rows, "features": WIDTH, "s": step.seconds, "GB": step.gigabytes}
        for rows, step in steps.items()
    )


def main(rows: int) -> None:
    from sklearn.decomposition import PCA

    from debias_clr import Leace, compare_debiasers

    X, groups = features(rows, WIDTH)
    debiasers, outcomes = {"leace": Leace(), "pca": PCA(50)}, {"outcome": X[:, 0] > 0}
    start = time.perf_counter()
    compare_debiasers(X, debiasers, sensitive_features=groups, outcomes=outcomes)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(int(sys.argv[1]))
