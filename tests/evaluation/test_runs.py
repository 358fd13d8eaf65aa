from dataclasses import replace

import numpy as np
import pytest
from support import ROOT, mixed

from bakeoff import BakeoffError
from bakeoff.config import CrossValidation, read_study, validate
from bakeoff.data.dataset import Dataset
from bakeoff.data.frames import to_table, to_target
from bakeoff.data.prepare import prepare
from bakeoff.data.spec import Gaussian
from bakeoff.data.table import Table
from bakeoff.evaluation import runs
from bakeoff.evaluation.decision_rules import compare_rules, optimum
from bakeoff.evaluation.protocol import make_protocol
from bakeoff.evaluation.summary import summarise
from bakeoff.evaluation.trial import Trial
from bakeoff.models.registry import DEFAULT_ALGORITHMS

DEFAULT = validate(read_study(ROOT / "config.yaml"))


def dataset(X, y):
    return Dataset(to_table(X), to_target(y), len(y))


def protocol_of(data, metric="auto", costs=None, **cv):
    asked = {"seed": 0, "cv": CrossValidation(**cv).model_dump(), "metric": metric, "costs": costs}
    return make_protocol(data, asked)


def trial_of(name, protocol, decision="min_risk"):
    entry = DEFAULT.algorithms[name]
    return Trial({"model": entry.model, "settings": entry.settings, "decision": decision}, protocol)


def mean_score(name, data, metric, decision="min_risk", **asked):
    folds, protocol = protocol_of(data, metric, **asked)
    trial, numbers = trial_of(name, protocol, decision), range(protocol["folds"] * len(folds))
    records, trained = runs.cross_validate(trial, data, folds, numbers), runs.train(trial, data)[1]
    return summarise(protocol, data.target.labels, folds, trained, records, None)["cv"][metric][
        "mean"
    ]


@pytest.mark.parametrize(
    ("name", "least"), [("svm_rbf", 0.997), ("mlp", 0.995), ("cart", 0.975), ("knn", 0.95)]
)
def test_car_scores(name, least):
    data, _ = prepare(DEFAULT.datasets["car"], 0)
    assert mean_score(name, data, "accuracy", repeats=3) >= least


@pytest.mark.parametrize("name", DEFAULT_ALGORITHMS)
def test_a_test_cell_cannot_change_the_model(name):
    data = dataset(*mixed())
    cells = data.table.cells.copy()
    cells[-1, :2], cells[-2, :2] = 1e9, 0.12345
    trial, train = trial_of(name, protocol_of(data)[1]), np.arange(120)
    altered = replace(data, table=Table(data.table.columns, cells))
    before, after = (
        trial.fit(*each.take(train))[0].predict_proba(data.table) for each in (data, altered)
    )
    assert (before == after).all()


@pytest.mark.parametrize("name", ["naive_bayes", "cart", "svm_rbf", "perceptron"])
def test_minimum_risk_lowers_the_cost(name):
    data, asked = (
        dataset(*mixed(rows=1000, classes=2)),
        {"costs": {"k1": {"k0": 20}}, "folds": 3, "repeats": 1},
    )
    assert mean_score(name, data, "cost", **asked) < 0.8 * mean_score(
        name, data, "cost", "min_error", **asked
    )


@pytest.mark.parametrize("metric", ["balanced_accuracy", "macro_f1", "kappa", "auc", "log_loss"])
@pytest.mark.parametrize("name", ["knn", "svm_linear"])
def test_every_metric_can_rank_and_tune(name, metric):
    data = dataset(*mixed(rows=300))
    guessing = np.mean(protocol_of(data, metric)[1]["baseline"]["by_fold"])
    gain = mean_score(name, data, metric, folds=3, repeats=1) - guessing
    assert (-gain if metric == "log_loss" else gain) > 0.2


def test_importance_finds_the_useful_column():
    data = dataset(*mixed(rows=1000))
    folds, protocol = protocol_of(data, folds=2)
    drops = runs.cross_validate(trial_of("naive_bayes", protocol), data, folds, [0])[0][
        "importance"
    ]
    assert max(drops, key=drops.get) == "length"
    assert abs(drops["shape"]) < 0.02


def test_defaults_fit_the_table():
    small, large = (protocol_of(dataset(*mixed(rows=rows)))[1] for rows in (6, 20_000))
    assert (small["folds"], small["repeats"], small["tune_rows"]) == (6, 10, None)
    assert (large["repeats"], large["tune_rows"], large["by_size"]) == (
        1,
        5000,
        ["repeats", "tune_rows"],
    )
    assert (
        protocol_of(dataset(mixed(rows=100)[0], [0] * 95 + [1] * 5))[1]["metric"]
        == "balanced_accuracy"
    )
    with pytest.raises(BakeoffError, match="unknown class 'k9'"):
        protocol_of(dataset(*mixed()), costs={"k9": {"k0": 2}})


def test_two_gaussians():
    spec, costs = DEFAULT.datasets["gaussians"].simulate, [[0, 0.4], [0.6, 0]]
    given, closer = compare_rules(spec, costs, 0)
    assert given["exact"]["min_error"]["error"] == pytest.approx(1.1e-5, abs=5e-7)
    for plain, careful in zip(closer["runs"][::2], closer["runs"][1::2], strict=True):
        assert careful["cost"] < plain["cost"]
        assert plain["error"] == pytest.approx(closer["exact"]["min_error"]["error"], abs=0.01)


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
