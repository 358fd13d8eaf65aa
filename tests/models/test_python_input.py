"""X, y, weights and groups as Python callers bring them."""

import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from support import mixed, run

import bakeoff
from bakeoff import BakeoffError
from bakeoff.data.frames import column_arrays

X, y = mixed()


def test_kinds_of_input():
    frame = pd.DataFrame({0: pd.array([1, None, 3, 4], "Int64"), 1: [9.0, 8, 1, 0]})
    model, labels = bakeoff.KNN(k=1).fit(frame, list("aabb")), list("aabb")
    assert model.predict(frame[[1, 0]]).tolist() == labels
    assert model.predict(frame.to_numpy(float, na_value=np.nan)).tolist() == labels
    rows = [[1.5, "x", True], [2.5, "x", False], [9, "z", None]]
    model = bakeoff.CART(ccp_alpha=0).fit(rows, [0, 0, 1])
    assert [column.kind for column in model.columns_] == ["numeric", "categorical", "categorical"]


def test_the_private_call_into_pandas_gives_the_public_columns():
    frame = X.assign(whole=1, flag=True, nullable=pd.array([1] * len(X), "Int64"))
    for values, (_, series) in zip(column_arrays(frame), frame.items(), strict=True):
        pd.testing.assert_series_equal(pd.Series(values, name=series.name), series)


@pytest.mark.parametrize(
    ("fitted", "given"), [(bool, int), (bool, float), (int, bool), (object, int)]
)
def test_booleans_may_come_back_as_0_and_1(fitted, given):
    flags = pd.DataFrame({"flag": [True, False] * 10})
    model = bakeoff.NaiveBayes().fit(flags.astype(fitted), ["on", "off"] * 10)
    assert model.predict(flags.astype(given))[:2].tolist() == ["on", "off"]


@pytest.mark.parametrize("kind", [bool, object, "boolean", "category"])
def test_boolean_labels_stay_boolean(kind):
    labels = pd.Series(y == "k0").astype(kind)
    model = bakeoff.NaiveBayes().fit(X, labels)
    assert model.predict(X).dtype == bool
    assert model.score(X, labels) == model.score(X, labels.astype(int)) > 0.8


@pytest.mark.filterwarnings("ignore:A column-vector y")
def test_a_one_column_y_scores_as_a_flat_one():
    model = bakeoff.NaiveBayes().fit(X, pd.DataFrame({"kind": y}))
    expected = np.mean(model.predict(X) == y)
    assert model.score(X, y[:, None]) == model.score(X, pd.DataFrame(y)) == expected > 0.8
    with pytest.raises(BakeoffError, match="150 rows and y has 1"):
        model.score(X, y[:1])


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"y": [np.nan, *y[1:]]}, "missing labels"),
        ({"y": [np.nan] + [1.0, 2.0] * 74 + [1.0]}, "missing labels"),
        ({"y": [1, *y[1:]]}, "mixes text and numbers"),
        ({"groups": range(149)}, "one value for each of the 150 rows"),
        ({"sample_weight": np.ones(149)}, "one number for each of the 150 rows"),
        ({"sample_weight": y}, "pass groups as groups="),
        ({"sample_weight": -np.ones(150)}, "not negative"),
    ],
)
def test_clear_errors(given, cause):
    with pytest.raises(BakeoffError, match=cause):
        bakeoff.CART().fit(X, **{"y": y} | given)


def test_feature_names_and_not_fitted():
    assert bakeoff.C45().fit(X, y).feature_names_in_.tolist() == list(X)
    assert not hasattr(bakeoff.C45().fit(np.eye(3), [0, 1, 1]), "feature_names_in_")
    with pytest.raises(NotFittedError) as caught:
        bakeoff.C45().predict(X)
    assert isinstance(caught.value, BakeoffError)


def test_fitting_imports_no_other_learner(tmp_path):
    program = (
        "import sys, bakeoff; bakeoff.NaiveBayes().fit([[1], [2]], [0, 1]).predict([[1]]);"
        "print([name for name in ('sklearn', 'lightgbm') if name in sys.modules])"
    )
    assert run(sys.executable, "-c", program, cwd=tmp_path).stdout == "[]\n"
