"""Group fairness of binary predictions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from debias_clr.debiasers.inputs import aligned
from debias_clr.evaluation.bootstrap import summarise
from debias_clr.fairness.gaps import CELLS, RATES, cells_of, gaps_of, rates_of, why_absent
from debias_clr.fairness.inputs import Groups, binary
from debias_clr.fairness.resampling import beside_chance, resample

MISSING = "(missing)"
SUMMARY = ["value", "low", "high", "chance", "chance_low", "chance_high", "draws_left_out"]


@dataclass(frozen=True, repr=False)
class FairnessReport:
    """
    by_group: counts and rates with their intervals. Rows with no group are under `(missing)`.
    summary: each gap with its interval, the gap between shuffled groups, and why it is absent.
    """

    by_group: pd.DataFrame
    summary: pd.DataFrame

    @property
    def gaps(self) -> pd.Series:
        return self.summary["value"]

    def __repr__(self) -> str:
        groups = self.by_group[["n", "positives", *RATES]]
        return "\n\n".join(table.round(3).to_string() for table in (groups, self.summary))


def fairness_report(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sensitive_features: ArrayLike,
    patients: ArrayLike | None = None,
    pos_label: object = None,
    draws: int = 1000,
    random_state: int | None = 0,
) -> FairnessReport:
    """Demographic parity, equal opportunity, equalized odds, average odds and disparate impact.

    With S, TPR and FPR each group's selection, true positive and false positive rate, and Δ the
    difference within a pair of groups, the gaps are the worst over all pairs of |ΔS|, S_a / S_b,
    |ΔTPR|, max(|ΔTPR|, |ΔFPR|), (|ΔTPR| + |ΔFPR|) / 2 and TPR_a / TPR_b.
    """
    aligned(y_true=y_true, y_pred=y_pred, sensitive_features=sensitive_features, patients=patients)
    groups = Groups.of(sensitive_features)
    cells = cells_of(*binary(pos_label, y_true=y_true, y_pred=y_pred))
    sums = resample(cells, groups, patients, draws, random_state)

    lines = [_line(sums.drawn[:, code], name) for code, name in enumerate(groups.names)]
    names = list(groups.names)
    if (unknown := groups.codes < 0).any():
        lines.append(_line(cells[unknown].sum(axis=0)[None], MISSING))
        names.append(MISSING)

    shuffled, summary = gaps_of(sums.shuffled), {}
    for gap, drawn in gaps_of(sums.drawn).items():
        status = why_absent(gap, sums.drawn[0], groups.names) if np.isnan(drawn[0]) else None
        summary[gap] = beside_chance(drawn, shuffled[gap]) | {"status": status}
    return FairnessReport(
        pd.DataFrame(lines, pd.Index(names, name="group", tupleize_cols=False)),
        pd.DataFrame(list(summary.values()), list(summary), [*SUMMARY, "status"]),
    )


def _line(counts: np.ndarray, name: object) -> dict:
    own, rates = counts[0].astype(int), rates_of(counts)
    line = {"n": own.sum(), "positives": own[2:].sum(), **dict(zip(CELLS, own, strict=True))}
    line |= {rate: values[0] for rate, values in rates.items()}
    for rate, values in rates.items():
        line |= {f"{rate}_{end}": summarise(values)[end] for end in ("low", "high")}
    absent = [why_absent(rate, own[None], [name]) for rate in rates if np.isnan(line[rate])]
    return line | {"status": "; ".join(absent) or None}
