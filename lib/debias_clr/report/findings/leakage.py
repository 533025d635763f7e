"""What the book says about leakage."""

from collections.abc import Collection

import pandas as pd

from debias_clr.lookup import distinct, row, where
from debias_clr.report.borderline import lies_near
from debias_clr.report.findings.phrases import (
    CHANGE,
    borderline,
    by_attribute,
    by_direction,
    could_turn,
    direction,
    estimated,
    found_among,
    listed,
    marked_if,
    span,
    spelled,
)
from debias_clr.report.labels import name, number
from debias_clr.report.leakage_views import STRONGEST
from debias_clr.report.tolerances import tolerance_of
from debias_clr.stages.dataset import POOLED

# Set before any design of Debias-CLR+ was scored: shares removed, and AUC that may be lost.
TARGETS = {
    "floor": ({"gender": 0.6, "race": 0.35}, {"long_stay": 0.02, "died": 0.04, "aged_65": 0.04}),
    "goal": ({"gender": 0.8, "race": 0.8}, {"long_stay": 0.01, "died": 0.03, "aged_65": 0.03}),
}
PLANTED_TARGET = 0.9, 0.01
LEVEL = 0.05


def leakage(table: pd.DataFrame, main_methods: Collection[str]) -> dict[str, str]:
    """`main_methods` are those of `leakage.methods`. The others are the peers and controls."""
    raw, chance = (
        by_attribute(table, embedding="raw", metric=m, **STRONGEST) for m in ("auc", "chance")
    )
    sides = {key: direction(raw[key], chance[key]["value"]) for key in raw}
    before = (
        f"From raw embeddings, the strongest probe's AUC is {spelled(raw)}; chance is "
        f"{span(pd.Series([line['value'] for line in chance.values()]))}."
    )
    if unclear := [key for key, side in sides.items() if side in ("unclear", "below")]:
        before += f" For {listed(unclear)} it is not clearly above chance, so no share is given."
    if close := [key for key in raw if could_turn(raw[key], chance[key])]:
        before += f" Whether it is above chance is borderline for {listed(close)}."
    if absent := [key for key, side in sides.items() if side == "absent"]:
        before += f" For {listed(absent)} there are too few patients, and leakage was not tested."

    def method(key: str) -> str:
        if key not in distinct(table, "embedding"):
            return f"{name(key)} was not run in this study."
        shares = by_attribute(table, embedding=key, metric="leakage_removed", **STRONGEST)
        if all(pd.isna(line["value"]) for line in shares.values()):
            return f"The share that {name(key)} removes could not be measured."
        cost = where(table, embedding=key, target="long_stay", metric="auc_change")["value"]
        return (
            f"The share of that leakage which {name(key)} removes is {spelled(shares)}, and "
            f"long-stay AUC changes by {span(cost, 3)}."
        )

    return {
        "raw": before,
        "debias_clr": method("debias_clr"),
        "leace": method("leace"),
        "plus": method("debias_clr_plus"),
        "others": _others(table[~table["embedding"].isin(["raw", *main_methods])]),
        "targets": " ".join(_targets(table, level) for level in TARGETS),
        "brief_paper": f"{before} {method('debias_clr')}",
        "brief_ours": method("debias_clr_plus").replace(" Debias-CLR+", " our Debias-CLR+"),
    }


def _others(table: pd.DataFrame) -> str:
    if table.empty:
        return "No control or peer was run in this study."
    changes = {
        f"{name(line['embedding'])} for {line['attribute']}": line
        for _, line in where(table, metric="auc_change", **STRONGEST).iterrows()
    }
    sides = {key: direction(line) for key, line in changes.items()}
    lower, untested = ([key for key in sides if sides[key] == side] for side in ("below", "absent"))
    return (
        "Of the controls and peers, those that clearly lower leakage are: "
        f"{found_among(lower, len(sides) - len(untested), len(untested))}"
        f"{borderline(key for key, line in changes.items() if could_turn(line))}."
    )


