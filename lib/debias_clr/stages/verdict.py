"""Our estimate of each claim, on held-out patients of the first split."""

import numpy as np
import pandas as pd

from debias_clr.absence import attempt
from debias_clr.errors import TooFewError
from debias_clr.lookup import where
from debias_clr.stages import attribute_prediction, length_of_stay, sc_weat
from debias_clr.stages.claims import CLAIMS, PAPERS_ATTRIBUTES
from debias_clr.stages.dataset import KINDS, Dataset
from debias_clr.stages.rows import estimate
from debias_clr.stages.run import Run


def narrowed(run: Run) -> Run:
    """The first split, and the paper's attributes if the study has any of them."""
    theirs = [each for each in run.study.attributes if each.column in PAPERS_ATTRIBUTES]
    changes = {"attributes": tuple(theirs) or run.study.attributes, "splits": run.study.splits[:1]}
    return run.changed(changes)


def table(run: Run, data: Dataset) -> pd.DataFrame:
    """Pooled over those attributes, and over classifiers or the kinds of phenotype that exist."""
    run = narrowed(run)
    shares = tuple(sorted({min(run.study.fractions), max(run.study.fractions)}))
    extremes = run.changed({"fractions": shares})
    tables = {
        "attribute_prediction": attribute_prediction.table(run, data, ("held_out",)),
        "sc_weat": sc_weat.table(extremes, data),
        "length_of_stay": length_of_stay.table(run, data, ("held_out",)),
    }

    rows = []
    for name, claim in CLAIMS.items():
        own = where(tables[claim.table], protocol="held_out", metric=["auc", "effect_size"])
        own = own[own["model"] != "mean"] if "model" in own else own
        if "phenotypes" in own:
            kinds = [kind for kind in KINDS if (data.topics(kind) >= 0).any()]
            own = where(own, phenotypes=kinds or list(KINDS))
        values: np.ndarray | TooFewError = attempt(claim.contrast, own, _draws)
        if name == "more_data_helps" and len(shares) == 1:
            values = TooFewError("the study lists only one of `fractions`")
        fewest = own.reindex(columns=["patients"])["patients"].min()
        rows.append(estimate("difference", values, claim=name, patients=fewest))
    return pd.DataFrame(rows).assign(protocol="held_out")


def _draws(rows: pd.DataFrame) -> np.ndarray:
    if rows.empty:
        raise TooFewError("the study's `methods` lack one that this claim is about")
    absent = rows[rows.reindex(columns=["value"])["value"].isna()]
    if len(absent):
        first = absent.iloc[0]
        raise TooFewError(f"{first['status']} (for {first['attribute']})")
    return np.stack(rows["draws"])
