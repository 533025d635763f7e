"""An audit in words, for the book and for the terminal. They follow its published table."""

import pandas as pd

from debias_clr.lookup import distinct, row, where
from debias_clr.pipeline.drift import POWER
from debias_clr.pipeline.inputs import INPUTS
from debias_clr.pipeline.slices import ALL, GROUP
from debias_clr.pipeline.titles import TITLES, UNITS
from debias_clr.report.labels import name, number
from debias_clr.report.phrases import listed

TESTED = ["yes", "no"]


def tally(table: pd.DataFrame) -> str:
    """A sentence that counts the measures which drifted, were tested and could not be."""
    drifted, tested, untested = (len(where(table, drift=d)) for d in ("yes", TESTED, "untested"))
    if not tested:
        return "Nothing could be tested."
    return f"Drift in {drifted} of {tested} measures; {untested} more could not be tested."


def changes(table: pd.DataFrame) -> list[str]:
    """A sentence for each measure that has drifted, those of all the stays first."""
    drifted = where(table, drift="yes").sort_values("by", key=lambda by: by != ALL, kind="stable")
    return [_change(table, line) for _, line in drifted.iterrows()]


def _change(table: pd.DataFrame, line: pd.Series) -> str:
    metric, title = line["metric"], TITLES[line["metric"]]
    keys = line.reindex(["attribute", "by", "slice"]).dropna().to_dict()
    change = row(table, metric=f"{metric}_change", **keys)["value"]
    if pd.notna(line.get("embedding")):
        title += f" for {line['attribute']}"
    opening = f"{_stays(line)}: {title}"
    if metric.endswith("_present") and line["value"] == 0:
        return f"{opening} is zero. The input has gone."
    if pd.isna(change) and pd.isna(line["value"]):
        return f"{opening} has changed. The figures would reveal a small count."
    if pd.isna(change):
        return f"{opening} has changed, to {_amount(metric, line['value'])}."
    verb = "has risen" if change > 0 else "has fallen" if change < 0 else "has changed"
    return (
        f"{opening} {verb} by {_amount(metric, abs(change))}, to {_amount(metric, line['value'])}."
    )


def _stays(line: pd.Series) -> str:
    if line["by"] == ALL:
        return "All stays"
    if line["by"] == GROUP:
        return f"{name(line['slice'])} patients"
    return f"{name(line['by'])} {line['slice']}"


def _amount(metric: str, value: float) -> str:
    if metric.endswith("_present"):
        return f"{number(100 * value, 1)} in 100"
    if metric.endswith("_level"):
        return f"{number(value, 1)} {UNITS[metric.removesuffix('_level')]}"
    return number(value)


def untested_attributes(table: pd.DataFrame) -> list[str]:
    """Those whose leakage in all the audited stays could not be compared with the reference."""
    return distinct(where(table, by=ALL, metric="leakage_auc", drift="untested"), "attribute")


def not_tested(table: pd.DataFrame) -> list[str]:
    """What was left untested for all the stays, and why; and for which groups."""
    sentences, untested = [], where(table, by=ALL, drift="untested")
    for why, own in where(untested, metric="leakage_auc").groupby("status", sort=False):
        sentences.append(f"Leakage was not tested for {listed(own['attribute'], 'or')} ({why}).")
    of_inputs = untested[untested["metric"].str.endswith(("_present", "_level"))]
    for why, own in of_inputs.groupby("status", sort=False):
        titles = [TITLES[metric] for metric in own["metric"]]
        what = "Every input's presence and level" if len(own) == 2 * len(INPUTS) else listed(titles)
        sentences.append(f"Not tested ({why}): {what}.")
    tested_overall = list(where(table, by=ALL, drift=TESTED)["metric"])
    in_groups = where(table, by=GROUP, drift="untested", metric=tested_overall)
    if len(in_groups):
        groups = listed(name(group) for group in distinct(in_groups, "slice"))
        sentences.append(f"{groups} patients were too few for {len(in_groups)} tests of inputs.")
    return sentences


def smallest_changes(table: pd.DataFrame) -> str:
    """A sentence on what the audit could have seen in all the audited stays."""
    known, parts = where(table, by=ALL).dropna(subset="value"), []
    for metric in ("leakage_auc", *(f"{each}_level" for each in INPUTS)):
        for _, line in where(known, metric=f"{metric}_detectable").iterrows():
            whose = f" for {line['attribute']}" if metric == "leakage_auc" else ""
            parts.append(f"{TITLES[metric]}{whose}, {_amount(metric, line['value'])}")
    shares = where(known, metric=[f"{each}_present_detectable" for each in INPUTS])["value"]
    if len(shares):
        parts.append(
            f"the share of stays with an input, {_amount('_present', shares.max())} at most"
        )
    if not parts:
        return "It could not have seen any change in all the stays."
    return (
        f"The smallest changes that it would flag {POWER * 10:.0f} times in 10: {'; '.join(parts)}."
    )
