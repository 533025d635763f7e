import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.utils.estimator_checks import parametrize_with_checks

import oracles
from debias_clr import DebiasCLR, DebiasCLRPlus, InputError
from debias_clr.debiasers.lars import Lars

SAVED = Path(__file__).parent / "saved-format-1"


@pytest.fixture
def data(random):
    groups = np.arange(60) % 2
    return random.normal(size=(60, 8)) + np.outer(groups, np.arange(8) % 2), groups


def fitted(X, groups, **settings):
    settings = {"epochs": 5, "hidden": 6, "random_state": 0} | settings
    return DebiasCLR(**settings).fit(X, sensitive_features=groups)


def test_whole_training_equals_the_plain_loop(data):
    X, groups = data
    start, model = fitted(X, groups, epochs=0), fitted(X, groups, epochs=20, learning_rate=4.0)
    weights = [torch.tensor(w).double() for w in (start.w1_, start.b1_, start.w2_, start.b2_)]
    pair = torch.tensor(X), torch.tensor(oracles.counterfactuals(X, groups, model.sensitive_))
    lars, losses = Lars(weights, 4.0, 0.9, 1e-4, 1e-3), []
    for _ in range(20):
        tracked = [w.clone().requires_grad_() for w in weights]
        loss = oracles.nt_xent(*(oracles.encoder(x, *tracked) for x in pair), 0.5)
        lars.step(torch.autograd.grad(loss, tracked))
        losses.append(loss.item())
    np.testing.assert_allclose(model.loss_curve_, losses, atol=1e-5)
    np.testing.assert_allclose(model.transform(X), oracles.encoder(pair[0], *weights), atol=1e-4)
    assert losses[-1] < losses[0] - 0.05


def test_steps_count_the_batches_of_the_balanced_rows(data):
    groups = np.arange(60) < 10  # SMOTE makes 100 rows.
    assert fitted(data[0], groups, batch_size=40).n_steps_ == 5 * 3


def test_cutout_acts_in_training_only(data):
    X, groups = data
    untrained = [fitted(X, groups, epochs=0, cutout=share).transform(X) for share in (0, 0.5)]
    trained = [fitted(X, groups, cutout=share).transform(X) for share in (0, 0.5)]
    assert np.array_equal(*untrained)
    assert not np.allclose(*trained)


def test_rows_with_no_group_do_not_enter_the_fit(data):
    X, groups = data
    padded = fitted(np.vstack([X, X[:5] * 100]), [*groups, *[None] * 5])
    np.testing.assert_array_equal(padded.transform(X), fitted(X, groups).transform(X))


def test_saving_keeps_everything(data, tmp_path):
    X = pd.DataFrame(data[0], columns=list("abcdefgh"))
    model = fitted(X, np.array(["f", "m"])[data[1]], cutout=0.2)
    model.save(tmp_path)
    loaded = DebiasCLR.load(tmp_path)
    np.testing.assert_array_equal(loaded.transform(X), model.transform(X))
    assert (loaded.get_params(), loaded.groups_) == (model.get_params(), ["f", "m"])


@pytest.mark.parametrize("kind", [DebiasCLR, DebiasCLRPlus])
def test_a_debiaser_saved_in_format_1_gives_the_same_embeddings(kind):
    case = json.loads((SAVED / kind.__name__ / "expected.json").read_bytes())
    np.testing.assert_allclose(
        kind.load(SAVED / kind.__name__).transform(case["X"]), case["Z"], atol=1e-12
    )


def test_bad_input_is_an_input_error(data, tmp_path):
    X, groups = data
    for cause, call in {
        "cutout": lambda: fitted(X, groups, cutout=1.5),
        "NaN": lambda: fitted(X * np.nan, groups),
        "3 groups": lambda: fitted(X, np.arange(60) % 3),
        "two are needed in each group": lambda: fitted(X, np.arange(60) < 1),
        "expecting 8 features": lambda: fitted(X, groups).transform(X[:, :3]),
        "cannot be loaded": lambda: DebiasCLR.load(tmp_path),
    }.items():
        with pytest.raises(InputError, match=cause):
            call()


class WithGroups:
    """scikit-learn's checks pass no attribute."""

    def fit(self, X, y=None):
        rows = X.shape[0] if hasattr(X, "shape") else len(np.asarray(X))
        return super().fit(X, y, sensitive_features=np.arange(rows) % 2)


class Contrastive(WithGroups, DebiasCLR):
    pass


class Plus(WithGroups, DebiasCLRPlus):
    pass


@parametrize_with_checks([Contrastive(epochs=2, hidden=4, random_state=0), Plus(0, permutations=3)])
def test_scikit_learns_estimator_checks(estimator, check):
    check(estimator)
