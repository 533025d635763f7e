"""The opening page, for a committee. Each sentence follows an interval of the chapters."""

import pandas as pd

from debias_clr.lookup import distinct, row, where
from debias_clr.report.fairness_views import ODDS, single_attributes
from debias_clr.report.findings.fairness import beyond_chance, changes_in, near_chance
from debias_clr.report.findings.phrases import (
    by_attribute,
    could_turn,
    direction,
    found_among,
    listed,
)
from debias_clr.report.labels import name, number
from debias_clr.report.leakage_views import STRONGEST
from debias_clr.stages.claims import MARGIN

FOUND = {
    "absent": "There are too few patients to tell whether the records reveal {}.",
    "hidden": "We could not detect {} in the records, even before debiasing.",
    "removed": "The records reveal {}, and after debiasing we could no longer detect that.",
    "lowered": "The records reveal {}. Debiasing makes that harder, but does not stop it.",
    "kept": "The records reveal {}, and debiasing does not clearly change that.",
}
ADVICE = {
    "absent": "For {}, gather more stays before you conclude anything.",
    "hidden": "For {}, debiasing has nothing to show here. Test again when you have more stays.",
    "removed": "For {}, the debiaser is worth a trial, with a regular audit of new stays.",
    **dict.fromkeys(("lowered", "kept"), "Do not describe the debiased records as free of {}."),
}
COSTS = {
    "above": "Debiasing for {} costs little or none of the accuracy in predicting a long stay.",
    "below": "Debiasing for {} clearly costs accuracy in predicting a long stay.",
    "unclear": "Debiasing for {} may or may not cost accuracy in predicting a long stay.",
    "absent": "There are too few patients to test what debiasing for {} costs in accuracy.",
}
GAP_ADVICE = {
    None: "That model's errors could not be compared by {}, so do not take it to be fair there.",
    False: "By {}, these results give no reason to adjust that model.",
    True: "Have clinicians review the gap by {} before such a model is used.",
}
GAPS = {
    None: "There are too few patients to tell whether its errors differ by {}.",
    True: "Its errors differ by {}, more than chance would explain.",
    False: "Its errors differ by {} no more than chance would explain, which is no proof that they "
    "are equal.",
}


def _sentences(states: dict, words: dict, close: list[str]) -> str:
    """`close` are the attributes whose state a rerun could change."""
    texts = {
        text: [a for a, state in states.items() if words[state] == text] for text in words.values()
    }
    said = " ".join(text.format(listed(own)) for text, own in texts.items() if own)
    return said + _close_call(close)


def _close_call(close: list[str]) -> str:
    if not close:
        return ""
    return f" For {listed(close)} this is borderline: another computer could find otherwise."


def _of_100(line: pd.Series) -> str:
    value, low, high = (number(100 * line[end], 1) for end in ("value", "low", "high"))
    return f"{value} ({low} to {high})"


def leakage(table: pd.DataFrame) -> dict[str, str]:
    method = next(each for each in distinct(table, "embedding") if each != "raw")
    states, figures, close = {}, [], []
    for attribute in distinct(table, "attribute"):
        own = where(table, attribute=attribute, **STRONGEST)
        before, chance = (row(own, embedding="raw", metric=metric) for metric in ("auc", "chance"))
        after, change = (
            row(own, embedding=method, metric=metric) for metric in ("auc", "auc_change")
        )
        if any(pd.isna(line["value"]) for line in (before, chance, after, change)):
            states[attribute] = "absent"
            continue
        figures.append(
            f"for {attribute}, {_of_100(before)} before debiasing and {_of_100(after)} after"
        )
        could_change = could_turn(before, chance)
        if direction(before, chance["value"]) != "above":
            states[attribute] = "hidden"
        elif direction(change) != "below":
            states[attribute] = "kept"
            could_change |= could_turn(change)
        else:
            states[attribute] = (
                "lowered" if direction(after, chance["value"]) == "above" else "removed"
            )
            could_change |= could_turn(change) or could_turn(after, chance)
        if could_change:
            close.append(attribute)
    costs = by_attribute(table, embedding=method, target="long_stay", metric="auc_change")
    sides = {attribute: direction(line, -MARGIN) for attribute, line in costs.items()}
    close_costs = [attribute for attribute, line in costs.items() if could_turn(line, -MARGIN)]
    return {
        "summary_method": name(method),
        "summary_found": _sentences(states, FOUND, close),
        "summary_cost": _sentences(sides, COSTS, close_costs),
        "summary_sure": "Shown one patient of each group, our best test tells which is which so "
        "many "
        f"times in 100, where guessing scores about 50: {'; '.join(figures)}."
        if figures
        else "No figure for how well the groups can be told apart could be computed.",
        "summary_advice": _sentences(states, ADVICE, close),
    }


def fairness(table: pd.DataFrame) -> dict[str, str]:
    own = single_attributes(table)
    states = {
        a: beyond_chance(own, ODDS, attribute=a, method="none") for a in distinct(own, "attribute")
    }
    close = [a for a in states if near_chance(own, ODDS, attribute=a, method="none")]
    advice = [_sentences(states, GAP_ADVICE, close)]
    advice += [_remedies(where(own, attribute=each)) for each, unequal in states.items() if unequal]
    return {
        "summary_found": _sentences(states, GAPS, close),
        "summary_advice": " ".join([*advice, "Check each model that you deploy."]),
    }


def _remedies(table: pd.DataFrame) -> str:
    """A remedy clearly narrows the gap, clearly beats guessing, and is not clearly less accurate.

    A model that guesses has no gap, and helps nobody.
    """
    attribute, changes = table["attribute"].iloc[0], changes_in(table, ODDS)
    untested = len(where(changes, side="absent"))
    if untested == len(changes):
        return f"For {attribute}, there are too few patients to test any remedy."
    remedies: list[str] = []
    costly: list[str] = []
    close = [name(line["method"]) for _, line in changes.iterrows() if could_turn(line)]
    for method in where(changes, side="below")["method"]:
        accuracy, change = (
            row(table, method=method, metric=metric)
            for metric in ("balanced_accuracy", "balanced_accuracy_change")
        )
        useful = direction(accuracy, 0.5) == "above" and direction(change) in ("above", "unclear")
        (remedies if useful else costly).append(name(method))
        if name(method) not in close and (could_turn(accuracy, 0.5) or could_turn(change)):
            close.append(name(method))
    text = (
        f"For {attribute}, remedies that clearly narrowed the gap, with no clear loss of accuracy: "
        f"{found_among(remedies, len(changes) - untested, untested)}."
    )
    if costly:
        text += (
            f" We do not recommend {listed(costly, 'or')}: the gap narrowed, but accuracy fell or "
            "was not shown to be better than guessing."
        )
    return text + _close_call(close)
