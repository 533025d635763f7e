"""Equation 1: the normalised, temperature-scaled cross-entropy (NT-Xent), and its gradient."""

import numpy as np
import torch

MIN_TEMPERATURE = 0.02  # Below this, exp(1 / temperature) nears the limit of float32.


def nt_xent(gram: torch.Tensor, temperature: float) -> tuple[float, torch.Tensor]:
    """The contrastive loss of a batch, and its gradient, from the encodings' dot products.

    The mean over all 2N rows of  −log( exp(cos_ij / τ) / Σ_{k≠i} exp(cos_ik / τ) ).

    `gram` holds the dot products of N stays and then their N counterfactuals, so that row i's
    positive sample is j = i ± N. It is overwritten. Returns the loss and its symmetric gradient
    with respect to `gram`.
    """
    rows = torch.arange(len(gram), device=gram.device)
    positive = rows, rows.roll(len(gram) // 2)
    # With 1 / √τ folded into the inverse norms, the scaled matrix is cos / τ.
    inverse = (gram.diagonal().clamp(min=1e-12) * temperature).rsqrt()
    logits = gram.mul_(inverse).mul_(inverse[:, None])
    # NumPy's exponential is faster than torch's.
    weights = torch.from_numpy(np.exp(logits.numpy())) if logits.is_cpu else logits.exp()
    totals = weights.fill_diagonal_(0).sum(1)
    loss = (totals.log() - logits[positive]).mean()

    # A logit stands in two rows' softmax, and a squared norm in every logit of its row.
    share = 1 / (2 * len(gram) * totals)
    for block, own in zip(weights.split(64), share.split(64), strict=True):
        block.mul_(share + own[:, None])
    weights[positive] -= 1 / len(gram)
    through_norms = logits.mul_(weights).sum(1) * temperature
    weights.diagonal().sub_(through_norms)
    return loss.item(), weights.mul_(inverse).mul_(inverse[:, None])
