"""Cells to bins."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bakeoff.data.table import Column, Table
from bakeoff.models.trees.bins import Bins


def numbers(values):
    return Table((Column("x", "numeric"),), np.array(values, float)[:, None])


def levels(codes, n_levels):
    column = Column("x", "categorical", tuple(map(str, range(n_levels))))
    return Table((column,), np.array(codes, float)[:, None])


@given(st.integers(0, 999), st.integers(1, 900), st.integers(0, 3), st.integers(2, 255))
def test_bins_keep_the_order_and_part_values_while_they_can(seed, rows, decimals, most):
    rng = np.random.default_rng(seed)
    values = np.where(rng.random(rows) < 0.1, np.nan, rng.normal(size=rows).round(decimals))
    bins = Bins.fit(numbers(values), most)
    binned, known = bins.apply(numbers(values))[0], ~np.isnan(values)
    assert (binned == np.where(known, 1 + np.searchsorted(bins.cuts, values), 0)).all()
    assert len(set(binned[known])) == min(most, len(set(values[known])))
    assert binned.max() < bins.n_bins[0]


def test_bins_of_a_long_column_hold_equal_shares():
    table = numbers(np.sort(np.random.default_rng(0).lognormal(size=150_000)))
    np.testing.assert_allclose(np.bincount(Bins.fit(table, 10).apply(table)[0])[1:], 15_000, 0.03)


def test_a_common_value_has_a_bin_to_itself():
    table = numbers([*range(-503, 500), *[0] * 1000])
    binned = Bins.fit(table, 16).apply(table)[0]
    assert (binned == binned[-1]).sum() == 1001


def test_neighbouring_floats_are_parted():
    table = numbers([1, np.nextafter(1, 2)])
    assert Bins.fit(table).apply(table).tolist() == [[1, 2]]


def test_rare_levels_share_a_bin_and_unseen_ones_are_missing():
    bins = Bins.fit(levels([*range(9_999), 7, 7, 5000], 10_000))
    binned = bins.apply(levels([7, 5000, 0, 9_000, 9_998, 9_999, np.nan], 10_000))
    assert binned.tolist() == [[1, 2, 3, 255, 255, 0, 0]]
    assert bins.n_bins.tolist() == [256]
