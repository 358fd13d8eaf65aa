"""Compiled lanes against their definitions in NumPy, and the products built on them."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bakeoff.models.compiled.argmax import consider, end_tile, position_of_largest, start_search
from bakeoff.models.compiled.jit import kernel
from bakeoff.models.compiled.lanes import (
    LANES,
    TILE,
    aligned_empty,
    constant,
    first_lane,
    largest_of,
    load,
    maximum,
    minimum,
    pair_products,
    repeat,
    store,
    sum_of,
    true_lanes,
    where,
)
from bakeoff.models.compiled.products import add_combination, dot_rows, matrix_product
from bakeoff.models.compiled.vectors import f32

SEEDS = st.integers(0, 999)


@kernel
def _everything(floats, integers, out, whole_out):
    a, b = load(floats, (0, 3)), load(floats, (1, 0))
    store(out, (0, 0), (a + b) * (1 - a) / (abs(b) + 0.5))
    store(out, (1, 0), where(a < b, maximum(a, 0), minimum(b, repeat(floats, (1, 9)))))
    store(out, (2, 0), where(a >= 1, constant(2), 3))
    p, q = load(integers, 0), load(integers, LANES)
    store(whole_out, 0, maximum(pair_products(p, q) - 1, q))
    sets = true_lanes(a > b), true_lanes(a <= b), true_lanes(a == b), true_lanes(p != q)
    return sum_of(a), largest_of(a), largest_of(p), first_lane(sets[0] | 128), sets


@given(SEEDS)
def test_compiled_lanes_do_what_numpy_does(seed):
    rng = np.random.default_rng(seed)
    floats = rng.integers(-8, 9, (2, 11)).astype(f32) / 4
    integers = rng.integers(-30_000, 30_000, 4 * LANES, np.int16).view(np.int32)
    answers = []
    for function in (_everything, _everything.function):
        out, whole_out = np.zeros((3, LANES), f32), np.zeros(LANES, np.int32)
        answers.append((function(floats, integers, out, whole_out), out, whole_out))
    np.testing.assert_equal(*answers)


def test_plain_lanes_refuse_to_pass_the_end_of_a_row():
    with pytest.raises(ValueError, match="reshape"):
        load(np.zeros((2, 12), f32), (0, 8))


def test_arrays_start_on_a_cache_line():
    assert {aligned_empty((size, 8)).ctypes.data % 64 for size in range(1, 30)} == {0}


@kernel
def _argmax(values, stored):
    search = start_search()
    for tile in range(0, len(values), TILE):
        for position in range(tile, tile + TILE, LANES):
            search = consider(search, load(values, position), stored, position)
        search = end_tile(search)
    return position_of_largest(search, stored)


@given(SEEDS, st.integers(1, 9), st.sampled_from([2, 30, 10**6]))
def test_argmax_finds_a_largest_value(seed, tiles, distinct):
    values = -np.random.default_rng(seed).integers(distinct, size=tiles * TILE).astype(f32)
    assert values[_argmax(values, np.empty_like(values))] == values.max()


@given(SEEDS, st.integers(1, 19), st.integers(0, 9), st.sampled_from([1, 2, 3, 5, 33]))
@example(0, 5, 9, 33)
def test_products(seed, rows, depth, lanes):
    rng = np.random.default_rng(seed)
    a, b = rng.random((rows, depth + 1), f32), rng.random((depth, lanes * LANES), f32)
    out = np.full((rows + 1, lanes * LANES), np.nan, f32)
    matrix_product(a, b, out[:rows])
    np.testing.assert_allclose(out[:rows], a[:, :depth] @ b, rtol=1e-5)
    assert np.isnan(out[rows]).all()

    picked, dots = rng.integers(rows, size=depth, dtype=np.int32), np.empty(depth, f32)
    dot_rows(out, picked, out[0], dots)
    np.testing.assert_allclose(dots, out[picked] @ out[0], rtol=1e-5)
    out[rows] = 1
    add_combination(out, picked, dots, out[rows])
    np.testing.assert_allclose(out[rows], 1 + dots @ out[picked], rtol=1e-5)
