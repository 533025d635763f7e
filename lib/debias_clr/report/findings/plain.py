"""The opening page, for a committee. Each sentence follows an interval of the chapters."""

import pandas as pd

from debias_clr.lookup import distinct, row, where
from debias_clr.report.fairness_views import ALL, ODDS, single_attributes
from debias_clr.report.findings.fairness import beyond_chance
from debias_clr.report.findings.phrases import direction, listed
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
GAPS = {
    None: "There are too few patients to tell whether its errors differ by {}.",
    True: "Its errors differ by {}, more than chance would explain.",
    False: "Its errors differ by {} no more than chance would explain, which is no proof that they "
    "are equal.",
}


def _sentences(states: dict, words: dict) -> str:
    texts = {
        text: [a for a, state in states.items() if words[state] == text] for text in words.values()
    }
    return " ".join(text.format(listed(own)) for text, own in texts.items() if own)


def _of_100(line: pd.Series) -> str:
    value, low, high = (number(100 * line[end], 1) for end in ("value", "low", "high"))
    return f"{value} ({low} to {high})"


def leakage(table: pd.DataFrame) -> dict[str, str]:
    method = next(each for each in distinct(table, "embedding") if each != "raw")
    states, figures = {}, []
    for attribute in distinct(table, "attribute"):
        own = where(table, attribute=attribute, **STRONGEST)
        before, chance = (row(own, embedding="raw", metric=metric) for metric in ("auc", "chance"))
        after, change = (
            row(own, embedding=method, metric=metric) for metric in ("auc", "auc_change")
        )
        if pd.isna(before["value"]) or pd.isna(after["value"]):
            states[attribute] = "absent"
            continue
        figures.append(
            f"for {attribute}, {_of_100(before)} before debiasing and {_of_100(after)} after"
        )
        if direction(before, chance["value"]) != "above":
            states[attribute] = "hidden"
        elif direction(change) != "below":
            states[attribute] = "kept"
        else:
            states[attribute] = (
                "lowered" if direction(after, chance["value"]) == "above" else "removed"
            )
    costs = where(table, embedding=method, target="long_stay", metric="auc_change").dropna(
        subset="value"
    )
    sides = {direction(line, -MARGIN) for _, line in costs.iterrows()}
    cost = (
        "costs little or none of the accuracy in predicting a long stay"
        if sides == {"above"}
        else "clearly costs accuracy in predicting a long stay"
        if "below" in sides
        else "may or may not cost accuracy in predicting a long stay: there are too few patients "
        "to tell"
    )
    return {
        "summary_method": name(method),
        "summary_found": _sentences(states, FOUND),
        "summary_cost": f"Debiasing {cost}.",
        "summary_sure": "Shown one patient of each group, our best test tells which is which so "
        "many "
        f"times in 100, where guessing scores about 50: {'; '.join(figures)}."
        if figures
        else "No figure for how well the groups can be told apart could be computed.",
        "summary_advice": _sentences(states, ADVICE),
    }


def fairness(table: pd.DataFrame) -> dict[str, str]:
    own = single_attributes(table)
    states = {
        a: beyond_chance(own, ODDS, attribute=a, method="none") for a in distinct(own, "attribute")
    }
    advice = []
    for attribute in (each for each, unequal in states.items() if unequal):
        changes = where(own, attribute=attribute, group=ALL, metric=f"{ODDS}_change")
        helped = [
            name(line["method"]) for _, line in changes.iterrows() if direction(line) == "below"
        ]
        advice.append(
            f"Have clinicians review the gap by {attribute} before such a model is used. "
            f"Remedies that clearly narrowed it here: {listed(helped)}."
        )
    return {
        "summary_found": _sentences(states, GAPS),
        "summary_advice": " ".join(advice)
        or "These results give no reason to adjust that model. Check each one that you deploy.",
    }
