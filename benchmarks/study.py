"""The shipped study, cold, through `debias-clr verify`; and its notebooks 1 to 7 by stock calls.

The stock side is slow, so it times a share of each stage and scales that up,
unless `whole`. It counts only the five costly stages, and so is a floor.
"""

import time
import warnings
from collections import Counter
from collections.abc import Callable

import numpy as np
import pandas as pd

from benchmarks.watch import COMMAND, Step, watch
from debias_clr.features.featurize import texts_of
from debias_clr.features.series import resample
from debias_clr.sources.extract import VITALS


def table(whole: bool) -> pd.DataFrame:
    steps = watch(COMMAND, "verify")
    steps["nbval"] = steps.pop("after")

    def total(names: list[str]) -> Step:
        return Step(sum(steps[n].seconds for n in names), max(steps[n].gigabytes for n in names))

    paper, everything = total(list(steps)[:8]), total(list(steps)[:-1])
    steps |= {"notebooks 1 to 7": paper, "all notebooks and the book": everything}
    lines = [
        {"step": name, "s": step.seconds, "GB": step.gigabytes} for name, step in steps.items()
    ]
    baseline = stock_seconds(whole)
    lines += [{"step": f"stock {name}", "s": seconds} for name, seconds in baseline.items()]
    seconds = sum(baseline.values())
    lines.append({"step": "stock notebooks 1 to 7", "s": seconds, "ratio": seconds / paper.seconds})
    return pd.DataFrame(lines)


def stock_seconds(whole: bool) -> dict[str, float]:
    from benchmarks import stock
    from debias_clr.workflow.run import open_run

    warnings.simplefilter("ignore")
    run, seconds = open_run(), Counter[str]()
    study, data = run.study, run.load("02_embedding", "data")

    def timed(stage: str, times: float, work: Callable, *arguments: object) -> None:
        start = time.perf_counter()
        work(*arguments)
        seconds[stage] += times * (time.perf_counter() - start)  # type: ignore[assignment]

    def thin(factor: int) -> int:
        return 1 if whole else factor

    texts = texts_of(data.stays)
    some = np.random.default_rng(0).permutation(len(texts) // 32)[:: thin(12)]
    stock.embed(texts[:1], study.text_model)  # Imports are not counted.
    sample = [text for batch in some for text in texts[32 * batch : 32 * batch + 32]]
    timed("text", len(texts) / len(sample), stock.embed, sample, study.text_model)

    vitals, settings = run.load("01_data_prep", "cohort").vitals, study.autoencoder
    for vital in VITALS[:: thin(6)]:
        series = resample(vitals, vital, data.stays["stay_id"], settings.points)
        series = series[~np.isnan(series[:, 0]) & data.training(0, 1 - settings.validation_share)]
        stock.autoencode(series[:2], 1)
        timed(
            "autoencoders", thin(6) * thin(3), stock.autoencode, series, settings.epochs // thin(3)
        )

    mask, epochs = np.arange(data.X.shape[1]) % 2 == 0, study.training.epochs
    for split in dict.fromkeys(run.fraction_splits() + run.paper_splits()):
        rows = data.fitting_rows(split)
        X, groups = stock.balance(data.X[rows], data.groups(split.attribute)[rows])
        timed("selection", thin(24), stock.information, X[:, :: thin(24)], groups)
        for _ in study.methods[:: thin(2)]:
            timed(
                "training",
                thin(2) * thin(epochs),
                stock.train,
                X,
                groups,
                mask,
                epochs // thin(epochs),
            )

    tasks, long_stay = [], data.stays["long_stay"].to_numpy(int)
    for place, split in enumerate(run.paper_splits()):
        first_of_protocol = place % len(study.attributes) == 0  # Raw is shared by the attributes.
        tasks += [(data.groups(split.attribute), columns) for columns in (mask | True, mask)]
        tasks += [(long_stay, mask | True)] * (len(study.methods) + first_of_protocol)
    for y, columns in (some_tasks := tasks[:: thin(6)]):
        X, y = stock.balance(data.X[y >= 0][:, columns], y[y >= 0])
        train = np.random.default_rng(0).random(len(y)) < study.training_share
        timed(
            "classifiers",
            len(tasks) / len(some_tasks),
            stock.classify,
            X[train],
            y[train],
            X[~train],
        )
    return dict(seconds)
