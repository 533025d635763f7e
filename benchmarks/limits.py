"""What this machine can multiply, and which libraries do it."""

import timeit
from functools import partial

import numpy as np
import pandas as pd
import torch
from threadpoolctl import threadpool_info

from debias_clr.matmul import linear

ROWS, TERMS = 2048, 512


def table() -> pd.DataFrame:
    x = torch.randn(ROWS, TERMS)
    blas = ", ".join(
        sorted({each["internal_api"] for each in threadpool_info() if each["user_api"] == "blas"})
    )
    products = {
        "ours, float32": partial(linear, x, x),
        "ours, bfloat16": partial(linear, x.bfloat16(), x.bfloat16()),
        "torch, float32": partial(torch.mm, x, x.T.clone()),
        "torch, float64": partial(torch.mm, x.double(), x.double().T),
        f"NumPy ({blas}), float64": partial(np.matmul, x.double().numpy(), x.double().numpy().T),
    }
    return pd.DataFrame(
        {
            "product": name,
            "GFLOP/s": 2e-9 * ROWS**2 * TERMS / min(timeit.repeat(call, number=1, repeat=20)),
        }
        for name, call in products.items()
    )
