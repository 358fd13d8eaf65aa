"""Naive Bayes' two decision rules on two simulated Gaussians, beside the exact optimum."""

from typing import Any

import numpy as np
from scipy.special import chndtr, ndtr

from bakeoff.data.simulate import simulate
from bakeoff.data.spec import Gaussian, Simulation
from bakeoff.data.splits import draw_share
from bakeoff.evaluation import metrics
from bakeoff.evaluation.explain import GRID, plane
from bakeoff.models.naive_bayes import NaiveBayes

SHOWN_POINTS = 1500


def compare_rules(
    simulation: Simulation, costs: list[list[float]], seed: int
) -> list[dict[str, Any]]:
    """For the pair as given, and with the larger class moved closer to the smaller."""
    (anchor_name, anchor), (name, moved) = sorted(
        simulation.classes.items(), key=lambda item: (item[1].rows, item[0])
    )
    mean = np.add(anchor.mean, simulation.closer * np.subtract(moved.mean, anchor.mean))
    closer = {anchor_name: anchor, name: moved.model_copy(update={"mean": mean.tolist()})}
    return [
        _experiment(pair, simulation.train_shares, np.array(costs), seed)
        for pair in (simulation.classes, closer)
    ]


def _experiment(
    classes: dict[str, Gaussian], shares: list[float], costs: np.ndarray, seed: int
) -> dict[str, Any]:
    table, target = simulate(classes, seed)
    pair, (xs, ys, grid) = [classes[name] for name in target.classes], plane(table)
    rules, runs = {"min_error": 1 - np.eye(2), "min_risk": costs}, []
    for share in shares:
        drawn = draw_share(target.labels, None, share, np.random.default_rng(seed))
        train, test = np.flatnonzero(drawn), np.flatnonzero(~drawn)
        model = NaiveBayes().learn(table.take(train), target.take(train))
        held_out, everywhere = model.predict_proba(table.take(test)), model.predict_proba(grid)
        for rule, weights in rules.items():
            counts = metrics.confusion(
                target.labels[test], metrics.least_risk(held_out, weights), 2
            )
            risks = np.log(np.maximum(everywhere @ weights, 1e-300))
            side = (risks[:, 0] - risks[:, 1]).reshape(GRID, GRID)  # 0 on the boundary
            runs.append(
                {"rule": rule, "train_rows": len(train), "side": side} | _losses(counts, costs)
            )
    return {
        "means": [gaussian.mean for gaussian in pair],
        "exact": {
            rule: _losses(optimum(pair[0], pair[1], weights), costs)
            for rule, weights in rules.items()
        },
        "runs": runs,
        "xs": xs,
        "ys": ys,
        "points": table.cells[:SHOWN_POINTS],
        "labels": target.labels[:SHOWN_POINTS],
    }


def _losses(counts: np.ndarray, costs: np.ndarray) -> dict[str, float]:
    shares = counts / counts.sum()
    return {"error": shares[0, 1] + shares[1, 0], "cost": (shares * costs).sum()}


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
