import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive_splits import every_split, gini
from sklearn.datasets import make_classification
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.metrics import brier_score_loss
from support import mixed

from bakeoff import Forest
from bakeoff.models.trees.forest_trees import LEAF, goes_right


@given(st.integers(0, 9999), st.integers(15, 250), st.integers(2, 5), st.sampled_from([0, 0.2]))
def test_a_tree_finds_the_split_of_a_naive_search(seed, rows, classes, missing):
    X, y = mixed(seed, rows, classes, missing)
    X = X if classes == 2 else X[["length", "count", "size"]]  # sets are exact for two classes
    forest = Forest(trees=1, thresholds="best", columns=X.shape[1], min_rows=1).fit(X, y)
    root, sets = forest.grove_.nodes[0], forest.grove_.bin_sets
    codes = forest.bins_.apply(forest._encoded(X))[root["column"]]
    right = np.array([goes_right(sets, root["test"], code) for code in codes], bool)
    best = min(gini(y, left) for name in X for left in every_split(X[name]))
    assert gini(y, right) == pytest.approx(best)


@pytest.mark.parametrize("thresholds", ["best", "random"])
def test_one_tree_learns_its_rows_by_heart(thresholds):
    X, y = mixed(rows=200, classes=5, missing=0.3)
    X["row"] = np.random.default_rng(0).random(len(y))
    assert Forest(trees=1, thresholds=thresholds, min_rows=1).fit(X, y).score(X, y) == 1


@pytest.mark.parametrize(
    ("thresholds", "peer"), [("best", RandomForestClassifier), ("random", ExtraTreesClassifier)]
)
def test_agrees_with_scikit_learn(thresholds, peer):
    X, y = make_classification(3000, 9, n_informative=5, flip_y=0.1, random_state=0)
    ours = Forest(trees=100, thresholds=thresholds, columns=3, min_rows=1)
    p, q = (
        model.fit(X[:1000], y[:1000]).predict_proba(X[1000:])[:, 1]
        for model in (ours, peer(100, random_state=0))
    )
    assert np.abs(p - q).mean() < 0.05
    assert brier_score_loss(y[1000:], p) == pytest.approx(brier_score_loss(y[1000:], q), rel=0.07)


def out_of_bag_accuracy(forest, y):
    return np.mean(forest.classes_[forest.seen_][forest.held_out_.argmax(axis=1)] == y)


def test_out_of_bag_rows_are_unseen_and_groups_stay_whole():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(300), 3)
    X, y = rng.random((300, 4))[groups], rng.integers(2, size=300)[groups]
    forest = Forest(trees=20, min_rows=1)
    assert out_of_bag_accuracy(forest.fit(X, y), y) > 0.9  # the copies give it away
    assert out_of_bag_accuracy(forest.fit(X, y, groups=groups), y) < 0.6


@pytest.mark.parametrize("trees", [2, 3, 7])
def test_every_row_has_an_out_of_bag_vote(trees):
    forest = Forest(trees=trees, max_rows=40).fit(*mixed())
    np.testing.assert_allclose(forest.held_out_.sum(axis=1), 1)
    assert forest.facts()["trees"] == trees
    assert forest.facts()["nodes"] < 2 * 40 * trees


def test_noise_gets_large_leaves_and_a_clean_pattern_small_ones():
    rng = np.random.default_rng(0)
    X = rng.random((2000, 3))
    noisy = rng.random(len(X)) < 0.3 + 0.4 * X[:, 0]
    chessboard = (X[:, :2] * 6).astype(int).sum(axis=1) % 2
    assert Forest(trees=10).fit(X, noisy).facts()["min_rows"] >= 16
    assert Forest(trees=10).fit(X, chessboard).facts()["min_rows"] == 1


def test_leaves_hold_the_weighted_shares():
    X, y = pd.DataFrame({"same": np.ones(4)}), ["a", "a", "a", "b"]
    for unit in (1e-300, 1, 1e300):
        forest = Forest(trees=1).fit(X, y, np.array([1, 1, 2, 12]) * unit)
        np.testing.assert_allclose(forest.predict_proba(X), [[0.25, 0.75]] * 4)


def test_many_classes_cost_no_memory_per_node():
    rng = np.random.default_rng(0)
    X, y = rng.random((3000, 4)), np.arange(3000) % 1000
    forest = Forest(trees=10, thresholds="random", min_rows=1)
    forest.fit(X[:20], y[:20])  # compiles
    tracemalloc.start()
    forest.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (forest.grove_.nodes["column"] == LEAF).sum() > 5 * len(y)
    assert peak < 1.5 * forest.held_out_.nbytes
