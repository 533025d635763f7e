"""Rates and gaps from confusion counts, for every draw at once.

Counts are by draw, group and cell, in the order true negative, false positive, false negative, true
positive. A rate with no case behind it is NaN, and so is every gap that needs it.
"""

import numpy as np

CELLS = ("tn", "fp", "fn", "tp")
# The rates that each gap needs.
NEEDS = {
    "demographic_parity_difference": ("selection_rate",),
    "demographic_parity_ratio": ("selection_rate",),
    "equal_opportunity_difference": ("true_positive_rate",),
    "equalized_odds_difference": ("true_positive_rate", "false_positive_rate"),
    "average_odds_difference": ("true_positive_rate", "false_positive_rate"),
    "disparate_impact": ("true_positive_rate",),
}
# Each rate's numerator and denominator, as cells.
RATES = {
    "selection_rate": ([1, 3], [0, 1, 2, 3]),
    "true_positive_rate": ([3], [2, 3]),
    "false_positive_rate": ([1], [0, 1]),
    "precision": ([3], [1, 3]),
    "accuracy": ([0, 3], [0, 1, 2, 3]),
}


def cells_of(y: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    return np.eye(4, dtype=int)[2 * y + predicted]


@np.errstate(invalid="ignore")
def rates_of(counts: np.ndarray) -> dict[str, np.ndarray]:
    return {
        name: counts[..., part].sum(axis=-1) / counts[..., whole].sum(axis=-1)
        for name, (part, whole) in RATES.items()
    }


@np.errstate(invalid="ignore")
def gaps_of(counts: np.ndarray) -> dict[str, np.ndarray]:
    """Each gap is that of the worst pair of groups."""
    selected, tpr, fpr, *_ = rates_of(counts).values()

    def spread(rates: np.ndarray) -> np.ndarray:
        return np.ptp(rates, axis=-1)

    return {
        "demographic_parity_difference": spread(selected),
        "demographic_parity_ratio": selected.min(axis=-1) / selected.max(axis=-1),
        "equal_opportunity_difference": spread(tpr),
        "equalized_odds_difference": np.maximum(spread(tpr), spread(fpr)),
        # |a| + |b| is the larger of |a + b| and |a − b|, so no loop over pairs is needed.
        "average_odds_difference": np.maximum(spread(tpr + fpr), spread(tpr - fpr)) / 2,
        "disparate_impact": tpr.min(axis=-1) / tpr.max(axis=-1),
    }


def why_absent(metric: str, counts: np.ndarray, names: list) -> str:
    """For a rate or gap that is NaN. `counts` is by group and cell."""
    lacks = {
        "true_positive_rate": "no positive case",
        "false_positive_rate": "no negative case",
        "precision": "no positive prediction",
    }
    rates = rates_of(counts)
    reasons = [
        f"{lacks[rate]} in group {', '.join(str(n) for n in np.fromiter(names, object)[absent])}"
        for rate in NEEDS.get(metric, [metric])
        if (absent := np.isnan(rates[rate])).any()
    ]
    return "; ".join(reasons) or "the rate is zero in every group"
