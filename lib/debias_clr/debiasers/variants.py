"""Debias-CLR with one part changed, for the ablations."""

import numpy as np
import torch
from numpy.typing import ArrayLike

from debias_clr.debiasers.cutout import cut_out
from debias_clr.debiasers.debias_clr import DebiasCLR
from debias_clr.debiasers.equation1_nt_xent import nt_xent
from debias_clr.debiasers.pairs import Pairs

HEAD = 128


class MaskedDebiasCLR(DebiasCLR):
    """Cutout is also applied to what is evaluated, as in the authors' notebook.

    A row's mask depends on its place in `X`, so this is no transform to deploy.
    """

    def transform(self, X: ArrayLike) -> np.ndarray:
        masked, random = np.array(X), np.random.default_rng(self.random_state)
        masked[:, self.sensitive_] = cut_out(masked, self.sensitive_, self.cutout, random)
        return super().transform(masked)


class HeadedDebiasCLR(DebiasCLR):
    """The loss acts on a linear projection head, whose output is the embedding."""

    def transform(self, X: ArrayLike) -> np.ndarray:
        Z = super().transform(X)
        return (Z.astype(np.float64) @ self.head_).astype(Z.dtype)

    def _initial(self, random: np.random.Generator) -> list[np.ndarray]:
        encoder, width = super()._initial(random), self.n_features_in_
        return [*encoder, (random.uniform(-1, 1, (width, HEAD)) / width**0.5).astype(np.float32)]

    def _step(self, pairs: Pairs, weights: list[torch.Tensor]) -> tuple[float, list[torch.Tensor]]:
        w1, b1, w2, b2, head = tracked = [weight.detach().requires_grad_() for weight in weights]
        x = pairs.stacked()
        z = x @ head + torch.relu(x @ w1.T + b1) @ (w2 @ head) + b2 @ head
        loss, d_gram = nt_xent(z.detach() @ z.detach().T, self.temperature)
        return loss, list(torch.autograd.grad(z, tracked, 2 * d_gram @ z.detach()))

    def _reordered(self, weights: list[np.ndarray], features: np.ndarray) -> list[np.ndarray]:
        return [*super()._reordered(weights[:-1], features), weights[-1][features]]

    def _keep(self, weights: list[np.ndarray]) -> None:
        super()._keep(weights[:-1])
        self.head_ = weights[-1]


VARIANTS = {"plain": DebiasCLR, "masked": MaskedDebiasCLR, "headed": HeadedDebiasCLR}


def as_variant(debiaser: DebiasCLR, variant: str) -> DebiasCLR:
    """A copy as the variant `plain`, `masked` or `headed`, with its settings and any fit."""
    copy: DebiasCLR = VARIANTS[variant]()
    for name, value in vars(debiaser).items():
        setattr(copy, name, value)
    return copy
