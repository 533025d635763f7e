"""The same work by stock library calls, as a competent user would write it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from imblearn.over_sampling import SMOTE
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import mutual_info_classif
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from debias_clr.cohort.vitals import PLAUSIBLE
from debias_clr.debiasers.encoder import initial_weights
from debias_clr.debiasers.lars import Lars
from debias_clr.features import lstm
from debias_clr.study import Autoencoder, Training
from tests import oracles


def read(folder: Path) -> tuple:
    """Joins and cleans a tidy extract. It checks nothing, and cuts no report."""
    stays = pd.read_csv(
        folder / "stays.csv", parse_dates=["admitted", "discharged"], index_col="stay_id"
    )
    vitals = pd.read_csv(folder / "vitals.csv", parse_dates=["time"]).join(
        stays[["admitted", "discharged"]], "stay_id"
    )
    vitals["hours"] = (vitals["time"] - vitals["admitted"]) / pd.Timedelta(hours=1)
    limits = pd.DataFrame(PLAUSIBLE).T.loc[vitals["vital"]].to_numpy().T
    vitals = vitals[
        vitals["value"].between(*limits)
        & vitals["time"].between(vitals["admitted"], vitals["discharged"])
    ]
    texts = [
        pd.read_csv(folder / f"{name}.csv").groupby("stay_id")[column].agg(" ".join)
        for name, column in (("diagnoses", "code"), ("reports", "text"))
    ]
    return stays, texts, vitals.groupby(["stay_id", "vital", "hours"])["value"].mean()


@torch.inference_mode()
def embed(texts: Sequence[str], name: str) -> np.ndarray:
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model, parts = (
        AutoTokenizer.from_pretrained(name),
        AutoModel.from_pretrained(name),
        [],
    )
    for start in range(0, len(texts), 32):
        batch = tokenizer(
            list(texts[start : start + 32]), padding=True, truncation=True, return_tensors="pt"
        )
        mask = batch["attention_mask"][..., None]
        parts.append((model(**batch).last_hidden_state * mask).sum(1) / mask.sum(1))
    return torch.cat(parts).numpy()


def autoencode(series: np.ndarray, epochs: int) -> None:
    settings = Autoencoder()
    z = ((series - series.mean()) / series.std())[..., None].astype(np.float32)
    model = lstm.network(series.shape[1], settings.units)
    model.compile("adam", "mse", jit_compile=False)
    model.fit(z, z, batch_size=settings.batch_size, epochs=epochs, verbose=0)


def information(X: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return mutual_info_classif(X, groups, random_state=0)


def balance(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return SMOTE(random_state=0).fit_resample(X, y)


def train(X: np.ndarray, groups: np.ndarray, sensitive: np.ndarray, epochs: int) -> None:
    """On rows that are already balanced."""
    s = Training()
    means = np.stack([X[groups == group].mean(axis=0) for group in (0, 1)])
    x, swapped = torch.tensor(X), torch.tensor(np.where(sensitive, means[1 - groups], X))
    weights = [
        torch.tensor(w, requires_grad=True)
        for w in initial_weights(X.shape[1], s.hidden, np.random.default_rng(0))
    ]
    lars = Lars([w.data for w in weights], s.learning_rate, s.momentum, s.weight_decay, s.trust)
    for _ in range(epochs):
        for rows in torch.randperm(len(X)).split(s.batch_size):
            pair = (oracles.encoder(part[rows], *weights) for part in (x, swapped))
            lars.step(torch.autograd.grad(oracles.nt_xent(*pair, s.temperature), weights))


def classify(X: np.ndarray, y: np.ndarray, X_test: np.ndarray) -> None:
    """On rows that are already balanced."""
    scaled = LogisticRegression(max_iter=500), SVC(), MLPClassifier((64,), random_state=0)
    models = [make_pipeline(StandardScaler(), model) for model in scaled]
    for model in (
        KNeighborsClassifier(),
        RandomForestClassifier(random_state=0, n_jobs=-1),
        *models,
    ):
        model.fit(X, y)
        (model.predict_proba if hasattr(model, "predict_proba") else model.decision_function)(
            X_test
        )


def fairness(y: np.ndarray, predicted: np.ndarray, groups: np.ndarray, draws: int) -> pd.Series:
    from fairlearn import metrics

    rates = metrics.selection_rate, metrics.true_positive_rate, metrics.false_positive_rate
    frame = metrics.MetricFrame(
        metrics={rate.__name__: rate for rate in rates},
        y_true=y,
        y_pred=predicted,
        sensitive_features=groups,
        n_boot=draws,
        ci_quantiles=[0.025, 0.975],
        random_state=0,
    )
    return frame.difference()
