"""Means of per-row measures by group, with intervals and the gap that chance would give."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from debias_clr.evaluation.bootstrap import summarise
from debias_clr.evaluation.cells import fewest_patients
from debias_clr.fairness.inputs import Groups, patient_codes
from debias_clr.fairness.report import SUMMARY
from debias_clr.fairness.resampling import beside_chance, resample

EVERYONE, GAP = "(all)", "(gap)"


@np.errstate(invalid="ignore")
def group_means(
    measures: Mapping[str, np.ndarray],
    groups: Groups,
    patients: ArrayLike | None,
    draws: int,
    seed: int | None,
) -> pd.DataFrame:
    """Indexed by `metric` and `group`. NaN leaves a row out of that measure.

    Beside each group stand `(all)`, the rows of any known group, and `(gap)`, the worst pair's.
    `patients` is the fewest distinct ones behind the value: for a share, on either side of it.
    """
    values = np.array(list(measures.values()), float).T
    sums = resample(np.c_[np.nan_to_num(values), ~np.isnan(values)], groups, patients, draws, seed)
    (totals, sizes), null = np.split(sums.drawn, 2, -1), np.divide(*np.split(sums.shuffled, 2, -1))
    lines, who = {}, patient_codes(patients, len(values))
    for place, metric in enumerate(measures):
        total, n = totals[..., place], sizes[..., place]
        means = {name: (total[:, code], n[:, code]) for code, name in enumerate(groups.names)}
        fewest = _fewest(values[:, place], groups, who)
        for name, (part, whole) in (means | {EVERYONE: (total.sum(1), n.sum(1))}).items():
            lines[metric, name] = summarise(part / whole) | {
                "n": int(whole[0]),
                "patients": fewest[name],
            }
        gap = beside_chance(np.ptp(total / n, axis=1), np.ptp(null[..., place], axis=1))
        lines[metric, GAP] = gap | {"n": int(n[0].sum()), "patients": fewest[EVERYONE]}
    index = pd.MultiIndex.from_tuples(lines, names=["metric", "group"])
    table = pd.DataFrame(list(lines.values()), index, [*SUMMARY, "n", "patients"])
    return table.assign(status=table["value"].isna().map({True: "a group has no such row"}))


def _fewest(values: np.ndarray, groups: Groups, patients: np.ndarray) -> dict:
    rows = ~np.isnan(values) & (groups.codes >= 0)
    sides = values if np.isin(values[rows], (-1, 0, 1)).all() else np.zeros(len(values))
    members = {name: rows & (groups.codes == code) for code, name in enumerate(groups.names)}
    return {
        name: fewest_patients(patients[own], sides[own], groups.codes[own])
        for name, own in (members | {EVERYONE: rows}).items()
    }
