"""Cutout, the regulariser that makes Debias-CLR into Debias-CLR-R."""

import numpy as np


def cut_out(sensitive_values: np.ndarray, share: float, random: np.random.Generator) -> np.ndarray:
    """Zero `share` of each row's sensitive features, drawn anew for each row."""
    if not share:
        return sensitive_values
    width = sensitive_values.shape[1]
    masked = np.broadcast_to(np.arange(width) < round(share * width), sensitive_values.shape)
    return np.where(random.permuted(masked, axis=1), 0, sensitive_values)
