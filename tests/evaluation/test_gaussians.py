import numpy as np
import pytest
from support import ROOT

from bakeoff.config import read_study, validate
from bakeoff.data.spec import Gaussian
from bakeoff.evaluation.gaussians import compare_rules, optimum


def test_two_gaussians():
    spec = validate(read_study(ROOT / "config.yaml")).datasets["gaussians"].simulate
    rules = compare_rules(spec, np.array([[0, 0.4], [0.6, 0]]), 0)
    assert rules.given.exact.losses["min_error"].error == pytest.approx(1.1e-5, abs=5e-7)
    bayes_error = rules.closer.exact.losses["min_error"].error
    for attempt in rules.closer.learned:
        assert attempt.losses["min_risk"].cost < attempt.losses["min_error"].cost
        assert attempt.losses["min_error"].error == pytest.approx(bayes_error, abs=0.01)


@pytest.mark.parametrize("variance", [0.5, 1, 3])
def test_exact_optimum_against_a_sum_over_a_grid(variance):
    pair = (
        Gaussian(rows=100, mean=[0, 0], variance=1),
        Gaussian(rows=300, mean=[1, 2], variance=variance),
    )
    grid, costs = np.mgrid[-10:12:0.02, -10:12:0.02].reshape(2, -1).T, np.array([[0, 3], [1, 0]])
    mass = np.array(
        [
            g.rows * np.exp(-((grid - g.mean) ** 2).sum(1) / 2 / g.variance) / g.variance
            for g in pair
        ]
    )
    said = np.eye(2)[(mass.T @ costs).argmin(axis=1)]
    np.testing.assert_allclose(optimum(*pair, costs), mass @ said * 0.02**2 / 2 / np.pi, atol=0.5)
