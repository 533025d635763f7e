"""Rows of the fairness tables. Beside each gap stands `<gap>_shuffled`, what chance would give."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from debias_clr.errors import TooFewError
from debias_clr.evaluation.cells import fewest_patients
from debias_clr.fairness.gaps import NEEDS, cells_of, gaps_of, rates_of, why_absent
from debias_clr.fairness.inputs import Groups
from debias_clr.fairness.means import EVERYONE, GAP
from debias_clr.fairness.resampling import beside_chance, resample
from debias_clr.stages.dataset import Dataset
from debias_clr.stages.rows import at_most, basis, estimate
from debias_clr.stages.run import Run

ALL = "all"
MODEL = "pca_lr"  # The long-stay model on which mitigations are compared.
BY_GROUP = {"selection_rate": (0, 1), "true_positive_rate": (1,), "false_positive_rate": (0,)}
PAIRED = ("balanced_accuracy", "demographic_parity_difference", "equalized_odds_difference")


def groups_of(data: Dataset, *columns: str) -> Groups:
    """The two groups that are compared; of several attributes, their intersections."""
    codes, names = np.zeros(len(data.stays), int), [""]
    for column in columns:
        own, pair = data.groups(column), data.pair(column)
        codes = np.where((codes >= 0) & (own >= 0), 2 * codes + own, -1)
        names = [f"{name}, {group}" if name else group for name in names for group in pair]
    return Groups(codes, names)


def among(groups: Groups, rows: np.ndarray) -> Groups:
    if len(set(groups.codes[rows]) - {-1}) < len(groups.names):
        raise TooFewError("too few stays: a group is absent")
    return Groups(groups.codes[rows], groups.names)


def prediction_rows(
    run: Run,
    patients: np.ndarray,
    y: np.ndarray,
    groups: Groups,
    scored: np.ndarray,
    flags: Mapping[tuple, np.ndarray | TooFewError],
    columns: tuple[str, ...],
) -> pd.DataFrame:
    """`flags` are for the stays `scored`, which lists a stay once for each split that holds it out.

    Their keys are the values of `columns`. Changes are paired, from the first of them.
    """
    made = {key: own for key, own in flags.items() if not isinstance(own, TooFewError)}
    try:
        groups = among(groups, scored)
    except TooFewError as reason:
        made, flags = {}, dict.fromkeys(flags, reason)
    patients, y, rows = patients[scored], y[scored], []
    reference: dict = {}
    if made:
        cells = np.hstack([cells_of(y, own) for own in made.values()])
        sums = resample(cells, groups, patients, *run.draws)
    once = ~pd.Series(scored).duplicated().to_numpy() & (groups.codes >= 0 if made else False)

    for place, (key, own) in enumerate(flags.items()):
        keys = dict(zip(columns, key, strict=True))
        if isinstance(own, TooFewError):
            rows += [estimate(metric, own, **keys, group=ALL) for metric in (PAIRED[0], *NEEDS)]
            continue
        first = 4 * list(made).index(key)
        drawn, shuffled = (part[..., first : first + 4] for part in (sums.drawn, sums.shuffled))

        def counts(members: np.ndarray, classes: tuple = (0, 1), own: np.ndarray = own) -> dict:
            part = members & np.isin(y, classes)
            fewest = fewest_patients(patients[part], groups.codes[part], y[part], own[part])
            return basis(patients[members & once], y[members & once]) | {"patients": fewest}

        pooled, known = rates_of(drawn.sum(axis=1)), groups.codes >= 0
        found = {PAIRED[0]: (pooled["true_positive_rate"] + 1 - pooled["false_positive_rate"]) / 2}
        found |= gaps_of(drawn)
        chance = gaps_of(shuffled)
        for metric, values in found.items():
            classes = tuple({c for rate in NEEDS.get(metric, BY_GROUP) for c in BY_GROUP[rate]})
            about = keys | {"group": ALL} | counts(known, classes)
            if metric in NEEDS and np.isnan(values[0]):
                why = TooFewError(why_absent(metric, drawn[0], groups.names))
                rows.append(estimate(metric, why, **about))
            elif metric in NEEDS:
                rows += _gap(metric, beside_chance(values, chance[metric]), about)
            else:  # One number from two pooled rates, which gives away no count.
                about |= {"patients": fewest_patients(patients[known], y[known])}
                rows.append(estimate(metric, values, **about))
            if place == 0:
                reference[metric] = values, about["patients"]
            elif reference and metric in PAIRED:
                before, fewest = reference[metric]
                rows.append(at_most(estimate(f"{metric}_change", values - before, **about), fewest))
        for code, group in enumerate(groups.names):
            for rate, classes in BY_GROUP.items():
                about = keys | {"group": group} | counts(groups.codes == code, classes)
                rows.append(estimate(rate, rates_of(drawn[:, code])[rate], **about))
    return pd.DataFrame(rows).assign(protocol="held_out")


def mean_rows(table: pd.DataFrame | TooFewError, metrics: list[str], **keys: object) -> list[dict]:
    """From a table of `group_means`. `metrics` are those to list if there is none."""
    if isinstance(table, TooFewError):
        return [estimate(metric, table, **keys, group=ALL) for metric in metrics]
    rows = []
    for (metric, group), line in table.iterrows():
        about = keys | {"group": ALL if group in (EVERYONE, GAP) else group}
        about |= {"n": line["n"], "patients": line["patients"]}
        if group == GAP and pd.notna(line["value"]):
            rows += _gap(f"{metric}_gap", line, about)
        else:
            found = line[["value", "low", "high", "status"]].to_dict()
            rows.append(about | {"metric": metric + "_gap" * (group == GAP)} | found)
    return rows


def _gap(metric: str, line: Mapping, keys: dict) -> list[dict]:
    null = {"value": line["chance"], "low": line["chance_low"], "high": line["chance_high"]}
    rows = [
        keys | {"metric": metric} | {end: line[end] for end in null},
        keys | {"metric": f"{metric}_shuffled"} | null,
    ]
    left_out = keys | {"metric": f"{metric}_draws_left_out", "value": line["draws_left_out"]}
    return rows + [left_out] * bool(line["draws_left_out"])
