"""A stand-in for another processor's rounding, from which `make verify` takes its tolerances."""

import os

import numpy as np

from debias_clr.errors import InputError

VARIABLE = "DEBIAS_CLR_PERTURB"
SIZE = 1e-6


def perturbation_seed() -> int | None:
    if not (given := os.environ.get(VARIABLE)):
        return None
    if not given.isdecimal():
        raise InputError(f"{VARIABLE}: expected a whole number, to seed the noise")
    return int(given)


def refuse_perturbed() -> None:
    """For results that are kept."""
    if perturbation_seed() is not None:
        raise InputError(f"These results are kept, so they may not be perturbed: unset {VARIABLE}")


def perturbed(X: np.ndarray) -> np.ndarray:
    """`X`; or, if the variable is set, each value times 1 + 10⁻⁶ z, for its own normal z."""
    if (seed := perturbation_seed()) is None:
        return X
    return (X * (1 + SIZE * np.random.default_rng(seed).standard_normal(X.shape))).astype(X.dtype)
