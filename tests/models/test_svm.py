import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits, make_classification
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from support import car, mixed

from bakeoff import SVM


@pytest.mark.parametrize(
    ("X", "y", "weights", "support"),
    [  # Li Hang, Statistical Learning Methods, example 7.1 and exercise 7.2
        ([[3, 3], [4, 3], [1, 1]], [1, 1, -1], [0.5, 0.5], [0, 2]),
        ([[1, 2], [2, 3], [3, 3], [2, 1], [3, 2]], [1, 1, 1, -1, -1], [-1, 2], [0, 2, 4]),
    ],
)
def test_li_hang(X, y, weights, support):
    model = SVM(kernel="linear", C=1000, scale=False, tol=1e-5).fit(X, y)
    np.testing.assert_allclose(model.coef_, [weights], atol=1e-4)
    np.testing.assert_allclose(model.intercept_, [-2], atol=1e-4)
    np.testing.assert_allclose(model.decision_function(X), np.dot(X, weights) - 2, atol=1e-3)
    assert sorted(model.support_) == support


def noisy(rows, columns):
    X, y = make_classification(rows + 1000, columns, flip_y=0.1, random_state=0)
    X = StandardScaler().fit(X[:rows]).transform(X)
    return X[:rows], y[:rows], X[rows:]


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize(
    ("rows", "columns", "C", "cache_mb"),
    [(600, 7, 1, 400), (600, 7, 30, 0.001), (1200, 150, 0.05, 400), (1200, 150, 0.05, 2.5)],
)
def test_as_libsvm(kernel, rows, columns, C, cache_mb):
    X, y, new = noisy(rows, columns)
    theirs = SVC(kernel=kernel, C=C, coef0=1).fit(X, y)
    ours = SVM(kernel=kernel, C=C, coef0=1, cache_mb=cache_mb, solver="smo").fit(X, y)
    settings = {"gamma": 1 / columns, "coef0": 1, "filter_params": True}
    gram, beta = (
        pairwise_kernels(theirs.support_vectors_, metric=kernel, **settings),
        theirs.dual_coef_[0],
    )
    assert ours.converged_
    assert ours.objectives_ == [
        pytest.approx(np.abs(beta).sum() - beta @ gram @ beta / 2, rel=1e-4)
    ]
    assert np.mean(ours.predict(new) == theirs.predict(new)) >= 0.995


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
def test_many_classes_and_categories_as_libsvm(kernel):
    X, y = car()
    y = y.factorize()[0]  # scikit-learn sorts the classes; LIBSVM takes them as they appear
    one_hot = pd.get_dummies(X).to_numpy(float)
    expected = SVC(kernel=kernel).fit(one_hot[::2], y[::2]).predict(one_hot)
    assert np.mean(SVM(kernel=kernel).fit(X[::2], y[::2]).predict(X) == expected) >= 0.995


def test_ten_classes_on_raw_values_as_libsvm():
    X, y = load_digits(return_X_y=True)
    expected = SVC().fit(X[::2], y[::2]).predict(X)
    assert np.mean(SVM(scale=False).fit(X[::2], y[::2]).predict(X) == expected) >= 0.995


@pytest.mark.parametrize(("columns", "C"), [(10, 0.01), (10, 1), (10, 10), (300, 0.1)])
def test_primal_reaches_the_optimum_of_the_dual(columns, C):
    X, y, new = noisy(3000, columns)
    primal, dual = (
        SVM(kernel="linear", C=C, solver=solver).fit(X, y) for solver in ("auto", "smo")
    )
    assert primal.converged_ and not primal.objectives_
    assert primal_objective(primal, X, y, C) == pytest.approx(dual.objectives_[0], rel=2e-3)
    assert np.mean(primal.predict(new) == dual.predict(new)) >= 0.99


@pytest.mark.parametrize(
    ("kernel", "C", "right", "train"), [("linear", 0.8, 304, 86.889), ("rbf", 0.85, 330, 97.185)]
)
def test_course_split(kernel, C, right, train):
    X, y = car()
    model = SVM(kernel=kernel, C=C, scale=False).fit(X[:1350], y[:1350])
    assert abs((model.predict(X[1350:]) == y[1350:]).sum() - right) <= 1
    assert 100 * model.score(X[:1350], y[:1350]) == pytest.approx(train, abs=0.15)


