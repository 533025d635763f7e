"""Stays with their features, and which of them a fit may see."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from debias_clr.evaluation.splits import first_patients
from debias_clr.later import rows_of
from debias_clr.sources.extract import VITALS
from debias_clr.study import Attribute, Study

PROTOCOLS = ("held_out", "as_published")
MIN_HELD_OUT = 5  # Patients that a probe needs in each class of each held-out half.
KINDS = ("diagnosis", "procedure")
POOLED = "all phenotypes"
# The three inputs, with the blocks of features that each gives.
BLOCKS = {"diagnoses": ["diagnoses"], "reports": ["procedures"], "vitals": list(VITALS)}


@dataclass(frozen=True)
class Setup:
    """What a fit is made on. `fraction` is the share of all patients that it sees."""

    protocol: str
    split: int
    attribute: str
    fraction: float

    def keys(self) -> dict:
        return {"protocol": self.protocol, "split": self.split, "attribute": self.attribute}


def both_protocols(study: Study, protocols: tuple[str, ...] = PROTOCOLS) -> list[Setup]:
    """The setups of Tables I, III and IV."""
    return [
        Setup(protocol, split, attribute.column, fraction)
        for protocol, fraction in (("held_out", study.training_share), ("as_published", 1.0))
        if protocol in protocols
        for split in study.splits
        for attribute in study.attributes
    ]


def each_fraction(study: Study) -> list[Setup]:
    """The setups of Table II."""
    return [
        Setup("held_out", split, attribute.column, fraction)
        for split in study.splits
        for attribute in study.attributes
        for fraction in sorted(study.fractions)
    ]


@dataclass(frozen=True)
class Dataset:
    """`X` has a row for each of `stays`, and `blocks` names the input behind each column."""

    stays: pd.DataFrame
    X: np.ndarray
    blocks: np.ndarray
    attributes: tuple[Attribute, ...]

    @classmethod
    def without_features(cls, stays: pd.DataFrame, attributes: tuple[Attribute, ...]) -> "Dataset":
        return cls(stays, np.empty((len(stays), 0)), np.array([]), attributes)

    @cached_property
    def patients(self) -> np.ndarray:
        return self.stays["patient_id"].to_numpy(str)

    def groups(self, column: str) -> np.ndarray:
        """0 for the first of the two groups compared, 1 for the second, and -1 for any other."""
        return pd.Index(self.pair(column)).get_indexer(self.stays[column])

    def pair(self, column: str) -> tuple[str, str]:
        return next(each.groups for each in self.attributes if each.column == column)

    def in_first_group(self, column: str) -> np.ndarray:
        """As a label to predict: 1 or 0, and -1 for a stay in neither group."""
        groups = self.groups(column)
        return np.where(groups >= 0, 1 - groups, -1)

    def topics(self, kind: str) -> np.ndarray:
        """Each stay's phenotype as a code, -1 for none."""
        return pd.factorize(self.stays[f"{kind}_phenotype"], sort=True)[0]

    def phenotypes(self, kind: str, min_patients: int) -> dict[str, np.ndarray]:
        """A mask of the stays of each phenotype that so many patients share."""
        labels = self.stays[f"{kind}_phenotype"]
        masks = {label: (labels == label).to_numpy() for label in sorted(labels.dropna().unique())}
        return {
            k: mask for k, mask in masks.items() if len(set(self.patients[mask])) >= min_patients
        }

    def training(self, split: int, fraction: float) -> np.ndarray:
        return first_patients(self.patients, fraction, split)

    def fitting(self, setup: Setup) -> tuple[np.ndarray, np.ndarray]:
        """All that a selection or a debiaser is given: features and groups of training stays."""
        rows = self.fitting_rows(setup)
        return self.X[rows], self.groups(setup.attribute)[rows]

    def fitting_later(self, setup: Setup) -> tuple[Any, np.ndarray]:
        """The same as arguments of a stored call, which copies no row until it runs."""
        rows = self.fitting_rows(setup)
        return rows_of(self.X, rows), self.groups(setup.attribute)[rows]

    def fitting_rows(self, setup: Setup) -> np.ndarray:
        return self.training(setup.split, setup.fraction) & (self.groups(setup.attribute) >= 0)

    def fitted_patients(self, setup: Setup) -> int:
        return len(set(self.patients[self.fitting_rows(setup)]))

    def subset(self, rows: np.ndarray) -> "Dataset":
        return replace(self, stays=self.stays[rows], X=self.X[rows])
