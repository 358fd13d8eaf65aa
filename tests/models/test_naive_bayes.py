import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits, load_wine
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB
from support import car

from bakeoff import NaiveBayes

# Li Hang, Statistical Learning Methods, examples 4.1 and 4.2
X = pd.DataFrame({"x1": list("111112222233333"), "x2": list("SMMSSSMMLLLMMLL")})
Y = [-1, -1, 1, 1, -1, -1, -1, 1, 1, 1, 1, 1, 1, 1, -1]


@pytest.mark.parametrize(("alpha", "joint"), [(0, [1 / 15, 1 / 45]), (1, [28 / 459, 5 / 153])])
def test_li_hang(alpha, joint):
    model, query = NaiveBayes(alpha=alpha).fit(X, Y), pd.DataFrame({"x1": ["2"], "x2": ["S"]})
    np.testing.assert_allclose(np.exp(model.log_joint(query)), [joint], rtol=1e-12)
    assert model.predict(query) == [-1]


def smoothed_prior(y):
    counts = np.unique(y, return_counts=True)[1] + 1
    return counts / counts.sum()


def test_categorical_as_scikit_learn():
    X, y = car()
    codes = X.apply(lambda column: column.cat.codes)
    expected = CategoricalNB(class_prior=smoothed_prior(y)).fit(codes, y).predict_proba(codes)
    np.testing.assert_allclose(NaiveBayes().fit(X, y).predict_proba(X), expected, atol=1e-12)


def test_gaussian_as_scikit_learn():
    X, y = load_wine(return_X_y=True)
    expected = GaussianNB(priors=[0.7, 0.2, 0.1], var_smoothing=0).fit(X, y).predict_proba(X)
    model = NaiveBayes(priors={0: 0.7, 1: 0.2, 2: 0.1})
    np.testing.assert_allclose(model.fit(X, y).predict_proba(X), expected, atol=1e-7)


def test_bernoulli_as_scikit_learn():
    X, y = load_digits(return_X_y=True)
    expected = BernoulliNB(binarize=7, class_prior=smoothed_prior(y)).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(
        NaiveBayes(binarize=7).fit(X, y).predict_proba(X), expected, atol=1e-10
    )


def test_missing_cell_drops_out_of_the_product():
    both = (
        NaiveBayes().fit(X.assign(z=np.arange(15.0)), Y).predict_proba(X.assign(x2=None, z=np.nan))
    )
    np.testing.assert_allclose(both, NaiveBayes().fit(X[["x1"]], Y).predict_proba(X[["x1"]]))


def test_billions_beside_ones():
    X = np.array([[1e9, 1.0, 5], [3e9, 1.1, 5], [1e9, 2.0, 5], [3e9, 2.1, 5]])
    assert NaiveBayes().fit(X, list("aabb")).predict_proba(X).max(axis=1).min() > 0.99


def test_course_split():
    X, y = car()
    model = NaiveBayes().fit(X[:1350], y[:1350])
    assert round(100 * model.score(X[:1350], y[:1350]), 3) == 88.296
    assert round(100 * model.score(X[1350:], y[1350:]), 3) == 68.783
