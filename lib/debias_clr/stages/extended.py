"""What `make extended` computes: too slow for every run, so its tables are kept."""

import pandas as pd

from debias_clr.stages import ablations, sc_weat, timing, verdict
from debias_clr.stages.dataset import Dataset, both_protocols
from debias_clr.stages.run import Run
from debias_clr.stages.training import train


def tables(run: Run, data: Dataset) -> dict[str, pd.DataFrame]:
    ablated = ablations.table(run, data)
    best, extended, run = ablations.best(ablated), run.study.extended, verdict.narrowed(run)

    runs = {
        "authors": run.changed(extended.authors),
        "best": run.changed(extended.ablations.get(best, {})),
    }
    verdicts = [timing.table(run, data).assign(settings="default")]
    for name, other in runs.items():
        found = pd.concat([verdict.table(other, data), timing.table(other, data)])
        verdicts.append(found.assign(settings=name))
    failure = data.subset(data.stays["heart_failure"].to_numpy())
    verdicts.append(verdict.table(run, failure).assign(settings="heart_failure"))

    models = train(run, data, both_protocols(run.study, ("held_out",)), ["debias_clr"]).values()
    steps = max(getattr(model, "n_steps_", 1) for model in models)
    equal = run.changed({"training": {"steps": steps}, "methods": ("debias_clr",)})
    return {
        "ablations": ablated.assign(best=ablated["setting"] == best),
        "other_verdicts": pd.concat(verdicts, ignore_index=True).assign(protocol="held_out"),
        "equal_steps": sc_weat.table(equal, data),
    }