def _targets(table: pd.DataFrame, level: str) -> str:
    """By point estimates, and by fresh probes, as the targets were set."""
    (shares, losses), own = TARGETS[level], where(table, embedding="debias_clr_plus")
    missed, unscored, close = [], 0, []
    for attribute, least in shares.items():
        share = row(own, attribute=attribute, trained="fresh", metric="leakage_removed")
        part = f"the share removed for {attribute}"
        unscored += pd.isna(share["value"])
        if share["value"] < least:
            missed.append(f"{part} ({number(share['value'])} against {least})")
        if lies_near(share, least):
            close.append(part)
        for target, most in losses.items():
            change = row(own, attribute=attribute, target=target, metric="auc_change")
            part = f"AUC lost on “{name(target)}” for {attribute}"
            unscored += pd.isna(change["value"])
            if -change["value"] > most:
                missed.append(f"{part} ({number(-change['value'], 3)} against {most})")
            if lies_near(change, -most):
                close.append(part)
    if missed:
        return f"Debias-CLR+ misses the {level} in {listed(missed)}{borderline(close)}."
    if unscored:
        return (
            f"Not every part of the {level} could be scored, so it is not shown to be met"
            f"{borderline(close)}."
        )
    return f"Debias-CLR+ meets the {level}{borderline(close)}."


def carriers(checks: pd.DataFrame, weat: pd.DataFrame, changed: pd.DataFrame) -> dict[str, str]:
    def check(key: str, metric: str) -> dict[str, pd.Series]:
        return by_attribute(checks, check=key, metric=metric)

    blocks = where(
        checks, check=["diagnoses_alone", "reports_alone", "vitals_alone"], metric="auc"
    ).dropna(subset="value")
    tops = blocks.sort_values("value").groupby("attribute")["check"].last()
    leading = [
        f"{tops[each].removesuffix('_alone')} for {each}" for each in distinct(blocks, "attribute")
    ]

    tied = [each for each, own in blocks.groupby("attribute", sort=False) if _lead_is_narrow(own)]

    def sizes(embedding: str) -> str:
        return span(
            where(weat, embedding=embedding, phenotype=POOLED, metric="effect_size")["value"].abs()
        )

    tests = where(weat[weat["phenotype"] != POOLED], metric="p_value").dropna(subset="value")
    passed = (tests["value"] < LEVEL).groupby(tests["embedding"], sort=False).sum()
    close = [
        f"{name(line['embedding'])} for {line['attribute']}"
        for _, line in tests.iterrows()
        if lies_near(line, LEVEL)
    ]
    by_site = where(checks, check="hospital_id_alone")
    shares = where(changed, metric="changed_share")
    moved = [
        f"{span(where(shares, embedding=key)['value'])} under {name(key)}"
        for key in distinct(shares, "embedding")
    ]
    return {
        "hospital": f"The hospital's part was not tested: {by_site['status'].iloc[0]}."
        if by_site["value"].isna().all()
        else "The hospital's id alone gives an AUC of "
        f"{spelled(check('hospital_id_alone', 'auc'))}. "
        "When no hospital is in both training and test folds, the features' AUC "
        f"{by_direction(check('folds_by_hospital', 'auc_change'), CHANGE)}. With groups shuffled "
        "only within hospitals, the probe scores "
        f"{spelled(check('shuffled_within_hospital', 'chance'))}, "
        f"against {spelled(check('all_features', 'auc'))} on the true groups.",
        "reports": "Without the stays that have no report, the AUC "
        f"{by_direction(check('stays_with_a_report', 'auc_change'), CHANGE)}.",
        "blocks": f"On its own, the block with the highest AUC is {listed(leading)}"
        f"{borderline(tied)}."
        if leading
        else "There are too few patients to compare the blocks.",
        "centring": f"SC-WEAT's size is {sizes('raw')} on raw embeddings, "
        f"{sizes('debias_clr')} after Debias-CLR, and {sizes('centred')} after "
        "only subtracting the mean, which removes nothing.",
        "phenotypes": f"Of {len(where(tests, embedding='raw'))} pairs of attribute and "
        f"phenotype, the number with p below {LEVEL} is "
        f"{listed(f'{count} for {name(key)}' for key, count in passed.items())}"
        f"{borderline(close)}."
        if len(tests)
        else "No single phenotype could be tested.",
        "changed": "Across groups, the share of stays whose long-stay flag changes is "
        f"{listed(moved)}.",
    }


