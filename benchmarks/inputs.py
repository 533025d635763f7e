"""Synthetic inputs, which nothing was tuned on."""

import gzip
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import yaml
from pyarrow import csv

from debias_clr.project import project_file
from debias_clr.synthetic import CODES, write_extract

MODEL, WIDTH = "distilbert/distilbert-base-uncased", 2136
ROUNDS = 84  # About 500 readings a stay. The shipped extract has 390.
MINUTES_APART = dict.fromkeys(("patient", "diagnosis", "treatment"), 60)
MINUTES_APART |= {"vitalPeriodic": 5, "vitalAperiodic": 20, "nurseCharting": 10}
IDS = ["patientunitstayid", "patienthealthsystemstayid", "uniquepid"]


def synthetic_study(folder: Path, stays: int, suffix: str = ".csv", **settings: object) -> Path:
    own = folder / f"synthetic-{stays}"
    if not own.exists():
        write_extract(own, stays, ROUNDS, seed=stays, suffix=suffix)
        shutil.copy(CODES, own)
    study = {"name": own.name, "source": {"format": "tables", "path": "."}, "ccsr": CODES.name}
    (own / "study.yaml").write_text(yaml.safe_dump(study | {"text_model": MODEL} | settings))
    return own / "study.yaml"


def eicu_study(folder: Path, copies: int) -> Path:
    """The shipped demo so many times over, with its hourly rows every five minutes.

    That gives eICU's own columns, and about its readings per stay.
    """
    own = folder / f"eicu-{copies}"
    own.mkdir(parents=True, exist_ok=True)
    for name, every in MINUTES_APART.items():
        table = pd.read_csv(project_file("data", "eicu-demo", f"{name}.csv.gz"), dtype="str")
        offsets = table.columns.intersection(["observationoffset", "nursingchartoffset"])
        table = pd.concat(
            table.assign(**{offset: table[offset].astype(int) + minutes for offset in offsets})
            for minutes in range(0, 60, every)
        )
        with gzip.open(own / f"{name}.csv.gz", "wb", compresslevel=1) as stream:
            for copy in range(copies):
                ids = {key: table[key] + f"{copy:02}" for key in table.columns.intersection(IDS)}
                rows = pa.Table.from_pandas(table.assign(**ids), preserve_index=False)
                csv.write_csv(rows, stream, csv.WriteOptions(include_header=copy == 0))
    study = {"name": own.name, "source": {"format": "eicu", "path": "."}}
    (own / "study.yaml").write_text(yaml.safe_dump(study))
    return own / "study.yaml"


def features(rows: int, width: int = WIDTH) -> tuple[np.ndarray, np.ndarray]:
    """Correlated columns, and a group of 40% that differs a little along one direction."""
    random = np.random.default_rng(rows)
    latent, groups = random.standard_normal((rows, 30), np.float32), random.random(rows) < 0.4
    latent[:, 0] += groups
    X = random.standard_normal((rows, width), np.float32)
    X += latent @ random.standard_normal((30, width), np.float32)
    return X, groups.astype(int)
