"""The encoder z = x + W₂ relu(W₁ x + b₁) + b₂, and the gradient of its contrastive loss."""

from collections.abc import Sequence

import numpy as np
import torch

from debias_clr.debiasers.equation1_nt_xent import nt_xent
from debias_clr.debiasers.pairs import Pairs
from debias_clr.matmul import linear

STRIP = 128


def initial_weights(width: int, hidden: int, random: np.random.Generator) -> list[np.ndarray]:
    """W₁, b₁, W₂ᵀ and b₂ from torch's default law, uniform within ±1/√(inputs)."""
    matrix = hidden, width
    layout = [(matrix, width), ((hidden,), width), (matrix, hidden), ((width,), hidden)]
    return [
        (random.uniform(-1, 1, shape) / inputs**0.5).astype(np.float32) for shape, inputs in layout
    ]


def encode(X: np.ndarray, weights: Sequence[np.ndarray]) -> np.ndarray:
    """Computed in float64, so that a row's result does not depend on the rows beside it."""
    w1, b1, w2, b2 = weights
    wide = X.astype(np.float64)
    return (wide + np.maximum(wide @ w1.T + b1, 0) @ w2 + b2).astype(X.dtype)


def loss_and_gradients(
    pairs: Pairs, weights: Sequence[torch.Tensor], temperature: float
) -> tuple[float, list[torch.Tensor]]:
    """NT-Xent of the encoded pairs and its exact gradient, in whichever form costs less."""
    hidden, width = weights[0].shape
    return (_low_rank if is_wide(width, hidden) else _direct)(pairs, weights, temperature)


def is_wide(width: int, hidden: int) -> bool:
    return width > 2 * hidden


def _direct(
    pairs: Pairs, weights: Sequence[torch.Tensor], temperature: float
) -> tuple[float, list[torch.Tensor]]:
    w1, b1, w2, b2 = weights
    X = pairs.stacked()
    H = linear(X, w1, b1).relu_()
    Z = linear(H, w2.T, b2).add_(X)
    loss, d_gram = nt_xent(linear(Z, Z), temperature)
    d_Z = linear(d_gram, Z.T).mul_(2)
    d_before = linear(d_Z, w2).mul_(H > 0)
    return loss, [linear(d_before.T, X.T), _total(d_before), linear(H.T, d_Z.T), _total(d_Z)]


def _low_rank(
    pairs: Pairs, weights: Sequence[torch.Tensor], temperature: float
) -> tuple[float, list[torch.Tensor]]:
    """Without forming the encodings.

    With H = [relu(·), 1] and W = [W₂ᵀ; b₂], the encodings are Z = X + H W. Their dot products
    are  Z Zᵀ = X Xᵀ + Q Hᵀ + H Qᵀ  with  Q = X Wᵀ + ½ H W Wᵀ,  and only the low-rank part has a
    gradient.
    """
    w1, b1, w2, b2 = weights
    hidden, W = len(w1), torch.cat([w2, b2[None]])
    before, projected = pairs.times(torch.cat([w1, W])).split([hidden, hidden + 1], dim=1)
    H = torch.nn.functional.pad((before + b1).relu_(), (0, 1), value=1.0)
    half_square = linear(W, W) / 2
    Q = linear(H, half_square).add_(projected)
    loss, d_gram = nt_xent(pairs.add_gram(_plus_transpose(linear(Q, H))), temperature)

    d_Q, d_H = linear(d_gram, torch.cat([H.T, Q.T])).mul_(2).chunk(2, dim=1)
    d_before = ((d_H + linear(d_Q, half_square)) * (H > 0))[:, :hidden]
    d_w1, d_W = pairs.weighted_by(torch.cat([d_before, d_Q], dim=1)).split([hidden, hidden + 1])
    d_square = linear(H.T, d_Q.T)
    d_W = d_W + linear((d_square + d_square.T) / 2, W.T)
    return loss, [d_w1, _total(d_before), d_W[:hidden], d_W[hidden]]


def _plus_transpose(square: torch.Tensor) -> torch.Tensor:
    """`square + square.T`, in place. A strip at a time fits the processor's cache."""
    for start in range(0, len(square), STRIP):
        across, down = square[start : start + STRIP, start:], square[start:, start : start + STRIP]
        total = down.contiguous().T.contiguous() + across
        across.copy_(total)
        down.copy_(total.T.contiguous())
    return square


def _total(rows: torch.Tensor) -> torch.Tensor:
    return rows.sum(0, dtype=torch.float64).to(rows.dtype)
