"""Gradient boosting, against LightGBM and against a naive booster."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import log_loss, roc_auc_score
from support import mixed

import bakeoff
from bakeoff import BakeoffError, Boosting
from bakeoff.data.frames import to_table
from bakeoff.data.table import Target
from bakeoff.models.trees import boosting, boosting_sparse
from bakeoff.models.trees.boosting_growth import split_gain
from bakeoff.models.trees.boosting_levels import fit_rates
from bakeoff.models.trees.boosting_loss import Rows, newton_step, sample_by_gradient


def smooth(seed, rows, classes=2, missing=0.0, columns=6):
    """Classes are ranges of a noisy function with an interaction."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns)).round(1)
    signal = X[:, 0] * X[:, 1] + np.sin(2 * X[:, 2]) + X[:, 3] + 0.5 * rng.logistic(size=rows)
    X[rng.random(X.shape) < missing] = np.nan
    return X, np.digitize(signal, np.quantile(signal, np.arange(1, classes) / classes))


def test_the_example_of_the_manual():
    X, y = [[1], [2], [3], [4]], list("aabb")
    assert split_gain.function(-1, 0.5, 0, 1, 0) == 4
    assert newton_step.function(-1, 0.5, 0) == 2
    shares = Boosting(rounds=1, learning_rate=0.1, leaves=2).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(shares[:, 0], [0.55, 0.55, 0.45, 0.45], atol=1e-3)


@pytest.mark.parametrize(
    ("classes", "missing", "l2", "weighted"),
    [(2, 0, 0, False), (2, 0.2, 3, False), (4, 0.1, 0, False), (2, 0, 1, True), (3, 0, 0, True)],
)
@pytest.mark.parametrize(("rounds", "min_rows", "tolerance"), [(8, 1, 1e-5), (50, 20, 0.02)])
def test_training_loss_is_lightgbms(classes, missing, l2, weighted, rounds, min_rows, tolerance):
    """In the long run, rounding settles some near tie in another way, and the two drift apart."""
    X, y = smooth(0, 3000, classes, missing)
    weights = np.resize([0.25, 1, 1.75], len(y)) if weighted else None
    ours = Boosting(rounds=rounds, learning_rate=0.1, leaves=12, min_rows=min_rows, l2=l2)
    theirs = lightgbm.LGBMClassifier(
        n_estimators=rounds,
        num_leaves=12,
        min_child_samples=min_rows,
        reg_lambda=l2,
        min_data_in_bin=1,
        n_jobs=1,
        verbose=-1,
    )
    expected = log_loss(y, theirs.fit(X, y, sample_weight=weights).predict_proba(X))
    loss = log_loss(y, ours.fit(X, y, weights).predict_proba(X))
    assert loss == pytest.approx(expected, rel=tolerance)


def naive_questions(frame):
    """Every set of rows that a split can take."""
    for name, cells in frame.items():
        missing = cells.isna().to_numpy()
        yield missing
        for value in cells.dropna().unique():
            if name == "word":
                yield (cells == value).to_numpy()
            else:
                yield (cells <= value).to_numpy()
                yield (cells <= value).to_numpy() | missing


def naive_booster(frame, y, weights, rounds, rate, n_leaves, l2):
    questions = list(naive_questions(frame))
    scores = np.full(len(y), np.log(weights[y].sum() / weights[~y].sum()))
    for _ in range(rounds):
        p = 1 / (1 + np.exp(-scores))
        g, h = weights * (p - y), weights * p * (1 - p)

        def merit(rows, g=g, h=h):
            return g[rows].sum() ** 2 / (h[rows].sum() + l2)

        leaves = [np.ones(len(y), bool)]
        while len(leaves) < n_leaves:
            gain, number, yes = max(
                (
                    (merit(leaf & yes) + merit(leaf & ~yes) - merit(leaf), number, yes)
                    for number, leaf in enumerate(leaves)
                    for yes in questions
                ),
                key=lambda option: option[0],
            )
            if gain <= 0:
                break
            leaf = leaves.pop(number)
            leaves += [leaf & yes, leaf & ~yes]
        for leaf in leaves:
            scores[leaf] -= rate * g[leaf].sum() / (h[leaf].sum() + l2)
    return 1 / (1 + np.exp(-scores))


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.integers(2, 7), st.integers(1, 8), st.sampled_from([0, 0.2]))
def test_equals_a_naive_booster(seed, leaves, columns, missing):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers(0, 6, (90, columns)) / 2).add_prefix("x")
    frame["word"] = rng.choice(list("abcd"), 90)
    y = (frame["x0"] + (frame["word"] == "b") + rng.normal(size=90) > 1.5).to_numpy()
    frame = frame.mask(rng.random(frame.shape) < missing)
    weights = rng.uniform(1, 2, 90)  # all different, so that no two splits tie
    model = Boosting(rounds=3, learning_rate=0.3, leaves=leaves, l2=1, min_rows=1, bins=255)
    shares = model.fit(frame, y, weights).predict_proba(frame)[:, 1]
    expected = naive_booster(frame, y, weights / weights.mean(), 3, 0.3, leaves, 1)
    np.testing.assert_allclose(shares, expected, atol=1e-5)


