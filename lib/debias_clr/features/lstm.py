"""The autoencoder's network and its training, step for step as Keras has them.

`tests/oracles.py` has the Keras model, whose weights these equal.
"""

import math

import numpy as np
import torch

from debias_clr.grid import on_grid
from debias_clr.matmul import device

BETAS, EPSILON = (0.9, 0.999), 1e-7  # Adam's, at Keras's defaults.
ROWS_AT_ONCE = 512


def shapes(units: int) -> list[tuple[int, ...]]:
    """Kernel, recurrent kernel and bias of the encoder and the decoder; then the readout's."""
    gates = 4 * units
    return [
        *[(1, gates), (units, gates), (gates,)],
        *[(units, gates), (units, gates), (gates,)],
        *[(units, 1), (1,)],
    ]


def initial_weights(units: int, random: np.random.Generator) -> np.ndarray:
    """Keras's default laws, drawn by NumPy, whose draws are the same on any machine."""
    parts = []
    for place, shape in enumerate(shapes(units)):
        if len(shape) == 1:  # Only the forget gate starts open.
            parts.append(np.repeat([0.0, 1, 0, 0], units) if shape[0] > 1 else np.zeros(1))
        elif place % 3 == 1:
            q, r = np.linalg.qr(random.standard_normal(shape[::-1]))
            parts.append((q * np.sign(np.diag(r))).T)
        else:
            parts.append(random.uniform(-1, 1, shape) * np.sqrt(6 / sum(shape)))
    return on_grid(np.concatenate([part.ravel() for part in parts]))


def train(series: np.ndarray, settings: dict) -> np.ndarray:
    """Adam on the squared error, with clipped gradients and a rate that falls linearly to zero."""
    units, epochs, batch_size = settings["units"], settings["epochs"], settings["batch_size"]
    random = np.random.default_rng(settings["random_state"])
    weights = _tensor(initial_weights(units, random).astype(series.dtype))
    mean, square = torch.zeros_like(weights), torch.zeros_like(weights)
    step, steps = 0, epochs * math.ceil(len(series) / batch_size)
    for _ in range(epochs):
        for batch in _tensor(random.permutation(series)).split(batch_size):
            tracked = weights.detach().requires_grad_()
            loss = (_forward(tracked, units, batch, "readout") - batch).square().mean()
            (gradient,) = torch.autograd.grad(loss, tracked)
            gradient *= (settings["clip_norm"] / gradient.norm()).clamp(max=1)
            mean.lerp_(gradient, 1 - BETAS[0])
            square.lerp_(gradient.square_(), 1 - BETAS[1])
            rate = settings["learning_rate"] * (1 - step / steps)
            step += 1
            rate *= math.sqrt(1 - BETAS[1] ** step) / (1 - BETAS[0] ** step)
            weights = on_grid(weights.addcdiv_(mean, square.sqrt().add_(EPSILON), value=-rate))
    return weights.cpu().numpy()


@torch.no_grad()
def output_of(weights: np.ndarray, units: int, layer: str, series: np.ndarray) -> np.ndarray:
    """`layer` is `encoder` or `readout`."""
    flat, batches = _tensor(weights), _tensor(series).split(ROWS_AT_ONCE)
    return torch.cat([_forward(flat, units, batch, layer) for batch in batches]).cpu().numpy()


def _tensor(values: np.ndarray) -> torch.Tensor:
    return torch.tensor(values, device=device())


def _forward(flat: torch.Tensor, units: int, series: torch.Tensor, layer: str) -> torch.Tensor:
    parts = flat.split([math.prod(shape) for shape in shapes(units)])
    w = [part.view(shape) for part, shape in zip(parts, shapes(units), strict=True)]
    code = _states([torch.addmm(w[2], x, w[0]) for x in series.unbind(1)], w[1])[-1]
    if layer == "encoder":
        return code
    # The decoder reads the same code at every step, so that product is made once.
    states = _states([torch.addmm(w[5], code, w[3])] * series.shape[1], w[4])
    return torch.stack(states, dim=1) @ w[6] + w[7]


def _states(inputs: list[torch.Tensor], recurrent: torch.Tensor) -> list[torch.Tensor]:
    """An LSTM with ReLU. `inputs` are each step's own part of the four gates."""
    states: list[torch.Tensor] = []
    cell = inputs[0].new_zeros(len(inputs[0]), len(recurrent))
    for gates in inputs:
        gates = torch.addmm(gates, states[-1], recurrent) if states else gates
        enter, forget, candidate, leave = gates.chunk(4, dim=1)
        cell = torch.addcmul(forget.sigmoid() * cell, enter.sigmoid(), candidate.relu())
        states.append(leave.sigmoid() * cell.relu())
    return states