def test_large_constant_and_the_cap_on_iterations():
    X = [[1, 99999], [2, 99999]]
    for scale in (True, False):
        assert SVM(kernel="linear", scale=scale).fit(X, [0, 1]).predict(X).tolist() == [0, 1]
    capped = SVM(max_iter=5).fit(*noisy(200, 5)[:2])
    assert not capped.converged_ and capped.n_iter_ == 5


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("rows", [150, 2500])
def test_row_weights_as_libsvm(kernel, rows):
    X, y, new = noisy(rows, 6)
    weights = np.random.default_rng(0).uniform(0.1, 2, rows) * (1 + 3 * y)
    settings = {"kernel": kernel, "gamma": 0.2, "C": 0.3}
    expected = SVC(**settings).fit(X, y, weights).decision_function(new)
    margins = SVM(scale=False, **settings).fit(X, y, weights).decision_function(new)
    np.testing.assert_allclose(margins, expected, atol=0.06)


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
def test_whole_weights_act_like_repeated_rows(kernel):
    (X, y), (new, _) = mixed(), mixed(seed=1)
    weights = np.random.default_rng(0).integers(1, 5, len(y))
    copies = np.repeat(np.arange(len(y)), weights)
    weighted, repeated = (SVM(kernel=kernel, tol=1e-5) for _ in range(2))
    np.testing.assert_allclose(
        weighted.fit(X, y, weights).decision_function(new),
        repeated.fit(X.iloc[copies], np.asarray(y)[copies]).decision_function(new),
        atol=2e-3,
    )


def test_only_the_linear_machine_grows_in_step_with_the_rows():
    assert not SVM(kernel="linear").is_quadratic
    assert SVM().is_quadratic and SVM(kernel=["linear", "poly"]).is_quadratic
    assert SVM(kernel="linear", solver="smo").is_quadratic


def primal_objective(model, X, y, C):
    hinge = np.maximum(0, 1 - (2 * y - 1) * model.decision_function(X)).sum()
    return (model.coef_.astype(float) ** 2).sum() / 2 + C * hinge


@pytest.mark.parametrize(("rows", "columns"), [(400, 5), (2100, 100)])
def test_primal_finds_the_widest_margin_between_separable_classes(rows, columns):
    y = np.arange(rows) % 2
    X = np.random.default_rng(0).normal(size=(rows, columns))
    X[:, :4] += 4 * y[:, None]
    primal, dual = (SVM(kernel="linear", C=100, solver=s).fit(X, y) for s in ("auto", "smo"))
    assert primal.converged_ and not primal.objectives_
    np.testing.assert_allclose(primal.coef_, dual.coef_, atol=0.01 * np.abs(dual.coef_).max())


@pytest.mark.parametrize("columns", [8, 80])
def test_primal_on_columns_of_very_different_sizes(columns):
    """Larger columns need smaller weights, so the optimum can only be lower than on unit ones."""
    X, y, _ = noisy(2100, columns)
    stretched = X * np.geomspace(1, 1e5, columns)
    unit, raw = (SVM(kernel="linear", scale=False).fit(table, y) for table in (X, stretched))
    assert raw.converged_
    assert primal_objective(raw, stretched, y, 1) < 1.001 * primal_objective(unit, X, y, 1)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_scores_are_libsvms_worst_margins(kernel):
    X, y = load_digits(return_X_y=True)
    X, y = X[:333, 18:38] / 16, y[:333]  # the digits first appear in their own order
    theirs = SVC(kernel=kernel, decision_function_shape="ovo", tol=1e-5).fit(X, y)
    margins = np.zeros((len(X), 10, 10))
    margins[:, *np.triu_indices(10, 1)] = theirs.decision_function(X)
    worst = np.min(margins - margins.transpose(0, 2, 1) + np.diag([np.inf] * 10), axis=2)
    clear = worst.max(axis=1) > 0.01
    ours = SVM(kernel=kernel, scale=False, tol=1e-5).fit(X, y).decision_function(X)
    np.testing.assert_allclose(ours[clear], worst[clear], atol=2e-3)


def test_conjugate_gradients_outlast_a_few_dominant_directions():
    rng = np.random.default_rng(0)
    X, y = make_classification(2100, 150, n_informative=50, n_redundant=50, random_state=0)
    X += 3 * rng.normal(size=(2100, 4)) @ rng.normal(size=(4, 150)) * X.std(axis=0)
    primal, dual = (SVM(kernel="linear", solver=solver).fit(X, y) for solver in ("auto", "smo"))
    assert primal_objective(primal, X, y, 1) == pytest.approx(dual.objectives_[0], rel=2e-3)
