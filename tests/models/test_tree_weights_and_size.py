"""ID3, C4.5 and CART under row weights, a decision rule, and tables that could exhaust memory."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import mixed

from bakeoff import C45, CART, ID3
from bakeoff.models.trees import c45, criteria, growth
from bakeoff.models.trees.logarithms import log_table
from bakeoff.models.trees.rules import outline, walk

TREES = [ID3(), C45(), CART(ccp_alpha=0.003), CART(ccp_alpha=0, min_rows=4)]
NEW = mixed(seed=1)[0]


def test_criteria_on_the_weather_table():
    """Outlook splits 9 + 5 rows into 2 + 3, 4 + 0 and 3 + 2 (Quinlan, 1993)."""
    logs, branches = log_table(14), np.array([[2.0, 3], [4, 0], [3, 2]])
    before = criteria.entropy(branches.sum(axis=0), logs)
    after = sum(branch.sum() * criteria.entropy(branch, logs) for branch in branches)
    gain, size_terms = criteria.information_gain(14 * before, after, 14.0), logs[[5, 4, 5]].sum()
    ratio = criteria.gain_ratio(gain, size_terms, 14.0, logs)
    assert (before, gain, ratio) == pytest.approx((0.940, 0.247, 0.156), abs=5e-4)


@pytest.mark.parametrize("model", TREES)
@given(st.integers(0, 999), st.integers(10, 120), st.sampled_from([0, 0.2]))
def test_whole_weights_are_repeated_rows(model, seed, rows, missing):
    X, y = mixed(seed, rows, missing=missing)
    weights = np.random.default_rng(seed).integers(1, 6, rows)
    copies = np.repeat(np.arange(rows), weights)
    expected = model.fit(X.iloc[copies], y[copies]).predict_proba(NEW)
    np.testing.assert_allclose(model.fit(X, y, weights).predict_proba(NEW), expected, atol=1e-9)


@pytest.mark.parametrize("model", TREES)
def test_tiny_and_huge_weights(model):
    X, y = mixed()
    expected = model.fit(X, y).predict_proba(NEW)
    assert (model.fit(X, y, np.full(len(y), 1e-300)).predict_proba(NEW) == expected).all()
    assert model.fit(X, y, np.full(len(y), 1e300)).score(X, y) > 0.9
    wild = 10.0 ** np.random.default_rng(0).uniform(-200, 200, len(y))
    np.testing.assert_allclose(model.fit(X, y, wild).predict_proba(NEW).sum(axis=1), 1)


@pytest.mark.parametrize("model", [ID3(min_gain=0.3), C45(), CART(ccp_alpha=0.02)])
def test_rules_name_the_class_of_least_risk(model):
    X, y = mixed(rows=400, missing=0)
    likeliest = model.fit(X, y).predict(X)
    model.costs_ = (1 - np.eye(3)) * [[1], [30], [1]]
    named = {node: rule.end.label for rule in walk(outline(model)) for node in rule.end.nodes}
    assert (model.predict(X) != likeliest).any()
    assert [named[node] for node in model.stops(X)] == model.predict(X).tolist()


def many_values(rows, values, classes, missing=0.0):
    rng = np.random.default_rng(0)
    codes = rng.integers(values, size=rows)
    y = np.where(rng.random(rows) < 0.7, codes % classes, rng.integers(classes, size=rows))
    codes[rng.random(rows) < missing] = -1
    code = pd.Categorical.from_codes(codes, [f"v{value}" for value in range(values)])
    return pd.DataFrame({"code": code, "noise": rng.random(rows)}), y


def peak_bytes(model, X, y):
    model.fit(X[:50], y[:50])  # compiles
    tracemalloc.start()
    model.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


@pytest.mark.parametrize("model", [ID3(), CART(ccp_alpha=0)])
def test_memory_is_linear_in_rows_and_values(model):
    small, large = (peak_bytes(model, *many_values(n, n // 10, 5)) for n in (2000, 20_000))
    assert large < 15 * small


def test_cart_keeps_class_counts_only_for_the_pruned_tree():
    X, y = many_values(5000, 2, 2)
    y = np.random.default_rng(1).integers(300, size=len(y))
    assert peak_bytes(CART(ccp_alpha=0.01), X, y) < len(y) * 300 * 8 / 4


@pytest.mark.parametrize("model", [ID3(), CART(ccp_alpha=0)])
def test_sparse_routes_lead_where_the_rules_say(model):
    X, y = many_values(600, 2 * growth.LONGEST_ROUTE, 3)
    assert model.fit(X[:400], y[:400]).score(X[:400], y[:400]) > 0.8
    rule_at = {node: rule for rule in walk(outline(model)) for node in rule.end.nodes}
    for value, node in zip(X["code"], model.stops(X), strict=True):
        tests = [test for test in rule_at[node].conditions if test.column.name == "code"]
        assert all(value in test.levels() for test in tests)


def test_c45_makes_linearly_many_fractions(monkeypatch):
    cases = []

    def counting(*arguments):
        grown, counts = growth.grow(*arguments)
        cases.append(grown.spans["end"][: len(grown.nodes)].max())
        return grown, counts

    monkeypatch.setattr(c45, "grow", counting)
    for rows in (2500, 25_000):
        X, y = many_values(rows, rows // 10, 3, missing=0.2)
        model = C45(prune=False).fit(X[["code"]], y)
        leaves = model.tree_.counts[1:]
        np.testing.assert_allclose(leaves.sum(axis=0), model.tree_.counts[0], rtol=0.01)
    assert cases[1] < 10 * cases[0]