def test_the_best_of_many_columns_is_found_wherever_it_stands():
    X = np.random.default_rng(0).normal(size=(200, 40))
    for column in (0, 17, 39):
        y = X[:, column] > 0.3
        assert Boosting(rounds=1, learning_rate=1, leaves=2).fit(X, y).score(X, y) == 1


@pytest.mark.parametrize(("rounds", "column_share"), [(5, 1), (1, 0.6)])
def test_listing_sparse_cells_changes_nothing(rounds, column_share, monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(900, 63)) * (rng.random((900, 63)) < np.resize([0.1, 0.05, 1], 63))
    y = X.sum(axis=1) > 0
    X[rng.random(X.shape) < 0.02] = np.nan
    model = Boosting(rounds=rounds, leaves=8, column_share=column_share, row_share=0.8)
    cells = model.fit(X, y).bins_.apply(to_table(X))
    assert len(boosting_sparse.Sparse.of(cells, model.bins_.n_bins, len(X), column_share).places)
    listed = model.predict_proba(X)
    monkeypatch.setattr(boosting_sparse, "FEWEST_COLUMNS", np.inf)
    assert (model.fit(X, y).predict_proba(X) == listed).all()


def test_a_weight_of_two_is_two_copies():
    X, y = smooth(0, 300, classes=3)
    copies = np.resize([1, 2, 3], len(y))
    model = Boosting(rounds=5, leaves=4, min_rows=1)
    weighted = model.fit(X, y, copies * 1e-12).predict_proba(X)
    copied = model.fit(X.repeat(copies, axis=0), y.repeat(copies)).predict_proba(X)
    np.testing.assert_allclose(weighted, copied, atol=1e-5)


def test_weights_move_the_default_models_probabilities():
    X, y = np.random.default_rng(0).normal(size=(2000, 3)), np.arange(2000) % 2
    shares = Boosting().fit(X, y, np.where(y, 4, 1)).predict_proba(X)
    assert shares[:, 1].mean() == pytest.approx(0.8, abs=0.02)


@pytest.mark.parametrize("cut", [20, 80])
def test_missing_cells_that_training_never_saw_go_with_most_rows(cut):
    X = np.arange(100.0)[:, None]
    model = Boosting(rounds=20, leaves=2).fit(X, X[:, 0] < cut)
    assert model.predict([[np.nan]])[0] == (cut > 50)


def test_sampling_keeps_sums_and_favours_large_gradients():
    rng = np.random.default_rng(0)
    gradients = rng.exponential(size=200_000).astype(np.float32)
    labels, weights = np.zeros(len(gradients), np.int32), np.ones_like(gradients)
    rows = Rows(labels, weights, gradients.copy(), weights.copy(), labels.astype(np.int64))
    sampled = np.empty(len(labels), np.uint32)
    sampled = sampled[: sample_by_gradient(rows, 0.2, rng.random(len(labels), np.float32), sampled)]
    assert len(sampled) == pytest.approx(40_000, rel=0.02)
    assert gradients[sampled].mean() > 1.5
    assert rows.gradients[sampled].sum() == pytest.approx(gradients.sum(), rel=0.02)
    assert rows.hessians[sampled].sum() == pytest.approx(len(labels), rel=0.02)


def test_column_share_limits_each_tree():
    X, y = smooth(0, 500)
    trees = Boosting(rounds=30, column_share=1 / 3).fit(X, y).boosters_[0].trees
    by_tree = np.split(trees.splits["column"], trees.n_splits.cumsum()[:-1])
    assert max(len(set(columns)) for columns in by_tree) == 2
    assert set(trees.splits["column"]) == set(range(6))


def test_facts():
    X, y = smooth(0, 900, classes=3)
    facts = Boosting(rounds=4, leaves=5).fit(X, y).facts()
    assert facts == {"trees": 12, "nodes": 12 * 9, "rounds": 4}


@pytest.mark.parametrize("classes", [2, 5])
def test_default_beats_default_lightgbm_and_knows_its_own_loss(classes):
    X, y = smooth(0, 8_000, classes, missing=0.05)
    model = Boosting().fit(X[:2000], y[:2000])
    peer = lightgbm.LGBMClassifier(n_jobs=1, verbose=-1).fit(X[:2000], y[:2000])
    loss = log_loss(y[2000:], model.predict_proba(X[2000:]))
    assert loss < log_loss(y[2000:], peer.predict_proba(X[2000:]))
    held_out = log_loss(y[:2000], model.in_class_order(model.held_out_))
    assert held_out == pytest.approx(loss, rel=0.07)


def test_noise_stops_early_and_held_out_rows_show_no_skill():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(2000, 5))).add_prefix("x")
    frame["name"] = rng.integers(0, 700, 2000).astype(str)
    y = np.arange(2000) % 2
    model = Boosting().fit(frame, y)
    assert model.converged_
    assert model.facts()["rounds"] <= 20
    assert roc_auc_score(y, model.held_out_[:, 1]) == pytest.approx(0.5, abs=0.04)


