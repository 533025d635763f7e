import numpy as np

import oracles
from debias_clr.debiasers.algorithm1_counterfactuals import Counterfactuals
from debias_clr.debiasers.cutout import cut_out


def test_algorithm_1_by_hand():
    X = np.array([[1.0, 10, 2], [3, 20, 4], [7, 30, 9]])
    rows = Counterfactuals.of(X, np.array([0, 0, 1]), np.array([True, False, True])).rows()
    assert rows.tolist() == [[7, 10, 9], [7, 20, 9], [2, 30, 3]]


def test_algorithm_1_equals_the_loop(random):
    X, groups, sensitive = (
        random.normal(size=(30, 9)),
        random.integers(2, size=30),
        np.arange(9) % 2 > 0,
    )
    expected = oracles.counterfactuals(X, groups, sensitive)
    np.testing.assert_allclose(Counterfactuals.of(X, groups, sensitive).rows(), expected)


def test_cutout_zeroes_a_fifth_of_each_row_and_leaves_the_rest(random):
    values = random.uniform(1, 2, size=(2000, 10))
    every = np.ones(values.shape[1], bool)
    masked = cut_out(values, every, 0.2, random)
    zero = masked == 0
    assert (zero.sum(axis=1) == 2).all()
    assert (masked[~zero] == values[~zero]).all()
    np.testing.assert_allclose(zero.mean(axis=0), 0.2, atol=0.03)
    assert len(np.unique(zero, axis=0)) == 45  # Every one of the C(10, 2) masks occurs.


def test_no_cutout_changes_nothing(random):
    values = random.normal(size=(5, 10))
    assert (cut_out(values, np.ones(10, bool), 0.0, random) == values).all()
