"""What the book says about the fairness of predictions."""

import pandas as pd

from debias_clr.lookup import distinct, row, where
from debias_clr.report.borderline import lies_near
from debias_clr.report.fairness_views import ALL, ODDS, PARITY, single_attributes, with_methods
from debias_clr.report.findings.phrases import (
    CHANGE,
    borderline,
    by_attribute,
    by_direction,
    could_turn,
    counted,
    direction,
    estimated,
    found_among,
    listed,
    marked_if,
    span,
    spelled,
)
from debias_clr.report.labels import name, number
from debias_clr.report.tolerances import tolerance_of

PRINTED = 0.0005  # An excess must be over this to show at three decimals.
CHANCE = {True: "exceeds chance", False: "is within chance", None: "cannot be estimated"}


def beyond_chance(table: pd.DataFrame, metric: str, **keys: object) -> bool | None:
    """Is the gap above the middle 95% of those between shuffled groups? None if there is none."""
    gap, chance = _gap_and_chance(table, metric, **keys)
    excess = gap["value"] - chance["high"]
    # A private study rounds a gap that has no `n` coarsely, and a tie could then be either.
    tied = excess == 0 and gap["value"] > 0 and pd.isna(gap["n"])
    return None if pd.isna(excess) or tied else bool(round(excess, 3) > 0)


def near_chance(table: pd.DataFrame, metric: str, **keys: object) -> bool:
    """Could a rerun answer `beyond_chance` otherwise?"""
    gap, chance = _gap_and_chance(table, metric, **keys)
    return lies_near(gap, chance["high"] + PRINTED, tolerance_of(chance))


def _gap_and_chance(table: pd.DataFrame, metric: str, **keys: object) -> list[pd.Series]:
    return [row(table, group=ALL, metric=each, **keys) for each in (metric, f"{metric}_shuffled")]


def _exceeding(table: pd.DataFrame, metric: str) -> str:
    found = {a: beyond_chance(table, metric, attribute=a) for a in distinct(table, "attribute")}
    parts = {word: [a for a in found if found[a] is side] for side, word in CHANCE.items()}
    close = [a for a in found if near_chance(table, metric, attribute=a)]
    said = "; ".join(f"{word} for {listed(own)}" for word, own in parts.items() if own)
    return said + borderline(close)


def _against_chance(table: pd.DataFrame, metric: str) -> str:
    """`_exceeding`, for a table of one attribute."""
    return CHANCE[beyond_chance(table, metric)] + marked_if(near_chance(table, metric))


def changes_in(table: pd.DataFrame, metric: str) -> pd.DataFrame:
    """For each attribute and method, the `direction` of its change, as `side`."""
    pairs = table.loc[table["method"] != "none", ["attribute", "method"]].drop_duplicates()
    changes = where(table, group=ALL, metric=f"{metric}_change")
    lines = pairs.merge(changes, how="left")
    return lines.assign(side=[direction(line) for _, line in lines.iterrows()])


def _named(lines: pd.DataFrame, table: pd.DataFrame) -> str:
    """The methods of these lines, with their attributes unless they are all of the table's."""
    names = []
    for method, own in lines.groupby("method", sort=False):
        everywhere = len(own) == table["attribute"].nunique()
        names.append(name(method) if everywhere else f"{name(method)} ({listed(own['attribute'])})")
    return listed(names)


def _changes(table: pd.DataFrame, metric: str, what: str, verbs: tuple[str, str]) -> str:
    """`verbs` are for a fall and for a rise."""
    lines = changes_in(table, metric)
    untested = where(lines, side="absent")
    if len(untested) == len(lines):
        return f"There are too few patients to say what any method does to {what}."
    text = (
        f"Methods that clearly {verbs[0]} {what}: {_named(where(lines, side='below'), table)}. "
        f"That clearly {verbs[1]} it: {_named(where(lines, side='above'), table)}."
    )
    if close := [line for _, line in lines.iterrows() if could_turn(line)]:
        text += f" Borderline: {_named(pd.DataFrame(close), table)}."
    if len(untested):
        text += (
            f" Of {len(lines)} comparisons, {len(untested)} could not be made, for "
            f"{listed(distinct(untested, 'attribute'))}."
        )
    return text


