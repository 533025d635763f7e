"""Each stage through the Python API, beside the stock calls, on synthetic stays.

To be done in minutes, both sides do the same part of a stage's work, which the table names.

    python -m benchmarks.stages CASE SIDE STAYS FOLDER
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.inputs import MODEL, WIDTH, features, synthetic_study
from benchmarks.watch import in_a_process

SIZES = (2000, 20_000)
Sides = dict[str, Callable[[], object]]


def reading(stays: int, folder: Path) -> tuple[str, Sides]:
    from benchmarks import stock
    from debias_clr import load_cohort

    study = synthetic_study(folder, stays)
    return "all", {"stock": partial(stock.read, study.parent), "ours": partial(load_cohort, study)}


def text(stays: int, folder: Path) -> tuple[str, Sides]:
    from benchmarks import stock
    from debias_clr import load_cohort
    from debias_clr.features.featurize import TextEncoder, texts_of

    count = int(3 * stays**0.5)
    texts = texts_of(load_cohort(synthetic_study(folder, count)).stays)
    small = TextEncoder("sentence-transformers/all-MiniLM-L6-v2")
    small.embed(texts[:1])  # Imports are not counted.
    sides: Sides = {"stock": partial(stock.embed, texts, MODEL)}
    for side, precision in (("ours", "float32"), ("bfloat16", "bfloat16")):
        sides[side] = partial(TextEncoder(MODEL, precision=precision).embed, texts)
    return f"{count} stays", sides


def autoencoder(stays: int, folder: Path) -> tuple[str, Sides]:
    from benchmarks import stock
    from debias_clr.features.autoencoder import VitalAutoencoder

    series, epochs = (
        np.random.default_rng(1).normal(size=(stays, 24)).cumsum(axis=1),
        max(1, 8000 // stays),
    )
    stock.autoencode(series[:2], 1)  # Imports are not counted.
    ours = partial(VitalAutoencoder(epochs=epochs).fit, series)
    return f"one vital, epochs: {epochs}", {
        "stock": partial(stock.autoencode, series, epochs),
        "ours": ours,
    }


def mutual_information(stays: int, folder: Path) -> tuple[str, Sides]:
    from benchmarks import stock
    from debias_clr.debiasers.mutual_information import mutual_information

    X, groups = features(stays, width := 2_000_000 // stays // 2)
    ours = partial(mutual_information, X, groups, random_state=0)
    return f"{width} features", {"stock": partial(stock.information, X, groups), "ours": ours}


def training(stays: int, folder: Path, width: int = WIDTH) -> tuple[str, Sides]:
    from benchmarks import stock
    from debias_clr import DebiasCLR

    (X, groups), mask, epochs = (
        features(stays, width),
        np.arange(width) % 2 == 0,
        max(2, 24_000 // stays),
    )
    sides: Sides = {"stock": lambda: stock.train(*stock.balance(X, groups), mask, epochs)}
    for side, precision in (("ours", "float32"), ("bfloat16", "bfloat16")):
        model = DebiasCLR(epochs=epochs, precision=precision)
        sides[side] = partial(model.fit, X, sensitive_features=groups, selected=mask)
    return f"epochs: {epochs}", sides


def classifiers(stays: int, folder: Path) -> tuple[str, Sides]:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    from benchmarks import stock
    from debias_clr.evaluation.classifiers import ScalableKNN, ScalableSVC
    from debias_clr.evaluation.protocols import split_then_smote

    models = {  # Those of notebook 7, with the default settings.
        "knn": ScalableKNN(5, random_state=0),
        "lr": make_pipeline(StandardScaler(), LogisticRegression(max_iter=500)),
        "svm": make_pipeline(StandardScaler(), ScalableSVC(1.0, random_state=0)),
        "mlp": make_pipeline(StandardScaler(), MLPClassifier((64,), random_state=0)),
        "rf": RandomForestClassifier(random_state=0),
    }
    (X, y), cut = features(stays, 200 if stays > SIZES[0] else WIDTH), int(0.8 * stays)
    return f"{X.shape[1]} features", {
        "stock": lambda: stock.classify(*stock.balance(X[:cut], y[:cut]), X[cut:]),
        "ours": partial(split_then_smote, models, X[:cut], y[:cut], X[cut:]),
    }


def fairness(rows: int, folder: Path) -> tuple[str, Sides]:
    from benchmarks import stock
    from debias_clr import fairness_report

    y, predicted, groups = np.random.default_rng(1).integers([[2], [2], [4]], size=(3, rows))
    return "100 draws", {
        "stock": partial(stock.fairness, y, predicted, groups, 100),
        "ours": lambda: fairness_report(y, predicted, sensitive_features=groups, draws=100).gaps,
    }


CASES: dict[str, Callable[[int, Path], tuple[str, Sides]]] = {
    **{case.__name__: case for case in (reading, text, autoencoder, mutual_information, training)},
    "training_on_24_features": partial(training, width=24),
    "classifiers": classifiers,
    "fairness": fairness,
}


def table(folder: Path, cases: dict[str, tuple[int, ...]]) -> pd.DataFrame:
    lines = []
    for case, size in ((case, size) for case, sizes in cases.items() for size in sizes):
        if case == "reading":
            synthetic_study(folder, size)  # Or the first side's memory would include making it.
        sides = ["stock", "ours", *["bfloat16"] * (case in ("text", "training"))]
        steps = {side: in_a_process("stages", case, side, size, folder) for side in sides}
        line = {"stage": case, "stays": size, "work": steps["ours"].output[-1].strip()}
        for side, step in steps.items():
            line |= {f"{side} s": step.seconds, f"{side} GB": step.gigabytes}
            line |= (
                {} if side == "stock" else {f"{side} ratio": steps["stock"].seconds / step.seconds}
            )
        for side in sides[1:] if case in ("text", "mutual_information") else ():
            a, b = (np.atleast_2d(np.load(folder / f"{each}.npy")) for each in ("stock", side))
            cosines = (a * b).sum(axis=1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)
            line[f"{side} least cosine"] = f"{cosines.min():.5f} "
        lines.append(line)
    return pd.DataFrame(lines)


if __name__ == "__main__":
    case, side, size, folder = sys.argv[1:]
    work, sides = CASES[case](int(size), Path(folder))
    start = time.perf_counter()
    result = sides[side]()
    seconds = time.perf_counter() - start
    if isinstance(result, np.ndarray):
        np.save(Path(folder, side), result)
    print(work, seconds, sep="\n")
