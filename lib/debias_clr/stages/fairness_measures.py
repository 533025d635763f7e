"""The measures that need more than the flags, for the long-stay model on the first split."""

import numpy as np
import pandas as pd

from debias_clr.absence import attempt
from debias_clr.debiasers.algorithm1_counterfactuals import Counterfactuals
from debias_clr.debiasers.selection import SensitiveFeatures
from debias_clr.errors import TooFewError
from debias_clr.evaluation.cells import fewest_patients
from debias_clr.fairness import (
    calibration_by_group,
    decompose_gap,
    individual_fairness,
    unawareness,
)
from debias_clr.fairness.comparison import configured
from debias_clr.fairness.counterfactual import flips
from debias_clr.fairness.means import group_means
from debias_clr.fairness.risk_model import logistic
from debias_clr.stages.dataset import Dataset, Setup
from debias_clr.stages.fairness import named_features
from debias_clr.stages.gap_rows import ALL, among, groups_of, mean_rows
from debias_clr.stages.risk_models import Chain, chains, held_out, long_stay, setup_of
from debias_clr.stages.rows import basis, estimate
from debias_clr.stages.run import Run
from debias_clr.stages.selection import select


def table(run: Run, data: Dataset) -> pd.DataFrame:
    """Calibration, individual and counterfactual fairness for each embedding; for raw also
    unawareness and the parts of the outcome's own gap."""
    rows, split = [], run.study.leakage.splits[0]
    for column in (each.column for each in run.study.attributes):
        of = _Measures(run, data, setup_of(run, column, split))
        made, selector = (
            chains(run, data, column, (split,)),
            select(run, data, [of.setup])[of.setup],
        )
        raw = made["raw", split]
        for (name, _), chain in made.items():
            found = {
                "excess_risk": attempt(of.calibration, chain),
                "neighbour_difference": attempt(of.individual, chain, raw),
                "flip_other_mean": attempt(of.counterfactual, chain, selector),
            }
            if name == "raw":
                found["changed_share"] = attempt(of.unawareness, raw)
                rows += of.parts(raw)
            for metric, means in found.items():
                rows += mean_rows(means, [metric], attribute=column, embedding=name)
    return pd.DataFrame(rows).assign(protocol="held_out")


def explanation(run: Run, data: Dataset) -> pd.DataFrame:
    """The interpretable model's weights, and each feature's part in the gap of mean log odds."""
    named, y, rows = named_features(run, data), long_stay(data), []
    for column in (each.column for each in run.study.attributes):
        train = data.fitting_rows(setup_of(run, column, run.study.leakage.splits[0]))
        groups = data.groups(column)[train]
        model = configured("interpretable_model", 0.5, run.study.fairness.model_dump())
        if train.any():
            model = attempt(model.fit, named[train], y[train], sensitive_features=groups)
        keys = {"attribute": column} | basis(data.patients[train], 1 - groups)
        for feature in named:
            values: list = [TooFewError("too few stays")] * 2
            if hasattr(model, "explanation_"):
                weight, first, second = model.explanation_.loc[feature]
                values = [weight, first - second]
            for metric, value in zip(("weight", "gap_in_log_odds"), values, strict=True):
                rows.append(estimate(metric, value, **keys, feature=feature))
    return pd.DataFrame(rows).assign(protocol="held_out")


class _Measures:
    def __init__(self, run: Run, data: Dataset, setup: Setup) -> None:
        self.run, self.data, self.setup = run, data, setup
        self.test, self.y = held_out(data, setup), long_stay(data)
        self.X = data.X[self.test]
        # Labels in place of codes, so that the tables name the groups.
        self.labels = (
            data.stays[setup.attribute].where(data.groups(setup.attribute) >= 0).to_numpy()
        )

    def given(self, rows: np.ndarray) -> dict:
        among(groups_of(self.data, self.setup.attribute), rows)
        draws, seed = self.run.draws
        who = {"sensitive_features": self.labels[rows], "patients": self.data.patients[rows]}
        return who | {"draws": draws, "random_state": seed}

    def calibration(self, chain: Chain) -> pd.DataFrame:
        """Outcome minus risk, plus risk, is a group's share of long stays, and gives that away."""
        given, y = self.given(self.test), self.y[self.test]
        table = calibration_by_group(y, chain.risks(self.X), **given)
        cases = fewest_patients(given["patients"], given["sensitive_features"], y)
        return table.assign(fewest=table["fewest"].clip(upper=cases))

    def individual(self, chain: Chain, raw: Chain) -> pd.DataFrame:
        """Every embedding is judged by the raw one's neighbours, so that they can be compared."""
        given = self.given(self.test) | {"neighbors": self.run.study.fairness.neighbors}
        return individual_fairness(raw.model.transform(self.X), chain.risks(self.X), **given)

    def counterfactual(self, chain: Chain, selector: SensitiveFeatures) -> pd.DataFrame:
        groups = among(groups_of(self.data, self.setup.attribute), self.test)
        means = Counterfactuals.of(*self.data.fitting(self.setup), selector.support_).means
        measures = flips(chain.predict, self.X, groups.codes, means, selector.support_)
        return group_means(measures, groups, self.data.patients[self.test], *self.run.draws)

    def unawareness(self, raw: Chain) -> pd.DataFrame:
        """Cross-fitted over all stays. The components saw no label."""
        settings, everyone = self.run.study.fairness, np.arange(len(self.y))
        model = {"estimator": logistic(settings.c), "threshold": raw.model.threshold_}
        X = raw.model.transform(self.data.X)
        return unawareness(X, self.y, **model, folds=settings.folds, **self.given(everyone))

    def parts(self, raw: Chain | TooFewError) -> list[dict]:
        """Of the gap in long stays among the fitting stays: first group minus second."""
        train = np.flatnonzero(self.data.fitting_rows(self.setup))
        groups, patients = self.data.groups(self.setup.attribute)[train], self.data.patients[train]

        def split(raw: Chain) -> pd.DataFrame:
            given: dict = self.given(train) | {"sensitive_features": groups}
            return decompose_gap(raw.model.transform(self.data.X[train]), self.y[train], **given)

        keys = {"attribute": self.setup.attribute, "embedding": "raw", "group": ALL}
        keys |= basis(patients, self.y[train], groups)
        keys["denominator"] = np.bincount(groups, minlength=2).min()
        if isinstance(found := attempt(split, raw), TooFewError):
            return [estimate("total_gap", found, **keys)]
        return [keys | {"metric": f"{part}_gap"} | dict(line) for part, line in found.iterrows()]
