"""Where each input stands among a stay's features."""

import numpy as np
import pandas as pd


def texts_of(stays: pd.DataFrame) -> list[str]:
    return stays["diagnosis_text"].tolist() + stays["procedure_text"].tolist()


def side_by_side(texts: np.ndarray, vitals: dict[str, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The features, and each column's block. `texts` are the embeddings of `texts_of`."""
    parts = dict(zip(("diagnoses", "procedures"), np.split(texts, 2), strict=True)) | vitals
    blocks = np.repeat(list(parts), [part.shape[1] for part in parts.values()])
    return np.hstack(list(parts.values())), blocks


def as_frame(X: np.ndarray, stays: pd.DataFrame, blocks: np.ndarray) -> pd.DataFrame:
    """Indexed by `stay_id`. An embedding of another width has no blocks to be named by."""
    of = pd.Series(blocks if len(blocks) == X.shape[1] else ["z"] * X.shape[1])
    names = of + "_" + of.groupby(of).cumcount().astype(str)
    return pd.DataFrame(X, pd.Index(stays["stay_id"]), names)
