import numpy as np
import pytest

from bakeoff import Perceptron

PLAIN = {"shuffle": False, "scale": False}
POINTS, SIGNS = np.array([[3, 3], [4, 3], [1, 1]]), np.array([1, 1, -1])  # Li Hang, example 2.1
STEPS = [(0, 3, 1), (2, 2, 0), (2, 1, -1), (2, 0, -2), (0, 3, -1), (2, 2, -2), (2, 1, -3)]


def state(model):
    return [*model.coef_[0], model.intercept_[0]]


@pytest.mark.parametrize("step", range(2, 8))
def test_li_hang_step_by_step(step):
    rows = [row for row, _, _ in STEPS[:step]]
    model = Perceptron(epochs=1, average=False, **PLAIN).fit(POINTS[rows], SIGNS[rows])
    _, weight, bias = STEPS[step - 1]
    assert state(model) == [weight, weight, bias]


def test_li_hang_to_the_end():
    assert state(Perceptron(average=False, **PLAIN).fit(POINTS, SIGNS)) == [1, 1, -3]


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("columns", "classes"), [(3, 2), (17, 2), (3, 3), (9, 11)])
def test_averaged_weights_are_the_mean_over_all_steps(columns, classes, weighted):
    rng = np.random.default_rng(0)
    X = rng.integers(-5, 6, (40, columns))
    y = np.append(np.arange(classes), rng.integers(classes, size=40 - classes))
    step_sizes = rng.integers(1, 4, 40) if weighted else np.ones(40)
    weights, history = np.zeros((classes, columns + 1)), []
    for row, label, size in [*zip(np.c_[X, np.ones(40)], y, step_sizes, strict=True)] * 5:
        margins = weights @ row
        rival = np.where(np.arange(classes) == label, -np.inf, margins).argmax()
        if margins[label] <= margins[rival]:
            weights[label] += size * row
            weights[rival] -= size * row
        history.append(weights.copy())
    expected = np.mean(history, 0)[1:] if classes == 2 else np.mean(history, 0)
    model = Perceptron(epochs=5, **PLAIN).fit(X, y, step_sizes if weighted else None)
    np.testing.assert_allclose(np.c_[model.coef_, model.intercept_], expected, atol=1e-5)
