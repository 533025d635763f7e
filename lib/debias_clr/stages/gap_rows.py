"""Rows of the fairness tables. Beside each gap stands `<gap>_shuffled`, what chance would give."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from debias_clr.errors import TooFewError
from debias_clr.evaluation.cells import fewest_patients
from debias_clr.fairness.gaps import NEEDS, cells_of, gaps_of, rates_of, why_absent
from debias_clr.fairness.inputs import Groups
from debias_clr.fairness.means import EVERYONE, GAP
from debias_clr.fairness.resampling import beside_chance, resample
from debias_clr.rounding import rounded_confusion
from debias_clr.stages.dataset import Dataset
from debias_clr.stages.rows import NO_PATIENTS, at_most, basis, estimate, fewest_of
from debias_clr.stages.run import Run

ALL = "all"
MODEL = "pca_lr"  # The long-stay model on which mitigations are compared.
BY_GROUP = {"selection_rate": (0, 1), "true_positive_rate": (1,), "false_positive_rate": (0,)}
PAIRED = ("balanced_accuracy", "demographic_parity_difference", "equalized_odds_difference")
MEASURED = ("value", "low", "high", "status", "draws")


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

    Their keys are the values of `columns`. Changes are paired, from the first of them. In a private
    study, every rate and gap is made from rounded counts.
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
        stays = _Scored(patients, y, groups, ~pd.Series(scored).duplicated().to_numpy())

    for place, (key, own) in enumerate(flags.items()):
        keys = dict(zip(columns, key, strict=True))
        if isinstance(own, TooFewError):
            rows += [estimate(metric, own, **keys, group=ALL) for metric in (PAIRED[0], *NEEDS)]
            continue
        first = 4 * list(made).index(key)
        drawn, shuffled = (part[..., first : first + 4] for part in (sums.drawn, sums.shuffled))
        pooled = drawn.sum(axis=1)
        if not run.study.public_data:
            drawn, shuffled, pooled = map(rounded_confusion, (drawn, shuffled, pooled))
        found = stays.rows(own, drawn, shuffled, pooled, keys | {"from_rounded": True})
        paired = {row["metric"]: row for row in found if row["metric"] in PAIRED}
        rows += found
        if place == 0:
            reference = paired
        elif reference:
            rows += [_change(paired[metric], reference[metric]) for metric in PAIRED]
    return pd.DataFrame(rows).assign(protocol="held_out")


@dataclass(frozen=True)
class _Scored:
    """The stays that the flags are for. `once` picks each of them in just one split."""

    patients: np.ndarray
    y: np.ndarray
    groups: Groups
    once: np.ndarray

    def rows(
        self,
        flags: np.ndarray,
        drawn: np.ndarray,
        shuffled: np.ndarray,
        pooled: np.ndarray,
        keys: dict,
    ) -> list[dict]:
        """One model's accuracy, gaps and rates, from its confusion counts by draw."""
        codes, rates = self.groups.codes, rates_of(pooled)
        known = codes >= 0
        everyone = keys | {"group": ALL} | self._sizes(known)
        accuracy = (rates["true_positive_rate"] + 1 - rates["false_positive_rate"]) / 2
        fewest = fewest_patients(self.patients[known], self.y[known], flags[known])
        smallest_class = np.bincount(self.y[known]).min()
        about = everyone | {"patients": fewest, "denominator": smallest_class}
        rows = [estimate(PAIRED[0], accuracy, **about)]

        chance = gaps_of(shuffled)
        for metric, values in gaps_of(drawn).items():
            about = everyone | self._rests_on(flags, NEEDS[metric])
            if np.isnan(values[0]):
                why = TooFewError(why_absent(metric, drawn[0], self.groups.names))
                rows.append(estimate(metric, why, **about))
            else:
                gap, *others = _gap(metric, beside_chance(values, chance[metric]), about)
                rows += [gap | {"draws": values}, *others]
        for code, group in enumerate(self.groups.names):
            for rate in BY_GROUP:
                about = keys | {"group": group} | self._sizes(codes == code)
                about |= self._rests_on(flags, [rate])
                rows.append(estimate(rate, rates_of(drawn[:, code])[rate], **about))
        return rows

    def _sizes(self, members: np.ndarray) -> dict:
        return basis(self.patients[members & self.once], self.y[members & self.once])

    def _rests_on(self, flags: np.ndarray, rates: Iterable[str]) -> dict:
        """Of all the groups, since one's rate is the pooled rate less the others'."""
        codes, known = self.groups.codes, self.groups.codes >= 0
        fewest = [fewest_patients(self.patients[known], codes[known], self.y[known])]
        sizes = []
        for rate in rates:
            rows = known & np.isin(self.y, BY_GROUP[rate])
            fewest.append(
                fewest_patients(self.patients[rows], codes[rows], self.y[rows], flags[rows])
            )
            sizes += list(np.bincount(codes[rows]))
        return {"patients": fewest_of(fewest), "denominator": fewest_of(sizes)}


def _change(row: dict, reference: dict) -> dict:
    """Hidden wherever its reference is, which it would give away."""
    keys = {key: own for key, own in row.items() if key not in (*MEASURED, "metric")}
    values = row.get("draws", np.nan) - reference.get("draws", np.nan)
    return at_most(estimate(f"{row['metric']}_change", values, **keys), reference["patients"])


def mean_rows(table: pd.DataFrame | TooFewError, metrics: list[str], **keys: object) -> list[dict]:
    """From a table of `group_means`. `metrics` are those to list if there is none.

    A measure's rows are hidden together, since one group's sum is everyone's less the other's.
    """
    if isinstance(table, TooFewError):
        return [estimate(metric, table, **keys, group=ALL) | NO_PATIENTS for metric in metrics]
    rows = []
    table = table.assign(fewest=table["fewest"].fillna(table["patients"]))
    for (metric, group), line in table.iterrows():
        every_group = table.xs(metric, level="metric")
        about = keys | {"group": ALL if group in (EVERYONE, GAP) else group, "n": line["n"]}
        about["patients"] = fewest_of(every_group["fewest"])
        about["denominator"] = every_group["n"].min() if group == GAP else line["n"]
        if group == GAP and pd.notna(line["value"]):
            gap, *others = _gap(f"{metric}_gap", line, about)
            rows += [gap | {"status": line["status"]}, *others]
        else:
            found = line[["value", "low", "high", "status"]].to_dict()
            rows.append(about | {"metric": f"{metric}_gap" if group == GAP else metric} | found)
    return rows


def _gap(metric: str, line: Mapping, keys: dict) -> list[dict]:
    null = {"value": line["chance"], "low": line["chance_low"], "high": line["chance_high"]}
    rows = [
        keys | {"metric": metric} | {end: line[end] for end in null},
        keys | {"metric": f"{metric}_shuffled"} | null,
    ]
    left_out = keys | {"metric": f"{metric}_draws_left_out", "value": line["draws_left_out"]}
    return rows + [left_out] * bool(line["draws_left_out"])
