"""The paper's five classifiers, set up as in the authors' notebook."""

import warnings
from functools import partial

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

from debias_clr.cores import threads

MODELS = ("knn", "lr", "svm", "mlp", "rf")
UNSCALED = ("knn", "rf")
# kNN and the SVM are quadratic. With more training rows than this, kNN searches a random sample of
# that size, and the SVM's kernel is Nyström's approximation on so many landmarks.
EXACT_UP_TO, LANDMARKS = 5000, 1000


def predict_with_each(
    X: np.ndarray,
    y: np.ndarray,
    X_test: np.ndarray,
    settings: dict,
    names: tuple[str, ...] = MODELS,
) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Fit each classifier on `X` and `y`, and give its labels and scores for `X_test`."""
    plain = X.astype(np.float32, copy=False), X_test.astype(np.float32, copy=False)
    scaler = StandardScaler().fit(plain[0])
    scaled = [scaler.transform(part) for part in plain]
    # SVC's default kernel, as one matrix product in place of libsvm's loop over pairs.
    gamma = 1 / (X.shape[1] * (scaled[0].var() or 1))
    models = {
        "knn": KNeighborsClassifier(min(settings["knn_neighbors"], len(X))),
        "lr": LogisticRegression(C=settings["lr_c"], max_iter=settings["lr_iterations"]),
        "svm": SVC(C=settings["svm_c"], kernel=partial(rbf_kernel, gamma=gamma)),
        "mlp": MLPClassifier(
            (settings["mlp_units"],),
            max_iter=settings["mlp_iterations"],
            random_state=settings["seed"],
        ),
        "rf": RandomForestClassifier(
            settings["rf_trees"], n_jobs=threads(), random_state=settings["seed"]
        ),
    }
    rows: dict[str, np.ndarray | slice] = dict.fromkeys(MODELS, slice(None))
    if len(X) > EXACT_UP_TO:
        rows["knn"] = np.random.default_rng(settings["seed"]).permutation(len(X))[:EXACT_UP_TO]
        models["svm"] = make_pipeline(
            Nystroem(gamma=gamma, n_components=LANDMARKS, random_state=settings["seed"]),
            LinearSVC(C=settings["svm_c"], loss="hinge", random_state=settings["seed"]),
        )
    predictions = {}
    for name in names:
        model = models[name]
        train, test = plain if name in UNSCALED else scaled
        # The limits on iterations are part of the authors' method.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(train[rows[name]], y[rows[name]])
        if hasattr(model, "decision_function"):
            score, threshold = model.decision_function(test), 0.0
        else:  # A forest's threads add up its votes in any order, and equal votes must tie.
            score, threshold = model.predict_proba(test)[:, 1].round(12), 0.5
        predictions[name] = (score > threshold).astype(int), score
    return predictions
