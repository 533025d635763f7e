"""An adversarial encoder (after Edwards and Storkey, 2015), as a peer."""

from typing import ClassVar, Self

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.optim import Adam

from debias_clr.debiasers.components import Bottleneck, standardise
from debias_clr.debiasers.inputs import rows_with_a_group
from debias_clr.grid import on_grid
from debias_clr.saving import Saveable

COMPONENTS, CODE, ADVERSARY = 128, 64, 32
ADVERSARY_TURNS = 3
BETAS = 0.5, 0.999


class AdversarialEncoder(Saveable):
    """A linear autoencoder on leading principal components, whose code an MLP tries to classify.

    They take turns. The encoder gains by reconstructing, and by raising the MLP's loss.
    """

    _parameter_constraints: ClassVar[dict] = {}

    def __init__(
        self, steps: int = 300, weight: float = 5.0, random_state: int | None = None
    ) -> None:
        self.steps = steps
        self.weight = weight
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None, *, sensitive_features: ArrayLike) -> Self:
        """Fit on the rows that are in one of two groups. `y` is unused."""
        X, groups, _ = rows_with_a_group(self, X, sensitive_features)
        components = Bottleneck(COMPONENTS).fit(X)
        self.mean_, self.scale_ = components.mean_, components.scale_
        self.axes_ = components.axes_ / components.scores(X).std()
        x, labels = torch.tensor(on_grid(self._inputs(X), 2.0**-10)), torch.tensor(groups).double()
        balance = torch.tensor(len(groups) / 2 / np.bincount(groups)[groups])
        random, width = np.random.default_rng(self.random_state), x.shape[1]
        size = min(CODE, max(1, 3 * width // 4))
        encode, decode, hidden, readout = (
            torch.tensor(random.normal(size=shape) / (2 * shape[0] ** 0.5), requires_grad=True)
            for shape in ((width, size), (size, width), (size, ADVERSARY), (ADVERSARY,))
        )
        adversary = Adam([hidden, readout], 0.02, BETAS)
        encoder = Adam([encode, decode], 0.003, BETAS)

        def guessing(code: torch.Tensor) -> torch.Tensor:
            return cross_entropy(torch.tanh(code @ hidden) @ readout, labels, balance)

        for _ in range(self.steps):
            code = x @ encode
            for _ in range(ADVERSARY_TURNS):
                _descend(adversary, guessing(code.detach()))
            _descend(encoder, (code @ decode - x).square().mean() - self.weight * guessing(code))
        self.encoder_ = encode.detach().numpy()
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        """Each row's code, which has at most 64 features."""
        return (self._inputs(X) @ self.encoder_).astype(X.dtype)

    def _inputs(self, X: np.ndarray) -> np.ndarray:
        return standardise(X, self.mean_, self.scale_) @ self.axes_.T


def _descend(optimizer: Adam, loss: torch.Tensor) -> None:
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    for weight in optimizer.param_groups[0]["params"]:
        weight.data = on_grid(weight.data)