def _odds_changes(table: pd.DataFrame) -> str:
    return _changes(table, ODDS, "the equalized-odds gap", ("narrow", "widen"))


def mitigations(table: pd.DataFrame) -> dict[str, str]:
    own = single_attributes(table)
    plain, debiasers = (
        where(own, method="none"),
        [e for e in distinct(own, "embedding") if e != "raw"],
    )

    def gaps(metric: str) -> str:
        return spelled(by_attribute(plain, group=ALL, metric=metric))

    def effect(method: str) -> str:
        changes = by_attribute(own, method=method, metric=f"{ODDS}_change")
        return f"With {name(method)} the equalized-odds gap {by_direction(changes, CHANGE)}."

    chance = span(where(plain, metric=f"{ODDS}_shuffled")["value"])
    before = (
        f"With no mitigation, the long-stay model's equalized-odds gap is {gaps(ODDS)}, where "
        f"shuffled groups give {chance}. It {_exceeding(plain, ODDS)}."
    )
    if where(plain, metric=ODDS)["value"].isna().all():
        before = "There are too few patients to estimate the long-stay model's equalized-odds gap."
    crossed = where(table[table["attribute"].str.contains(" ")], embedding="raw")
    tried = len(where(own, metric=f"{ODDS}_change").dropna(subset="value"))
    return {
        "before": before,
        "parity": f"The gap in the share flagged is {gaps(PARITY)}. It "
        f"{_exceeding(plain, PARITY)}.",
        "debiasers": " ".join(map(effect, debiasers)),
        "odds_changes": _odds_changes(own),
        "parity_changes": _changes(own, PARITY, "the parity gap", ("narrow", "widen")),
        "cost": _changes(own, "balanced_accuracy", "balanced accuracy", ("lower", "raise")),
        "comparisons": f"Each list rests on up to {tried} comparisons, with no correction for "
        "their number."
        if tried
        else "No comparison could be made.",
        "intersections": f"Among intersections, the equalized-odds gap {_exceeding(crossed, ODDS)}."
        if len(crossed)
        else "The study has one attribute, and so no intersections.",
        "brief": f"{before} {effect(debiasers[0])}",
    }


def measures(table: pd.DataFrame) -> dict[str, str]:
    raw = where(table, embedding="raw", group=ALL)

    def values(metric: str, digits: int = 3) -> str:
        return span(where(raw, metric=metric)["value"], digits)

    def sides(metric: str, above: str, below: str, unclear: str) -> str:
        words = {"above": above, "below": below, "unclear": unclear}
        return by_direction(by_attribute(raw, metric=metric), words)

    zero = "is above zero", "is below zero", "may be zero"
    return {
        "calibration": "On raw embeddings, the gap between the groups in outcome minus predicted "
        f"risk {_exceeding(raw, 'excess_risk_gap')}.",
        "unawareness": "Giving the model the attribute changes a share of "
        f"{values('changed_share')} "
        "of its flags, and its Brier score "
        f"{by_direction(by_attribute(raw, metric='brier_change'), CHANGE)}. "
        f"Changing only the attribute then flips a share of {values('flip_attribute')}. The "
        "model's "
        "own inputs recover the attribute with an AUC of "
        f"{span(where(table, metric='proxy_auc')['value'])}.",
        "individual": "On raw embeddings, near neighbours' risks differ by "
        f"{values('neighbour_difference')}, "
        f"the nearest in the other group by {values('other_group_difference')}, and any two stays' "
        "by "
        f"{values('random_difference')}.",
        "counterfactual": "On raw embeddings, Algorithm 1's swap flips a share of "
        f"{values('flip_other_mean')} of flags, and the same swap with the stay's own group's mean "
        f"{values('flip_own_mean')}. The difference {sides('flip_excess', *zero)}.",
        "mediation": "The first group's share of long stays, minus the second's, is "
        f"{spelled(by_attribute(raw, metric='total_gap'), 3)}. The mediated part "
        f"{sides('mediated_gap', *zero)}. The direct part {sides('direct_gap', *zero)}.",
    }


