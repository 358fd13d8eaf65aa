"""Plots over the plane of a table with two numeric columns."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from bakeoff.data.dataset import Dataset
from bakeoff.evaluation.gaussians import Attempt, Experiment
from bakeoff.evaluation.records import FinalRun, Regions
from bakeoff.report.palette import colour
from bakeoff.report.results import Results
from bakeoff.report.style import LITERAL, add_legend, brief, legend_height, panels

SHOWN_POINTS = 400
MOST_IN_A_LEGEND = 20
MARKERS = "o^sDv"
RULE_NAMES = {"min_error": "minimum error", "min_risk": "minimum risk"}
RULE_DASHES: dict[str, Any] = {"min_error": "-", "min_risk": "--"}
STRAYS = 1.5  # per cent of the points on each side that a close-up leaves out


def _scatter(axes: Axes, points: np.ndarray, labels: np.ndarray, n_classes: int) -> list[Line2D]:
    look: dict[str, Any] = {"linestyle": "", "markersize": 3, "markeredgewidth": 0, "alpha": 0.8}
    handles = []
    for label in range(n_classes):
        marker = MARKERS[label % len(MARKERS)]
        handles += axes.plot(*points[labels == label].T, marker=marker, c=colour(label), **look)
    return handles


def regions(results: Results) -> Figure | None:
    kinds = [column.kind for column in results.profile.columns if column.used]
    if kinds != ["numeric", "numeric"] or results.rules:
        return None
    names = [entrant.name for entrant in results.comparison.learners]
    runs = {name: FinalRun.load(results.folder / name / "train.npz") for name in names}
    found = {name: run.regions for name, run in runs.items() if run.regions}
    if not found:
        return None
    data, classes = Dataset.load(results.folder / "table.npz"), brief(results.classes, 20)
    shown = np.random.default_rng(0).permutation(data.n_rows)[:SHOWN_POINTS]
    columns = min(len(found), 3)
    height, top = 2.0 if columns > 1 else 3.2, 0.3 + legend_height(classes[:MOST_IN_A_LEGEND])
    figure, all_axes = panels(len(found), columns, height, 0.85, top, gaps=(0.15, 0.6))
    for index, (name, own) in enumerate(found.items()):
        axes = all_axes[index]
        _paint(axes, own, len(classes))
        handles = _scatter(axes, data.table.cells[shown], data.target.labels[shown], len(classes))
        if own.margin is not None and own.margin.max() > 1:
            axes.contour(
                own.xs, own.ys, own.margin, [1], colors="k", linestyles="--", linewidths=0.8
            )
        if own.support is not None:
            support = data.table.cells[np.intersect1d(own.support, shown)]
            axes.plot(*support.T, "ko", markersize=5, markerfacecolor="none", markeredgewidth=0.5)
        axes.set_title(brief([name], 24)[0])
        axes.locator_params(nbins=4)
        axes.tick_params(labelleft=index % columns == 0)
    x_name, y_name = brief((column.name for column in data.table.columns), 40)
    figure.supxlabel(x_name, fontsize=10, **LITERAL)
    figure.supylabel(y_name, fontsize=10, **LITERAL)
    add_legend(figure, handles[:MOST_IN_A_LEGEND], classes[:MOST_IN_A_LEGEND])
    return figure


def _paint(axes: Axes, regions: Regions, n_classes: int) -> None:
    axes.imshow(
        regions.classes,
        ListedColormap([colour(label, 0.22) for label in range(n_classes)]),
        origin="lower",
        extent=(regions.xs[0], regions.xs[-1], regions.ys[0], regions.ys[-1]),
        aspect="auto",
        vmin=0,
        vmax=n_classes - 1,
        interpolation="none",
    )


def decision_rules(results: Results) -> Figure | None:
    if (rules := results.rules) is None:
        return None
    labels, columns = [*brief(results.classes), *RULE_NAMES.values()], len(rules.given.learned)
    top = 0.3 + legend_height(labels)
    figure, all_axes = panels(2 * columns, columns, 2.7, 0.55, top, 0.35, (0.5, 0.65))
    places = iter(all_axes)
    rows = ((rules.given, "as given", 0.0), (rules.closer, "closer means", STRAYS))
    for experiment, title, left_out in rows:
        for attempt in experiment.learned:
            axes = next(places)
            handles = _scatter(axes, experiment.points, experiment.labels, 2)
            _boundaries(axes, experiment, attempt)
            axes.set(title=f"{title}, trained on {attempt.train_rows:,} rows", aspect="equal")
            _frame(axes, experiment.points, left_out)
    handles += [Line2D([], [], color="black", linestyle=dashes) for dashes in RULE_DASHES.values()]
    add_legend(figure, handles, labels)
    return figure


def _boundaries(axes: Axes, experiment: Experiment, attempt: Attempt) -> None:
    for rule, side in attempt.sides.items():
        if side.min() < 0 < side.max():
            look = {"colors": "black", "linestyles": RULE_DASHES[rule], "linewidths": 1.4}
            axes.contour(experiment.xs, experiment.ys, side, [0], zorder=3, **look)


def _frame(axes: Axes, points: np.ndarray, left_out: float) -> None:
    """A window around the points, but for `left_out` per cent on each side."""
    corners = np.percentile(points, [left_out, 100 - left_out], axis=0)
    (x, y), half = corners.mean(axis=0), 0.55 * np.ptp(corners, axis=0).max()
    axes.set(xlim=(x - 1.2 * half, x + 1.2 * half), ylim=(y - half, y + half))
