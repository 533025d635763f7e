"""A difference in rounding stays small on its way through selection and training."""

import numpy as np

from debias_clr import DebiasCLR
from debias_clr.debiasers.selection import SensitiveFeatures
from debias_clr.debiasers.ties import restore_ties


def nudged(X, random):
    return X * (1 + 1e-6 * random.standard_normal(X.shape))


def test_rounding_among_stays_with_the_same_text_does_not_decide_the_selection(random):
    X, y = random.normal(size=(30, 200))[random.integers(30, size=400)], np.arange(400) % 2
    first, second = (SensitiveFeatures(random_state=0).fit(Z, y) for Z in (X, nudged(X, random)))
    assert (first.support_ != second.support_).sum() <= 2


def test_a_dense_column_far_from_zero_keeps_its_values(random):
    X = 1e9 + random.normal(size=(1000, 1))
    restore_ties(X)
    assert len(np.unique(X)) > 900


def test_selecting_one_other_feature_moves_the_encoder_far_less_than_another_seed(random):
    X, groups = random.normal(size=(80, 200)), np.arange(80) % 2
    selected = np.arange(200) % 2 == 0
    swapped = selected ^ np.isin(np.arange(200), [0, 199])

    def shift(mask, seed):
        model = DebiasCLR(0.2, 20, random_state=seed, hidden=8, learning_rate=4)
        return model.fit(X, sensitive_features=groups, selected=mask).transform(X) - X

    by_swap, by_seed = (
        np.abs(shift(*other) - shift(selected, 0)).mean() for other in ((swapped, 0), (selected, 1))
    )
    assert by_swap < by_seed / 5
