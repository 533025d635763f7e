"""What an audit compares with what."""

from collections.abc import Callable, Iterable

from debias_clr.errors import TooFewError
from debias_clr.evaluation.dataset import Dataset
from debias_clr.evaluation.rows import not_estimated
from debias_clr.pipeline import inputs, monitor
from debias_clr.pipeline.drift import Comparison
from debias_clr.pipeline.slices import ALL, COLUMNS, GROUP, UNKNOWN, Slice, groups_of, slices_of
from debias_clr.pipeline.stored import pseudonyms
from debias_clr.report.cohort_tables import RARE
from debias_clr.rounding import MIN_PATIENTS

EVERYONE = ALL  # The key of all the stays in an input reference.
NO_INPUTS = "the pipeline was saved without them; run its study again"


def input_reference(data: Dataset) -> dict[str, list[dict]]:
    """The inputs of the stays that a pipeline was made from: of all, each group and each slice.

    A slice's label is kept as a digest. `data` is from `inputs.with_levels`.
    """
    parts = slices_of(data, (), 1) + groups_of(data, (each.column for each in data.attributes))
    reference = {_key(part): inputs.measure(data.stays[part.rows]) for part in parts}
    for column in data.stays.columns.intersection(COLUMNS):
        for label, stays in data.stays.groupby(column):
            if stays["patient_id"].nunique() >= MIN_PATIENTS:
                reference[_digest(column, label)] = inputs.measure(stays)
    return reference


def of_inputs(
    data: Dataset,
    reference: dict[str, list[dict]],
    attributes: Iterable[str],
    columns: Iterable[str],
) -> list[Comparison]:
    """Comparisons of each input's presence and level in these stays with the `reference`.

    Like with like: a group or a site with its own past, and a new site or period with all.

    The pool of rare labels is left out, since it holds other sites each time. So is an input
    that neither side has.
    """
    shares = {row["metric"]: row.get("value") for row in reference[EVERYONE]}
    unused = [
        name
        for name in inputs.INPUTS
        if not shares[f"{name}_present"] and data.stays[f"{name}_level"].isna().all()
    ]
    comparisons = []
    for part in slices_of(data, columns, MIN_PATIENTS) + groups_of(data, attributes):
        past = reference.get(_key(part), reference[EVERYONE])
        if part.by != GROUP and part.label in (RARE, UNKNOWN):
            continue
        keys = {"attribute": part.attribute, "by": part.by, "slice": part.label}
        for now, then in zip(inputs.measure(data.stays[part.rows]), past, strict=True):
            if now["metric"].rpartition("_")[0] in unused:
                continue
            # Only for all the stays may a flag say that a few patients have lost an input.
            if part.by != ALL and min(row.get("units", 0) for row in (now, then)) < MIN_PATIENTS:
                few = f"too few stays: it needs {MIN_PATIENTS} patients on each side"
                now = not_estimated(now["metric"], few)
            comparisons.append(Comparison(keys, now, then))
    return comparisons


def without_input_reference(data: Dataset) -> list[Comparison]:
    """For a pipeline that holds none, so that its audit says which tests it lacks."""
    comparisons = []
    for now in inputs.measure(data.stays):
        lacking = not_estimated(now["metric"], NO_INPUTS)
        gone = (
            now.get("value") == 0 and now["patients"] >= MIN_PATIENTS
        )  # See `presence.with_gone`.
        comparisons.append(
            Comparison({"by": ALL, "slice": ALL}, now | lacking if gone else lacking, lacking)
        )
    return comparisons


def of_embedding(
    data: Dataset,
    reference: list[dict],
    measure: Callable[[Dataset], list[dict]],
    parts: list[Slice],
    **keys: str,
) -> list[Comparison]:
    """Comparisons of what `measure` finds in each slice of `data` with the `reference`.

    Sites differ in their inputs without any drift, so `input_distance` is for all the stays only.
    """
    return [
        Comparison(keys | {"by": part.by, "slice": part.label}, now, then)
        for part in parts
        for now, then in zip(measure(data.subset(part.rows)), reference, strict=True)
        if part.by == ALL or now["metric"] != "input_distance"
    ]


def untested(reason: TooFewError | str, **keys: str) -> list[Comparison]:
    """In place of an embedding's comparisons, where there is nothing to measure."""
    return [
        Comparison(keys | {"by": ALL, "slice": ALL}, row, row) for row in monitor.absent(reason)
    ]


def _key(part: Slice) -> str:
    if part.by == ALL:
        return EVERYONE
    return _digest(f"{GROUP} of {part.attribute}" if part.attribute else part.by, part.label)


def _digest(by: str, label: object) -> str:
    return f"{by}: {pseudonyms([str(label)])[0]}"
