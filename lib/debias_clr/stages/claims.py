"""The paper's claims, each as one number that is computed alike from its tables and from ours."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from debias_clr.lookup import where

MARGIN = 0.02  # The loss of AUC that still counts as none.
PAPERS_ATTRIBUTES = ("gender", "ethnicity")


@dataclass(frozen=True)
class Claim:
    """It holds if `after` minus `before`, each a mean over rows of `table`, has the sign of `side`
    once `threshold` is taken off. `fraction` is an extreme of the shares trained on."""

    table: str
    before: dict
    after: dict
    side: int
    threshold: float = 0.0

    def contrast(
        self, rows: pd.DataFrame, values: Callable[[pd.DataFrame], np.ndarray]
    ) -> np.ndarray:
        def mean(keys: dict) -> np.ndarray:
            if "fraction" in keys:
                keys = keys | {"fraction": rows["fraction"].agg(keys["fraction"])}
            found = values(where(rows, **keys))
            return (np.abs(found) if self.table == "sc_weat" else found).mean(axis=0)

        return mean(self.after) - mean(self.before)


def _at(embedding: str, fraction: str = "max") -> dict:
    return {"embedding": embedding, "fraction": fraction}


RAW, CLR = {"embedding": "raw"}, {"embedding": "debias_clr"}
CLAIMS = {
    "selection_helps": Claim(
        "attribute_prediction", {"features": "all"}, {"features": "sensitive"}, +1
    ),
    "sc_weat_falls": Claim("sc_weat", _at("raw"), _at("debias_clr"), -1),
    "more_data_helps": Claim("sc_weat", _at("debias_clr", "min"), _at("debias_clr"), -1),
    "cutout_helps": Claim("sc_weat", _at("debias_clr"), _at("debias_clr_r"), -1),
    "no_accuracy_lost": Claim("length_of_stay", RAW, CLR, +1, -MARGIN),
    "lr_overtakes_rf": Claim("length_of_stay", CLR | {"model": "rf"}, CLR | {"model": "lr"}, +1),
}
TIME = "time_drops"


def verdict(claim: str, low: float, high: float) -> str:
    """Supported if the whole interval is on the claim's side, and not if it is all on the other."""
    if np.isnan(low):
        return "not tested"
    side, threshold = (-1, 1.0) if claim == TIME else (CLAIMS[claim].side, CLAIMS[claim].threshold)
    least, most = sorted(side * (bound - threshold) for bound in (low, high))
    return "supported" if least > 0 else "not supported" if most < 0 else "inconclusive"