def alert(counts: pd.DataFrame, table: pd.DataFrame) -> dict[str, str]:
    def cases(group: str) -> str:
        early, late = (
            counted(row(counts, group=group, label=f"sepsis_diagnosed_{when}"))
            for when in ("in_the_window", "later_or_untimed")
        )
        return (
            f"{early} stays of {name(group)} patients with sepsis diagnosed in the window, and "
            f"{late} with it diagnosed later or at no known time"
        )

    def outcome(key: str) -> str:
        own = with_methods(where(table, outcome=key))
        if own["value"].isna().all():
            return f"This could not be tested: {own['status'].iloc[0]}."
        sentences = []
        for method, opening in (("none", "Without race"), ("given_the_attribute", "With race")):
            lines = where(own, method=method)
            found = {
                f"{name(line['group'])} patients": line
                for _, line in where(lines, metric="true_positive_rate").iterrows()
            }
            sentences.append(
                f"{opening}, balanced accuracy is "
                f"{estimated(row(lines, metric='balanced_accuracy'))}, "
                f"and the share of cases found is {spelled(found)}. The equalized-odds gap "
                f"{_against_chance(lines, ODDS)}. "
                f"The gap in the share flagged is {estimated(row(lines, metric=PARITY))}, and "
                f"{_against_chance(lines, PARITY)}."
            )
        return " ".join([*sentences, _odds_changes(own)])

    groups = distinct(counts, "group")
    return {
        "counts": f"There are {'; '.join(map(cases, groups))}."
        if len(groups) > 1
        else f"There is nothing to count: {counts['status'].iloc[0]}.",
        "sepsis": outcome("sepsis"),
        "planted": outcome("semi_synthetic"),
    }


def data_bias(tables: dict[str, pd.DataFrame]) -> dict[str, str]:
    """`tables` are keyed as the findings are."""

    def sentence(table: pd.DataFrame, metric: str) -> str:
        cells = table[["attribute", "item"]].drop_duplicates().to_numpy()
        found = {
            (a, item): beyond_chance(table, f"{metric}_gap", attribute=a, item=item)
            for a, item in cells
        }
        tested = sum(each is not None for each in found.values())
        items = {a: [name(i) for (b, i), yes in found.items() if yes and b == a] for a, _ in found}
        named = "; ".join(
            f"for {a}, {listed(f'“{i}”' for i in own)}" for a, own in items.items() if own
        )
        if not tested:
            return "There are too few patients to test any of these gaps."
        close = [
            f"“{name(item)}” for {a}"
            for a, item in cells
            if near_chance(table, f"{metric}_gap", attribute=a, item=item)
        ]
        text = (
            f"Of {tested} gaps that can be estimated, those that exceed chance are: "
            f"{named or 'none'}{borderline(close)}."
        )
        if tested < len(found):
            text += f" Another {len(found) - tested} could not be tested."
        return text

    return {
        key: sentence(table, "per_hour" if key == "frequency" else "share")
        for key, table in tables.items()
    }


def reliance(table: pd.DataFrame) -> dict[str, str]:
    sizes = where(table, group=ALL, metric="shap_size").dropna(subset="value")
    means = sizes.groupby(["embedding", "block"], sort=False)["value"].mean()
    each = [
        f"{listed(f'{number(size)} for {block}' for block, size in means[key].items())} "
        + ("on raw embeddings" if key == "raw" else f"after {name(key)}")
        for key in distinct(sizes, "embedding")
    ]

    def apart(key: str) -> str:
        cells = {
            f"{block} ({a})": where(table, embedding=key, attribute=a, block=block)
            for a, block in table[["attribute", "block"]].drop_duplicates().to_numpy()
        }
        found = {cell: beyond_chance(own, "shap_gap") for cell, own in cells.items()}
        close = [cell for cell, own in cells.items() if near_chance(own, "shap_gap")]
        untested = list(found.values()).count(None)
        said = found_among(filter(found.get, found), len(found) - untested, untested)
        return said + borderline(close)

    return {
        "sizes": f"Averaged over the attributes, the mean size of SHAP is {'; '.join(each)}."
        if each
        else "There are too few patients to say what the model relies on.",
        "gaps": "Inputs that push the groups' log odds further apart than chance would: "
        + "; ".join(f"{name(key)}: {apart(key)}" for key in distinct(table, "embedding"))
        + ".",
    }
