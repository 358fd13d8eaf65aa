"""Who wins, on made-up fold scores."""

import numpy as np
import pytest
from trials import comparison_of

GUESSED = np.full(10, 0.5)


def around(mean, seed, spread=0.01):
    noise = np.random.default_rng(seed).normal(size=10)
    return mean + spread * (noise - noise.mean()) / noise.std(ddof=1)


def names(entrants):
    return [entrant.name for entrant in entrants]


def test_higher_accuracy_and_lower_cost_rank_first():
    scores = {"cart": around(0.3, 0), "knn": around(0.9, 1), "mlp": around(0.7, 2)}
    assert names(comparison_of(scores, GUESSED).ranked) == ["knn", "mlp", "cart"]
    by_cost = comparison_of(scores, GUESSED, metric="cost")
    assert (names(by_cost.ranked), by_cost.best.name) == (["cart", "mlp", "knn"], "cart")


def test_the_best_the_best_single_and_the_simplest():
    means = {"blend": 0.91, "svm": 0.905, "cart": 0.9, "logistic": 0.7}
    scores = {name: around(mean, seed) for seed, (name, mean) in enumerate(means.items())}
    comparison = comparison_of(scores, GUESSED)
    named = comparison.best, comparison.best_single, comparison.simplest
    assert names(named) == ["blend", "svm", "cart"]
    assert names(comparison.tied) == ["svm", "cart"]


def test_log_loss_settles_a_close_call_only_and_only_if_no_metric_was_named():
    scores = {"knn": around(0.903, 0), "mlp": around(0.9, 1), "svm": around(0.85, 2)}
    losses = {"knn": [0.4] * 10, "mlp": [0.3] * 10, "svm": [0.1] * 10}
    comparison = comparison_of(scores, GUESSED, log_losses=losses)
    assert names(comparison.ranked) == ["mlp", "knn", "svm"]
    assert names([comparison.best, comparison.outscored_by, *comparison.tied]) == [
        "mlp",
        "knn",
        "knn",
    ]
    assert comparison_of(scores, GUESSED, log_losses=losses, reason="chosen").best.name == "knn"


@pytest.mark.parametrize(("blend_s_loss", "winner"), [(0.301, "blend"), (0.4, "knn")])
def test_a_blend_wins_a_close_call_unless_its_probabilities_are_surely_worse(blend_s_loss, winner):
    scores = {"knn": around(0.903, 0), "blend": around(0.9, 1)}
    losses = {"knn": around(0.3, 2), "blend": around(blend_s_loss, 3)}
    assert comparison_of(scores, GUESSED, log_losses=losses).best.name == winner


def test_without_a_winner_the_favourite_is_still_no_baseline():
    scores = {"majority": GUESSED, "knn": around(0.499, 0), "blend": around(0.498, 1)}
    comparison = comparison_of(scores, GUESSED)
    assert (comparison.best, comparison.favourite.name) == (None, "blend")


def test_a_blend_far_ahead_leaves_the_simplest_to_the_singles():
    scores = {"blend": around(0.95, 0), "svm": around(0.8, 1), "logistic": around(0.795, 2)}
    comparison = comparison_of(scores, GUESSED)
    assert (comparison.tied, comparison.simplest.name) == ([], "logistic")


def test_a_gap_that_one_test_would_claim_is_not_sure_among_many():
    pair = {"svm": around(0.9, 0, 0), "knn": around(0.88, 1)}
    alone = comparison_of(pair, GUESSED)
    assert 0.001 < alone.against_the_leader(alone.ranked[1]) < 0.05 and not alone.tied
    crowd = pair | {f"guest.{i}": around(0.899, i) for i in range(10)}
    assert "knn" in names(comparison_of(crowd, GUESSED).tied)


def test_one_lucky_model_among_many_does_not_beat_guessing():
    lucky = {"knn": around(0.513, 0)}
    assert comparison_of(lucky, GUESSED).best
    crowd = lucky | {f"guest.{i}": around(0.5, i) for i in range(20)}
    assert comparison_of(crowd, GUESSED).best is None


def test_surely_worse_than_guessing_is_no_win():
    assert comparison_of({"knn": around(0.2, 0)}, GUESSED).best is None


def test_the_variance_allows_for_shared_training_rows():
    """Nadeau and Bengio: t(9) * s * sqrt(1/10 + 1/9), where the plain t-test has sqrt(1/10)."""
    design = comparison_of({}, GUESSED).protocol.design
    mean, low, high = design.interval("accuracy", around(0.7, 0, 0.1))
    assert (mean - low, high - mean) == pytest.approx([2.2622 * 0.1 * 0.45947] * 2, rel=1e-3)
