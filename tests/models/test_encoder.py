import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import StandardScaler

from bakeoff.data.frames import to_table
from bakeoff.models.encoder import Encoder


def coordinates(training, new):
    return Encoder.fit(to_table(training), ranks=False).encode(to_table(new))[0]


@given(st.integers(0, 999), st.integers(100, 3000))
def test_bell_shaped_sorted_and_rare_columns_are_simply_standardised(seed, rows):
    rng = np.random.default_rng(seed)
    X = np.column_stack((rng.normal(5e6, 3, rows), np.arange(rows), np.arange(rows) == 1))
    np.testing.assert_allclose(coordinates(X, X), StandardScaler().fit_transform(X), atol=1e-4)


@given(st.integers(0, 999), st.sampled_from([1e-160, 1, 1e100]))
def test_far_values_keep_their_order_and_leave_the_others_their_room(seed, unit):
    X = np.random.default_rng(seed).normal(size=(200, 1))
    X[:3, 0] = 30, 1000, 999_999_999
    found = coordinates(X * unit, X * unit)[:, 0]
    assert (found.argsort() == X[:, 0].argsort()).all()
    assert found[3:].std() > 0.45 and found.max() < 10