def _lead_is_narrow(rows: pd.DataFrame) -> bool:
    """Could a rerun put another row first?"""
    *others, first = (line for _, line in rows.sort_values("value").iterrows())
    return any(lies_near(line, first["value"], tolerance_of(first)) for line in others)


def planted(table: pd.DataFrame) -> dict[str, str]:
    largest, needs, close = where(table, rows=table["rows"].max()), [], []
    for kind in distinct(table, "attribute"):
        own, enough = where(table, attribute=kind, embedding="raw", **STRONGEST), None
        for rows in sorted(distinct(own, "rows"), reverse=True):
            found, chance = (row(own, rows=rows, metric=metric) for metric in ("auc", "chance"))
            if could_turn(found, chance):
                close.append(f"the {kind} at {rows:,} rows")
            if direction(found, chance["value"]) != "above":
                break
            enough = rows
        needs.append(f"the {kind} from {enough:,} rows on" if enough else f"the {kind} at no size")
    shares = {
        key: by_attribute(
            largest, embedding=key, metric="leakage_removed", model="strongest", trained="fresh"
        )
        for key in distinct(largest, "embedding")[1:]
    }
    costs = by_attribute(
        largest, embedding="debias_clr_plus", target="long_stay", metric="auc_change"
    )
    return {
        "found": f"The probes clearly find {listed(needs)}{borderline(close)}.",
        "removed": " ".join(
            f"By fresh probes, {name(key)} removes a share of {spelled(lines)}."
            for key, lines in shares.items()
        ),
        "target": _planted_target(shares["debias_clr_plus"], costs)
        if "debias_clr_plus" in shares
        else "Debias-CLR+ was not run.",
    }


def _planted_target(shares: dict[str, pd.Series], costs: dict[str, pd.Series]) -> str:
    least, most = PLANTED_TARGET
    unscored = [kind for kind in shares if pd.isna(shares[kind]["value"] + costs[kind]["value"])]
    scored = [kind for kind in shares if kind not in unscored]
    missed = [k for k in scored if shares[k]["value"] < least or -costs[k]["value"] > most]
    close = [k for k in scored if lies_near(shares[k], least) or lies_near(costs[k], -most)]
    sentences = []
    if scored:
        sentences.append(
            f"Debias-CLR+ {'misses' if missed else 'meets'} its target of removing {least:.0%} "
            f"for at most {most} of AUC for {listed(missed or scored)}{borderline(close)}."
        )
    if unscored:
        sentences.append(f"For {listed(unscored)}, Debias-CLR+ could not be scored.")
    return " ".join(sentences)


def early(table: pd.DataFrame) -> dict[str, str]:
    whole, first, missing_whole, missing_first = (
        estimated(line) for _, line in where(table, metric="auc").iterrows()
    )
    change = row(table, inputs="first_hours", metric="auc_change")
    words = {
        "below": "is lower",
        "above": "is higher",
        "unclear": "is not clearly different",
        "absent": "cannot be compared",
    }
    return {
        "auc": f"Long-stay AUC is {whole} from the whole stay, and {first} from the first "
        f"hours, which {words[direction(change)]}{marked_if(could_turn(change))}. "
        "A model that sees only which inputs are "
        f"missing scores {missing_whole} on the whole stay, and {missing_first} on the "
        "first hours.",
    }
