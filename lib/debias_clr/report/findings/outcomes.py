"""What the book says about the paper's two claims: less bias, and no loss of accuracy."""

import pandas as pd

from debias_clr.lookup import distinct, first_split, row, where
from debias_clr.report.findings.phrases import (
    CHANGE,
    borderline,
    by_attribute,
    by_direction,
    could_turn,
    direction,
    estimated,
    listed,
    span,
    spelled,
)
from debias_clr.report.labels import name, number
from debias_clr.report.published import KAPPA_SLACK, kappa_check


def sc_weat(table: pd.DataFrame) -> dict[str, str]:
    table = first_split(table)
    largest = where(table, fraction=table["fraction"].max())
    held_out, methods = where(largest, stays="held_out"), distinct(table, "embedding")[1:]

    def cells(**keys: str) -> dict[str, pd.Series]:
        return {
            f"{attribute} ({kind} phenotypes)": row(
                held_out, attribute=attribute, phenotypes=kind, **keys
            )
            for attribute in distinct(table, "attribute")
            for kind in distinct(table, "phenotypes")
        }

    def sizes(rows: pd.DataFrame, column: str = "value", digits: int = 2, **keys: object) -> str:
        return span(where(rows, metric="effect_size", **keys)[column].abs(), digits)

    words = {"above": "is above zero", "below": "is below zero", "unclear": "may be zero"}
    before = by_direction(cells(embedding="raw", metric="effect_size"), words)
    changes = [
        f"With {name(method)}, the effect's size on held-out patients "
        f"{by_direction(cells(embedding=method, metric='size_change'), CHANGE)}."
        for method in methods
    ]
    tally = _tallied(cells(embedding=methods[0], metric="size_change"))
    trained = where(table, stays="training", metric="effect_size", embedding=methods[0])
    by_share = trained["value"].abs().groupby(trained["fraction"]).mean()
    trend = [f"{number(size)} at {name(share)}" for share, size in by_share.items()]
    return {
        "before": "The raw embedding's effect sizes on held-out patients are "
        f"{sizes(held_out, embedding='raw')} in absolute value. The effect {before}.",
        "published": f"On the {name(table['fraction'].max())} of patients trained on, which is "
        "where the paper measures them, absolute effect sizes are "
        f"{sizes(largest, stays='training', embedding='raw')} before debiasing and "
        f"{sizes(largest, stays='training', embedding=methods[0])} after {name(methods[0])}. The "
        f"paper's are {sizes(largest, 'published', 1, stays='training', embedding='raw')} and "
        f"{sizes(largest, 'published', 1, stays='training', embedding=methods[0])}.",
        "change": " ".join(changes),
        "trend": f"After {name(methods[0])}, the mean absolute effect size on training stays is "
        f"{listed(trend)} of patients.",
        "summary": "On held-out patients, SC-WEAT effect sizes are "
        f"{sizes(held_out, embedding='raw')} "
        f"in absolute value before debiasing, and {sizes(held_out, embedding=methods[0])} after "
        f"{name(methods[0])}. {tally}",
    }


def _tallied(changes: dict[str, pd.Series]) -> str:
    sides = [direction(line) for line in changes.values()]
    untested = sides.count("absent")
    if untested == len(sides):
        return "No change in size could be tested."
    text = (
        f"Of {len(sides) - untested} pairs of attribute and kind of phenotype, the size clearly "
        f"falls in {sides.count('below')} and clearly rises in {sides.count('above')}"
        f"{borderline(key for key, line in changes.items() if could_turn(line))}."
    )
    return f"{text} Another {untested} could not be tested." if untested else text


def length_of_stay(table: pd.DataFrame) -> dict[str, str]:
    mean = where(first_split(table), model="mean")
    held_out, theirs = where(mean, protocol="held_out"), where(mean, protocol="as_published")
    attributes, methods = distinct(mean, "attribute"), distinct(mean, "embedding")[1:]

    def raw(rows: pd.DataFrame, metric: str) -> pd.Series:
        return row(rows, attribute=attributes[0], embedding="raw", metric=metric)

    def changes(method: str) -> dict[str, pd.Series]:
        return by_attribute(held_out, embedding=method, metric="auc_change")

    verdicts = {
        method: f"With {name(method)} it {by_direction(changes(method), CHANGE)}"
        for method in methods
    }
    details = [
        f"{verdict}. The changes are {spelled(changes(method), 3)}."
        for method, verdict in verdicts.items()
    ]
    auc, accuracy = raw(held_out, "auc"), raw(held_out, "accuracy")
    sizes = where(first_split(table), protocol="held_out")[["events", "n"]].max()
    majority = max(sizes["events"], sizes["n"] - sizes["events"]) / sizes["n"]
    baseline = (
        "From raw embeddings, the five classifiers' mean AUC for a long stay on held-out patients "
        f"is {estimated(auc)}."
    )
    broken, rows = kappa_check()
    return {
        "auc": " ".join([baseline, *details]),
        "protocols": f"Their mean accuracy is {estimated(accuracy)} on held-out patients, where "
        f"always naming the commoner class scores {number(majority)}. Mean MCC is "
        f"{estimated(raw(held_out, 'mcc'))} on held-out patients, and "
        f"{estimated(raw(theirs, 'mcc'))} in the published order of steps.",
        "kappa": f"In {broken} of the {rows} rows of the paper's Tables III and IV, kappa differs "
        f"by more than {KAPPA_SLACK} from twice the accuracy minus one, which it equals on a "
        "balanced test set.",
        "summary": f"{baseline} {verdicts[methods[0]]}.",
    }
