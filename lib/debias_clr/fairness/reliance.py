"""SHAP values of whole blocks of features, through any chain of debiaser and model."""

from collections.abc import Callable

import numpy as np


def block_shap(
    model: Callable[[np.ndarray], np.ndarray],
    X: np.ndarray,
    blocks: np.ndarray,
    baseline: np.ndarray,
) -> np.ndarray:
    """The exact SHAP values of `model`, for each row of `X` and each block of its columns.

    `blocks` numbers the columns from 0. A block that is left out takes its `baseline`.

    A row's values add up to model(row) − model(baseline).
    """
    import shap  # Slow to import.

    count = blocks.max() + 1
    bits = 2 ** np.arange(count)
    worth = np.array(
        [model(np.where(subset & bits[blocks], X, baseline)) for subset in range(2**count)]
    )

    # SHAP plays with row numbers, 0 for the baseline, so that the model runs on whole matrices.
    def look_up(players: np.ndarray) -> np.ndarray:
        return worth[(players > 0) @ bits, players.max(axis=1).astype(int) - 1]

    players = np.tile(np.arange(1.0, len(X) + 1)[:, None], count)
    explainer = shap.KernelExplainer(look_up, np.zeros((1, count)))
    return explainer.shap_values(players, l1_reg=False, silent=True)
