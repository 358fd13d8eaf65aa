import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, norm
from sklearn import metrics as oracle
from trials import comparison_of

from bakeoff.data.splits import assign_folds
from bakeoff.evaluation import metrics
from bakeoff.evaluation.ranks import Friedman
from bakeoff.evaluation.statistics import Design, holm


@given(st.integers(0, 999), st.integers(2, 5))
def test_metrics_as_scikit_learn(seed, n_classes):
    rng = np.random.default_rng(seed)
    y = np.append(range(n_classes), rng.integers(n_classes, size=50))
    scores = rng.integers(1, 5, (len(y), n_classes)) / 1.0
    scores /= scores.sum(axis=1, keepdims=True)
    predicted = scores.argmax(axis=1)
    assert metrics.from_confusion(metrics.confusion(y, predicted, n_classes)) == pytest.approx(
        {
            "accuracy": oracle.accuracy_score(y, predicted),
            "balanced_accuracy": oracle.balanced_accuracy_score(y, predicted),
            "macro_f1": oracle.f1_score(y, predicted, average="macro"),
            "kappa": oracle.cohen_kappa_score(y, predicted),
        }
    )
    assert metrics.auc(y, scores) == pytest.approx(
        oracle.roc_auc_score(np.eye(n_classes)[y], scores)
    )
    assert metrics.log_loss(y, scores) == pytest.approx(oracle.log_loss(y, scores))
    expected = oracle.roc_curve(y == 0, scores[:, 0], drop_intermediate=False)[:2]
    np.testing.assert_allclose(metrics.roc_curve(y == 0, scores[:, 0]), expected)


def test_auc_comes_from_scores():
    positive = np.array([0.1, 0.2, 0.3, 0.9])
    assert metrics.auc(np.array([0, 0, 1, 1]), np.column_stack((1 - positive, positive))) == 1


def test_folds_that_lack_a_class_do_not_flatter_guessing():
    y = np.array([0] * 95 + [1] * 5)
    folds = assign_folds(y, None, 10, np.random.default_rng(0))

    def by_fold(said):
        counts = [metrics.confusion(y[folds == k], said[folds == k], 2) for k in range(10)]
        return metrics.pseudo_values([counts], None)

    assert np.mean(by_fold(0 * y)["balanced_accuracy"]) == pytest.approx(0.5)
    said = np.arange(100) % 2
    own = [np.mean(said[folds == k] == y[folds == k]) for k in range(10)]
    np.testing.assert_allclose(by_fold(said)["accuracy"], own)


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_perfect_scores_and_tiny_tables():
    expected = binomtest(14, 14).proportion_ci(method="wilson")
    assert Design(10, [9, 5]).interval("accuracy", [1.0] * 100) == pytest.approx((1, *expected))
    assert Design(10, [9, 5]).p_value("accuracy", [1.0] * 100, [13 / 14] * 100) > 0.2
    assert Design(10, [9, 5]).p_value("accuracy", [1.0] * 100, [1.0] * 100) == 1
    assert Design(10, [9, 5], largest_cost=5).interval("cost", [0.0] * 100)[2] == pytest.approx(
        5 - 5 * expected.low
    )


def simulated_scores(seed, n_models, shift):
    """10 x 10 folds on 200 rows. Each model cuts its own column midway between the class means."""
    rng = np.random.default_rng(seed)
    y = rng.integers(2, size=200)
    X = rng.normal(shift * y[:, None], 1, (200, n_models))
    folds = np.array([assign_folds(y, None, 10, rng) for _ in range(10)])
    test = (folds[:, None] == np.arange(10)[:, None]).reshape(100, 200)
    low, high = (
        (rows @ X) / rows.sum(1, keepdims=True) for rows in (~test & (y == 0), ~test & (y == 1))
    )
    right = (((low + high)[:, None] / 2 < X) == (high > low)[:, None]) == y[:, None]
    guess = y == np.bincount(y).argmax()
    scores = (right * test[:, :, None]).sum(axis=1).T / test.sum(axis=1)
    return np.bincount(y).tolist(), scores, (test & guess).sum(axis=1) / test.sum(axis=1)


def as_comparison(counts, scores, guessed):
    return comparison_of({f"cut.{i}": own for i, own in enumerate(scores)}, guessed, counts)


def test_equal_models_are_seldom_told_apart_and_intervals_cover():
    claims, covered, truth = [], [], norm.cdf(0.75)
    for seed in range(600):
        counts, (a, b), _ = simulated_scores(seed, 2, shift=1.5)
        _, low, high = Design(10, counts).interval("accuracy", a)
        claims.append(Design(10, counts).p_value("accuracy", a, b) < 0.05)
        covered.append(low <= truth <= high)
    print(f"claims {np.mean(claims):.3f}, covered {np.mean(covered):.3f}")
    assert 0.01 < np.mean(claims) <= 0.06
    assert 0.935 <= np.mean(covered) < 0.985


def test_noise_seldom_has_a_winner_among_nine():
    named = [
        as_comparison(*simulated_scores(seed, 9, shift=0)).best is not None for seed in range(400)
    ]
    print(f"named {np.mean(named):.3f}")
    assert np.mean(named) <= 0.05


def test_nine_equal_models_are_mostly_all_tied_and_signal_is_found():
    tables = [as_comparison(*simulated_scores(seed, 9, shift=1.5)) for seed in range(200)]
    split = np.mean([len(results.tied) < 8 for results in tables])
    print(f"split {split:.3f}")
    assert all(results.best for results in tables)
    assert split <= 0.06


DEMSAR = np.array(  # Demšar (2006), JMLR 7, table 6, in thousandths
    [
        [763, 599, 954, 628, 882, 936, 661, 583, 775, 1000, 940, 619, 972, 957],
        [768, 591, 971, 661, 888, 931, 668, 583, 838, 1000, 962, 666, 981, 978],
        [771, 590, 968, 654, 886, 916, 609, 563, 866, 1000, 965, 614, 975, 946],
        [798, 569, 967, 657, 898, 931, 685, 625, 875, 1000, 962, 669, 975, 970],
    ],
    float,
).T


def test_demsar():
    as_printed = Friedman.of(DEMSAR)
    assert (as_printed.chi_square, as_printed.f) == pytest.approx((9.8571, 3.9867), abs=1e-4)
    scores = DEMSAR.copy()
    scores[12, 2] += 0.01  # the paper ranks this printed tie as 2 and 3
    test = Friedman.of(scores)
    assert test.average_ranks == pytest.approx([3.143, 2.000, 2.893, 1.964], abs=1e-3)
    assert (test.chi_square, test.f) == pytest.approx((9.28, 3.69), abs=0.005)
    assert test.p_value < 0.05
    assert [test.critical_difference(a) for a in (0.05, 0.1)] == pytest.approx(
        [1.25, 1.12], abs=0.005
    )
