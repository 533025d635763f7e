"""The one matrix product that training and text embedding spend their time in."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import reduce

import torch

# Up to this many terms oneDNN adds them in order, with any instruction set and thread count.
MAX_TERMS = 512
_bfloat16 = ContextVar("bfloat16", default=False)


def device() -> torch.device:
    """CUDA when it is there. An empty `CUDA_VISIBLE_DEVICES` hides it."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def products_in(precision: str) -> Iterator[None]:
    """Under `bfloat16`, `linear` rounds its factors to that type. All else stays as it is."""
    token = _bfloat16.set(precision == "bfloat16")
    try:
        yield
    finally:
        _bfloat16.reset(token)


def linear(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    """`x @ weight.T + bias`, without gradients.

    In float32 torch calls MKL, which does not use AVX-512 on AMD processors. The oneDNN kernel
    that torch's own compiler calls does, and is twice as fast there. Long sums are cut into
    parts here, so that the result is the same to the last bit on other processors.
    """
    if _bfloat16.get():
        total = torch.nn.functional.linear(x.bfloat16(), weight.bfloat16()).to(x.dtype)
    elif x.dtype != torch.float32 or not x.is_cpu or not torch.backends.mkldnn.is_available():
        return torch.nn.functional.linear(x, weight, bias)
    else:
        parts = math.ceil(x.shape[-1] / MAX_TERMS)
        products = (
            torch.ops.mkldnn._linear_pointwise(rows, columns.contiguous(), None, "none", [], "")
            for rows, columns in zip(x.chunk(parts, -1), weight.chunk(parts, -1), strict=True)
        )
        total = reduce(torch.Tensor.add_, products)
    return total if bias is None else total.add_(bias)
