"""What the book says about the steps of the method."""

import pandas as pd

from debias_clr.debiasers import smote
from debias_clr.evaluation import classifiers
from debias_clr.lookup import distinct, first_split, where
from debias_clr.report.borderline import lies_near
from debias_clr.report.findings.phrases import (
    CHANGE,
    by_attribute,
    by_direction,
    marked_if,
    span,
    spelled,
)
from debias_clr.report.labels import number
from debias_clr.report.tolerances import tolerance_of


def selection(table: pd.DataFrame, by_block: pd.DataFrame) -> dict[str, str]:
    mean = where(first_split(table), model="mean")
    held_out = where(mean, protocol="held_out")
    aucs, changes = (
        by_attribute(held_out, features="all", metric="auc"),
        by_attribute(held_out, metric="auc_change"),
    )
    words = {"above": "is above chance", "below": "is below chance", "unclear": "may be chance"}
    theirs = by_attribute(
        where(mean, protocol="as_published"), features="sensitive", metric="accuracy"
    )
    ours = by_attribute(held_out, features="sensitive", metric="balanced_accuracy")
    zeros = where(first_split(by_block), protocol="held_out", metric="zero_information_share")
    return {
        "predictable": "From all features, the five classifiers' mean AUC on held-out patients is "
        f"{spelled(aucs)}. Prediction {by_direction(aucs, words, level=0.5)}.",
        "gain": f"With only the sensitive features, that AUC {by_direction(changes, CHANGE)}. "
        f"The changes are {spelled(changes)}.",
        "protocols": "In the published order of steps, mean accuracy from the sensitive features "
        f"is {spelled(theirs)}. Its counterpart on held-out patients, balanced accuracy, is "
        f"{spelled(ours)}.",
        "approximations": _approximations(),
        "ties": "The share of features whose estimated mutual information is exactly zero is "
        f"{span(zeros['value'])}.",
    }


def _approximations() -> str:
    return (
        "Methods that are quadratic are approximated on large cohorts. Above "
        f"{classifiers.EXACT_UP_TO:,} "
        "training rows, SMOTE's included, kNN searches a random sample of that size and the SVM "
        "uses "
        f"Nyström's kernel on {classifiers.LANDMARKS:,} landmarks. Above {smote.EXACT_UP_TO:,} "
        "rows of the "
        "smaller class, SMOTE finds neighbours within random blocks of that size."
    )


def counterfactuals(table: pd.DataFrame) -> dict[str, str]:
    own, others, share = (
        span(where(first_split(table), metric=metric)["value"], 3)
        for metric in distinct(table, "metric")
    )
    return {
        "cosines": f"A training stay's mean cosine with its counterfactual is {own}, and with "
        f"other stays {others}.",
        "shift": "Of the mean squared distance from a stay to its counterfactual, the gap between "
        f"the groups makes up a share of {share}. The rest is the stay's own difference from its "
        "group's mean, which the swap also removes.",
    }


def training(table: pd.DataFrame) -> dict[str, str]:
    table = first_split(table)
    first, last, steps, moved, trained = (
        where(table, metric=metric)["value"]
        for metric in ("first_loss", "last_loss", "steps", "moved", "moved_by_training")
    )
    fell = (last.to_numpy() < first.to_numpy()).sum()
    starts, ends = (where(table, metric=f"{end}_loss").iterrows() for end in ("first", "last"))
    close = any(
        lies_near(end, start["value"], tolerance_of(start))
        for (_, start), (_, end) in zip(starts, ends, strict=True)
    )
    return {
        "loss": f"The loss ended below where it began for {fell} of the {number(last.count(), 0)} "
        f"encoders that could be fitted (steps: {span(steps, 0)}){marked_if(close)}."
        if last.count()
        else "No encoder could be fitted.",
        "moved": f"As a share of an embedding's length, the encoders move it by {span(moved)}, "
        f"and their distance from the untrained encoder's output is {span(trained)}.",
    }
