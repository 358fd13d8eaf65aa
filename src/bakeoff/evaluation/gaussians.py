"""Naive Bayes' two decision rules on two simulated Gaussians, beside the exact optimum."""

import numpy as np
from scipy.special import chndtr, ndtr

from bakeoff.archive import Record
from bakeoff.data.simulate import simulate
from bakeoff.data.spec import Gaussian, Simulation
from bakeoff.data.splits import draw_share
from bakeoff.evaluation import metrics
from bakeoff.evaluation.explain import GRID, plane
from bakeoff.evaluation.request import Decision
from bakeoff.models.decisions import least_risk
from bakeoff.models.naive_bayes import NaiveBayes

SHOWN_POINTS = 1500


class Losses(Record):
    error: float
    cost: float


class Attempt(Record):
    """Both rules, learned from so many rows; the exact ones have none."""

    train_rows: int | None
    losses: dict[Decision, Losses]
    sides: dict[Decision, np.ndarray]  # over the plane; 0 on the rule's boundary


class Experiment(Record):
    means: list[list[float]]
    learned: list[Attempt]
    exact: Attempt
    xs: np.ndarray
    ys: np.ndarray
    points: np.ndarray
    labels: np.ndarray


class RuleComparison(Record):
    """Stored as decision_rules.npz."""

    given: Experiment
    closer: Experiment  # with the larger class moved closer to the smaller


def compare_rules(simulation: Simulation, costs: np.ndarray, seed: int) -> RuleComparison:
    by_size = sorted(simulation.classes.items(), key=lambda item: (item[1].rows, item[0]))
    (anchor_name, anchor), (name, moved) = by_size
    mean = np.add(anchor.mean, simulation.closer * np.subtract(moved.mean, anchor.mean))
    closer = {anchor_name: anchor, name: moved.model_copy(update={"mean": mean.tolist()})}
    return RuleComparison(
        given=_experiment(simulation.classes, simulation.train_shares, costs, seed),
        closer=_experiment(closer, simulation.train_shares, costs, seed),
    )


def _experiment(
    classes: dict[str, Gaussian], shares: list[float], costs: np.ndarray, seed: int
) -> Experiment:
    table, target = simulate(classes, seed)
    first, second = (classes[name] for name in target.classes)
    xs, ys, grid = plane(table)
    rules: dict[Decision, np.ndarray] = {"min_error": 1 - np.eye(2), "min_risk": costs}
    learned = []
    for share in shares:
        drawn = draw_share(target.labels, None, share, np.random.default_rng(seed))
        train, test = np.flatnonzero(drawn), np.flatnonzero(~drawn)
        model = NaiveBayes().learn(table.take(train), target.take(train))
        held_out, everywhere = model.predict_proba(table.take(test)), model.predict_proba(grid)
        losses, sides = {}, {}
        for rule, weights in rules.items():
            counts = metrics.confusion(target.labels[test], least_risk(held_out, weights), 2)
            losses[rule] = _losses(counts, costs)
            risks = np.log(np.maximum(everywhere @ weights, 1e-300))
            sides[rule] = (risks[:, 0] - risks[:, 1]).reshape(GRID, GRID)
        learned.append(Attempt(train_rows=len(train), losses=losses, sides=sides))
    exact = {rule: _losses(optimum(first, second, rules[rule]), costs) for rule in rules}
    return Experiment(
        means=[first.mean, second.mean],
        learned=learned,
        exact=Attempt(train_rows=None, losses=exact, sides={}),
        xs=xs,
        ys=ys,
        points=table.cells[:SHOWN_POINTS],
        labels=target.labels[:SHOWN_POINTS],
    )


def _losses(counts: np.ndarray, costs: np.ndarray) -> Losses:
    shares = counts / counts.sum()
    return Losses(error=shares[0, 1] + shares[1, 0], cost=(shares * costs).sum())


def optimum(first: Gaussian, second: Gaussian, costs: np.ndarray) -> np.ndarray:
    """The expected confusion matrix of the rule that knows both distributions, in two dimensions.

    It says `first` where rows * regret * density is larger for that class. With equal variances
    that is a half-plane; else a disc, whose mass is a non-central chi-square.
    """
    if first.variance > second.variance:
        return optimum(second, first, costs[::-1, ::-1])[::-1, ::-1]
    rows, means = np.array([first.rows, second.rows]), np.array([first.mean, second.mean])
    variances = np.array([first.variance, second.variance])
    regrets = np.maximum([costs[0, 1] - costs[0, 0], costs[1, 0] - costs[1, 1]], 1e-300)
    lead = -np.diff(np.log(rows * regrets / variances))[0]
    apart = ((means[0] - means[1]) ** 2).sum()
    if first.variance == second.variance:
        distance = max(np.sqrt(apart / first.variance), 1e-12)
        inside = ndtr(lead / distance + np.array([distance, -distance]) / 2)
    else:
        bend = 1 / variances[0] - 1 / variances[1]
        centre = (means[0] / variances[0] - means[1] / variances[1]) / bend
        radius_squared = max((2 * lead + apart / (variances[1] - variances[0])) / bend, 0)
        inside = chndtr(radius_squared / variances, 2, ((means - centre) ** 2).sum(1) / variances)
    return rows[:, None] * np.column_stack((inside, 1 - inside))
