"""What every model promises."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import mixed

import bakeoff
from bakeoff import BakeoffError
from bakeoff.data.frames import to_table
from bakeoff.data.labels import to_target
from bakeoff.models.registry import DEFAULT_ALGORITHMS, build
from bakeoff.models.tuning import Tuning

MODELS = DEFAULT_ALGORITHMS | {
    "svm_poly": {"model": "svm", "kernel": "poly", "coef0": 1},
    "manhattan": {"model": "knn", "metric": "manhattan"},
    "blend": {"model": "blend", "members": {"bayes": bakeoff.NaiveBayes(), "svm": bakeoff.SVM()}},
}


@pytest.fixture(params=MODELS)
def model(request):
    settings = dict(MODELS[request.param])
    return build(settings.pop("model"), settings)


X, y = mixed()
NEW, NEW_Y = mixed(seed=1)


def test_learns_and_probabilities_agree_with_predictions(model):
    shares = model.fit(X, y).predict_proba(NEW)
    assert shares.shape == (len(NEW), 3)
    assert shares.min() >= 0
    np.testing.assert_allclose(shares.sum(axis=1), 1, atol=1e-12)
    assert (model.classes_[shares.argmax(axis=1)] == model.predict(NEW)).all()
    assert model.score(NEW, NEW_Y) > (0.25 if isinstance(model, bakeoff.Majority) else 0.6)


def test_same_seed_same_model(model):
    assert (model.fit(X, y).predict_proba(NEW) == clone(model).fit(X, y).predict_proba(NEW)).all()


def test_saving_keeps_predictions(model, tmp_path):
    bakeoff.save(model.fit(X, y), tmp_path / "model.npz")
    for copy in (bakeoff.load(tmp_path / "model.npz"), pickle.loads(pickle.dumps(model))):
        assert (copy.predict_proba(NEW) == model.predict_proba(NEW)).all()
        assert (copy.predict(NEW) == model.predict(NEW)).all()
        assert repr(copy) == repr(model)


def test_renaming_labels_changes_nothing(model):
    rename = np.vectorize({"k0": "zebra", "k1": "01", "k2": "True"}.get)
    expected = rename(model.fit(X, y).predict(NEW))
    assert (model.fit(X, rename(y)).predict(NEW) == expected).all()


def test_units_change_nothing(model):
    def converted(frame):
        return frame.assign(length=frame["length"] * 1e9 + 5e9, count=frame["count"] * 1e-7)

    expected = model.fit(X, y).predict(NEW)
    assert (model.fit(converted(X), y).predict(converted(NEW)) == expected).all()


@pytest.mark.parametrize("unit", [1e-160, 1e140])
def test_extreme_units_change_nothing(model, unit):
    def converted(frame):
        return frame.assign(length=frame["length"] * unit, count=frame["count"] * unit)

    expected = model.fit(X, y).predict(NEW)
    assert np.mean(model.fit(converted(X), y).predict(converted(NEW)) == expected) > 0.98


@pytest.mark.parametrize("share", [0.002, 0.03])
def test_huge_cells_do_not_spoil_a_column(model, share):
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=1500)
    clean = rng.normal(size=(1500, 2)) + np.outer(labels, [4, 0])
    spoiled = clean.copy()
    spoiled[: round(500 * share), 0] = 999_999_999
    before, after = (
        model.fit(each[:500], labels[:500]).score(clean[500:], labels[500:])
        for each in (clean, spoiled)
    )
    assert after > before - 0.03


def test_weights_tip_the_balance_and_zero_weights_count_for_nothing(model):
    twice, labels = pd.concat([X, X]), np.repeat(["first", "second"], len(X))
    for heavy in ("first", "second"):
        model.fit(twice, labels, np.where(labels == heavy, 9.0, 1.0))
        assert np.mean(model.predict(X) == heavy) > 0.9
    expected = model.fit(X[:100], y[:100]).predict(NEW)
    assert np.mean(model.fit(X, y, np.arange(150) < 100).predict(NEW) == expected) > 0.98


@pytest.mark.parametrize("rows", [1, 20])
def test_one_class(model, rows):
    model.fit(X[:rows], ["only"] * rows)
    assert set(model.predict(NEW)) == {"only"}
    np.testing.assert_allclose(model.predict_proba(NEW), 1)


def test_constant_and_empty_columns(model):
    useless = pd.DataFrame({"same": 7.1, "none": np.nan, "word": "x"}, index=X.index)
    assert np.isfinite(model.fit(useless, y).predict_proba(useless.assign(same=9))).all()
    assert np.isfinite(model.fit(X.join(useless), y).predict_proba(NEW.join(useless))).all()


def test_unseen_value_counts_as_missing(model):
    model.fit(X, y)
    unseen, missing = (model.predict_proba(NEW.assign(colour=value)) for value in ("pink", None))
    assert (unseen == missing).all()


def test_unseen_value_on_two_rows(model):
    model.fit(pd.DataFrame({"colour": ["red", "blue"]}), ["a", "b"])
    assert model.predict(pd.DataFrame({"colour": ["green"]}))[0] in "ab"


def test_far_values_give_probabilities(model):
    assert np.isfinite(model.fit(X, y).predict_proba(NEW.assign(length=1e100))).all()


def test_columns_are_matched_by_name(model):
    shuffled = NEW[NEW.columns[::-1]].assign(extra=1)
    assert (model.fit(X, y).predict(shuffled) == model.predict(NEW)).all()
    assert model.predict(NEW[:0]).shape == (0,)


def test_clear_errors(model):
    with pytest.raises(BakeoffError, match="not fitted"):
        model.predict(X)
    for features, labels, cause in [
        (X.assign(length=np.inf), y, "'length' holds an infinite"),
        (X, y[1:], "150 rows and y has 149"),
        (X[:0], y[:0], "empty"),
        (X, np.linspace(0, 1, len(X)), "continuous"),
        (X, [None, *y[1:]], "missing labels"),
    ]:
        with pytest.raises(BakeoffError, match=cause):
            model.fit(features, labels)
    with pytest.raises(BakeoffError, match="lacks the column 'shape'"):
        model.fit(X, y).predict(X.drop(columns="shape"))


def test_in_scikit_learn(model):
    numbers = X[["length", "count"]].to_numpy()
    assert is_classifier(model)
    assert len(cross_val_score(model, X, y, cv=3, scoring="neg_log_loss", error_score="raise")) == 3
    search = GridSearchCV(model, {"seed": [0, 1]}, cv=2, error_score="raise")
    assert make_pipeline(StandardScaler(), search).fit(numbers, y).predict(numbers).shape == y.shape


@pytest.mark.parametrize("name", MODELS)
@settings(max_examples=12)
@given(st.integers(0, 999), st.integers(2, 40), st.integers(2, 12), st.sampled_from([0, 0.3, 0.9]))
def test_any_small_table(name, seed, rows, classes, missing):
    features, labels = mixed(seed, rows, classes, missing)
    given_settings = dict(MODELS[name])
    model = build(given_settings.pop("model"), given_settings).fit(features, labels)
    np.testing.assert_allclose(model.predict_proba(NEW).sum(axis=1), 1)


@pytest.mark.parametrize(
    ("model", "tolerance"),
    [
        (bakeoff.CART(), 0),
        (bakeoff.KNN(), 0),
        (bakeoff.MLP(epochs=[20, 3]), 0),
        (bakeoff.SVM(C=[10, 0.1, 1], gamma=[0.1, 1]), 0.007),
        (bakeoff.SVM(C=[10, 0.1, 1], kernel="linear"), 0.007),
    ],
)
def test_shared_work_gives_the_scores_of_separate_fits(model, tolerance, monkeypatch):
    table, target = to_table(mixed(rows=400)[0]), to_target(mixed(rows=400)[1])
    shared = Tuning().choose(model, table, target).merits
    monkeypatch.setattr(type(model), "swept", None)
    np.testing.assert_allclose(shared, Tuning().choose(model, table, target).merits, atol=tolerance)


@pytest.mark.parametrize("model", [bakeoff.SVM(C=-1), bakeoff.KNN(k=[]), bakeoff.MLP(units=1.5)])
def test_bad_setting(model):
    with pytest.raises(BakeoffError, match="must be"):
        model.fit(X, y)


@pytest.mark.parametrize(
    ("path", "settings"),
    [
        ("sklearn.ensemble.RandomForestClassifier", {"n_estimators": 5, "max_depth": [1, 4]}),
        ("sklearn.svm.LinearSVC", {"class_weight": {"k0": 1, "k1": 1, "k2": 2}}),
    ],
)
def test_guest(path, settings, tmp_path):
    guest = build(path, settings).fit(X, y)
    assert guest.score(NEW, NEW_Y) > 0.6
    bakeoff.save(guest, tmp_path / "guest.npz")
    assert (
        bakeoff.load(tmp_path / "guest.npz").predict_proba(NEW) == guest.predict_proba(NEW)
    ).all()


@pytest.mark.parametrize("model", [bakeoff.SVM(C=10), bakeoff.Perceptron()])
def test_margins_are_calibrated(model):
    features, labels = mixed(rows=6000, classes=2)
    shares = model.fit(features[:2000], labels[:2000]).predict_proba(features[2000:])
    sure, right = shares.max(axis=1), model.predict(features[2000:]) == labels[2000:]
    for part in np.array_split(sure.argsort(), 3):
        assert right[part].mean() == pytest.approx(sure[part].mean(), abs=0.05)
