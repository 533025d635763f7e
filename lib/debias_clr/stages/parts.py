"""The study's costly calls, in parts that can run apart. Each is a rule of the Snakefile."""

from debias_clr.features.layout import texts_of
from debias_clr.stages import attribute_prediction, features, leakage, length_of_stay, training
from debias_clr.stages import cohort as cohort_stage
from debias_clr.stages.dataset import each_fraction
from debias_clr.stages.run import Run


def cohort(run: Run) -> None:
    features.text_shards(run, texts_of(cohort_stage.load(run).stays))


def text_shards(run: Run, part: str, parts: str) -> None:
    shards = features.text_shards(run, texts_of(cohort_stage.load(run).stays))
    features.embed(run, shards, slice(int(part), None, int(parts)))


def autoencoders(run: Run) -> None:
    features.autoencoders(run, cohort_stage.load(run))


def paper_fits(run: Run, attribute: str, split: str) -> None:
    data, own = features.dataset(run), [a for a in run.study.attributes if a.column == attribute]
    run = run.changed({"attributes": tuple(own), "splits": (int(split),)})
    training.train(run, data, each_fraction(run.study), run.study.methods)
    attribute_prediction.table(run, data)
    length_of_stay.table(run, data)


def leakage_fits(run: Run, attribute: str, split: str) -> None:
    methods = {
        method: [int(split)] for method, own in leakage.splits_of(run).items() if int(split) in own
    }
    leakage.compare(
        run.changed({"leakage": {"splits": (int(split),)}}),
        features.dataset(run),
        attribute,
        methods,
    )
