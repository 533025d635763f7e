"""Tables III and IV: predicting a long stay from raw and from debiased embeddings."""

import pandas as pd

from debias_clr.stages.dataset import PROTOCOLS, Dataset, Setup, both_protocols
from debias_clr.stages.prediction import Task, compare
from debias_clr.stages.run import Run
from debias_clr.stages.store import unless_absent
from debias_clr.stages.training import train


def table(run: Run, data: Dataset, protocols: tuple[str, ...] = PROTOCOLS) -> pd.DataFrame:
    return compare(run, data, tasks_of(run, data, protocols), "embedding")


def tasks_of(run: Run, data: Dataset, protocols: tuple[str, ...]) -> dict[Setup, Task]:
    """A debiaser needs no attribute once it is fitted, so every stay takes part."""
    setups, y = both_protocols(run.study, protocols), data.stays["long_stay"].to_numpy(int)
    tasks = {setup: Task(y, {"raw": data.X}) for setup in setups}
    for (setup, method), model in train(run, data, setups, run.study.methods).items():
        tasks[setup].versions[method] = unless_absent(model, lambda model: model.transform(data.X))
    return tasks
