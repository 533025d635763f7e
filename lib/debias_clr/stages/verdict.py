"""Our estimate of each claim, on held-out patients of the first split."""

import numpy as np
import pandas as pd

from debias_clr.errors import TooFewError
from debias_clr.lookup import where
from debias_clr.stages import attribute_prediction, length_of_stay, sc_weat
from debias_clr.stages.claims import CLAIMS, PAPERS_ATTRIBUTES
from debias_clr.stages.dataset import Dataset
from debias_clr.stages.rows import estimate
from debias_clr.stages.run import Run


def narrowed(run: Run) -> Run:
    """The first split, and the paper's attributes if the study has any of them."""
    theirs = [each for each in run.study.attributes if each.column in PAPERS_ATTRIBUTES]
    changes = {"attributes": tuple(theirs) or run.study.attributes, "splits": run.study.splits[:1]}
    return run.changed(changes)


def table(run: Run, data: Dataset) -> pd.DataFrame:
    """Pooled over those attributes, and over classifiers or kinds of phenotype."""
    run = narrowed(run)
    shares = tuple(sorted({min(run.study.fractions), max(run.study.fractions)}))
    extremes = run.changed({"fractions": shares})
    tables = {
        "attribute_prediction": attribute_prediction.table(run, data, ("held_out",)),
        "sc_weat": sc_weat.table(extremes, data),
        "length_of_stay": length_of_stay.table(run, data, ("held_out",)),
    }

    def draws(rows: pd.DataFrame) -> np.ndarray:
        if rows.empty or rows.reindex(columns=["value"])["value"].isna().any():
            raise TooFewError("too few stays, or the study lacks a method")
        return np.stack(rows["draws"])

    rows = []
    for name, claim in CLAIMS.items():
        own = where(tables[claim.table], protocol="held_out", metric=["auc", "effect_size"])
        own = own[own["model"] != "mean"] if "model" in own else own
        values: np.ndarray | TooFewError
        try:
            values = claim.contrast(own, draws)
        except TooFewError as reason:
            values = reason
        fewest = own.reindex(columns=["patients"])["patients"].min()
        rows.append(estimate("difference", values, claim=name, patients=fewest))
    return pd.DataFrame(rows).assign(protocol="held_out")