def test_copies_in_one_group_are_held_out_together():
    rng = np.random.default_rng(0)
    groups = np.arange(300).repeat(6)
    X, y = rng.normal(size=(300, 5))[groups], groups % 2
    assert roc_auc_score(y, Boosting().fit(X, y).held_out_[:, 1]) > 0.9
    assert roc_auc_score(y, Boosting().fit(X, y, groups=groups).held_out_[:, 1]) < 0.6


@pytest.mark.parametrize("in_first_group", [400, 398])
def test_one_huge_group_is_cut_and_gives_no_held_out_scores(in_first_group):
    X, y = smooth(0, 800)
    model = Boosting().fit(X[:400], y[:400], groups=np.arange(400) < in_first_group)
    assert model.held_out_ is None
    assert model.score(X[400:], y[400:]) > 0.7


def test_a_large_table_has_one_booster(monkeypatch):
    monkeypatch.setattr(boosting, "MOST_BAGGED_ROWS", 999)
    X, y = smooth(0, 2000)
    model = Boosting().fit(X[:1000], y[:1000])
    assert (len(model.boosters_), model.held_out_) == (1, None)
    assert model.score(X[1000:], y[1000:]) > 0.7


def test_running_out_of_rounds_is_reported(monkeypatch):
    monkeypatch.setattr(boosting, "MOST_ROUNDS", 20)
    assert not Boosting().fit(*smooth(0, 500)).converged_


@pytest.mark.parametrize("model", [Boosting(), Boosting(rounds=20, leaves=4)])
@pytest.mark.parametrize("classes", [2, 4])
def test_a_column_of_many_levels(model, classes, tmp_path):
    levels = np.random.default_rng(0).integers(0, 600, 8000)
    frame, y = pd.DataFrame({"place": levels.astype(str)}), levels % classes
    bakeoff.save(model.fit(frame[:6000], y[:6000]), tmp_path / "model.npz")
    loaded = bakeoff.load(tmp_path / "model.npz")
    assert loaded.score(frame[6000:], y[6000:]) > 0.99
    unseen, missing = loaded.predict_proba(pd.DataFrame({"place": ["nowhere", None]}))
    assert (unseen == missing).all()
    assert unseen.max() < 0.8


def test_many_classes():
    rng = np.random.default_rng(0)
    y = np.arange(1600) % 80
    X = rng.normal(size=(80, 8))[y] + 0.2 * rng.normal(size=(len(y), 8))
    assert Boosting().fit(X[:800], y[:800]).score(X[800:], y[800:]) > 0.85


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.integers(0, 999),
    st.integers(2, 80),
    st.integers(2, 9),
    st.fixed_dictionaries(
        {
            "rounds": st.sampled_from([None, 1, 60]),
            "learning_rate": st.sampled_from([None, 1e-9, 1]),
            "leaves": st.sampled_from([None, 2, 256]),
            "min_rows": st.sampled_from([None, 1, 10**9]),
            "l2": st.sampled_from([None, 0, 1e200]),
            "row_share": st.sampled_from([None, 1e-60, 1]),
            "column_share": st.sampled_from([None, 1e-60, 1]),
            "bins": st.sampled_from([None, 2]),
        }
    ),
    st.sampled_from([0, 30]),
)
def test_extreme_settings_and_weights_give_probabilities(seed, rows, classes, extreme, spread):
    X, y = mixed(seed, rows, classes, 0.2)
    X["name"] = (np.arange(rows) % 20).astype(str)
    weights = 10 ** np.random.default_rng(seed).uniform(-spread, spread, rows)
    shares = Boosting(**extreme).fit(X, y, weights).predict_proba(X)
    np.testing.assert_allclose(shares.sum(axis=1), 1)


def test_a_level_rate_never_holds_the_rows_own_label():
    rng = np.random.default_rng(0)
    target = Target(rng.integers(0, 2, 500, np.int32), np.arange(2))
    identifiers = {0: np.arange(500, dtype=np.int32)}
    (rate,), (training_bins,) = fit_rates(identifiers, np.array([500]), target, rng)
    assert len(set(training_bins)) == 1
    assert len(set(zip(rate.apply(identifiers[0]), target.labels, strict=True))) == 2
    assert len(set(rate.apply(identifiers[0]))) == 2


def test_the_most_leaves():
    X, y = smooth(0, 3000)
    model = Boosting(rounds=1, learning_rate=1, leaves=256, min_rows=1).fit(X, y)
    assert model.facts()["nodes"] == 511
    assert model.score(X, y) > 0.9


@pytest.mark.parametrize(
    "wrong", [{"rounds": 0}, {"leaves": 257}, {"learning_rate": 0}, {"row_share": 2}, {"l2": -1}]
)
def test_bad_setting(wrong):
    with pytest.raises(BakeoffError, match="must be"):
        Boosting(**wrong).fit(*mixed())
