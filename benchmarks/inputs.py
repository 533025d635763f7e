"""Synthetic inputs, which nothing was tuned on."""

import shutil
from pathlib import Path

import numpy as np
import yaml

from debias_clr.synthetic import CODES, write_extract

MODEL, WIDTH = "distilbert/distilbert-base-uncased", 2136
ROUNDS = 84  # About 500 readings a stay. The shipped extract has 390.


def synthetic_study(folder: Path, stays: int, suffix: str = ".csv", **settings: object) -> Path:
    own = folder / f"synthetic-{stays}"
    if not own.exists():
        write_extract(own, stays, ROUNDS, seed=stays, suffix=suffix)
        shutil.copy(CODES, own)
    study = {"name": own.name, "source": {"format": "tables", "path": "."}, "ccsr": CODES.name}
    (own / "study.yaml").write_text(yaml.safe_dump(study | {"text_model": MODEL} | settings))
    return own / "study.yaml"


def features(rows: int, width: int = WIDTH) -> tuple[np.ndarray, np.ndarray]:
    """Correlated columns, and a group of 40% that differs a little along one direction."""
    random = np.random.default_rng(rows)
    latent, groups = random.standard_normal((rows, 30), np.float32), random.random(rows) < 0.4
    latent[:, 0] += groups
    X = random.standard_normal((rows, width), np.float32)
    X += latent @ random.standard_normal((30, width), np.float32)
    return X, groups.astype(int)
