"""Plots over the plane of a table with two numeric columns."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from bakeoff.archive import read_archive
from bakeoff.data.dataset import Dataset
from bakeoff.report.palette import colour
from bakeoff.report.results import Results
from bakeoff.report.style import LITERAL, add_legend, brief, legend_rows, panels

SHOWN_POINTS = 400
MARKERS = "o^sDv"
RULES: dict[str, Any] = {
    "min_error": ("minimum error", "black", "-"),
    "min_risk": ("minimum risk", "black", "--"),
}


def _scatter(axes: Axes, points: np.ndarray, labels: np.ndarray, n_classes: int) -> list[Any]:
    look: dict[str, Any] = {"linestyle": "", "markersize": 3, "markeredgewidth": 0, "alpha": 0.8}
    return [
        axes.plot(*points[labels == k].T, marker=MARKERS[k % 5], color=colour(k), **look)[0]
        for k in range(n_classes)
    ]


def regions(results: Results) -> Figure | None:
    kinds = [column["kind"] for column in results.profile["columns"] if column["used"]]
    if kinds != ["numeric"] * 2 or not results.learners:
        return None
    data, classes = Dataset.load(results.folder / "table.npz"), brief(results.classes, 20)
    shown = np.random.default_rng(0).permutation(data.n_rows)[:SHOWN_POINTS]
    x, y = brief((column.name for column in data.table.columns), 40)
    columns = min(len(results.learners), 3)
    top = 0.3 + legend_rows(classes[:20])[1]
    figure, axes = panels(
        len(results.learners), columns, 2.0 if columns > 1 else 3.2, 0.85, top, gaps=(0.15, 0.6)
    )
    pale = ListedColormap([colour(k, 0.22) for k in range(len(classes))])
    for index, (own, entry) in enumerate(zip(axes, results.learners, strict=True)):
        found = read_archive(results.folder / entry["name"] / "train.npz")["regions"]
        if found is None:
            return None
        xs, ys = found["xs"], found["ys"]
        extent = xs[0], xs[-1], ys[0], ys[-1]
        own.imshow(
            found["classes"],
            pale,
            origin="lower",
            extent=extent,
            aspect="auto",
            vmin=0,
            vmax=len(classes) - 1,
            interpolation="none",
        )
        handles = _scatter(own, data.table.cells[shown], data.target.labels[shown], len(classes))
        if "margin" in found:
            if found["margin"].max() > 1:
                own.contour(
                    xs, ys, found["margin"], [1], colors="black", linestyles="--", linewidths=0.8
                )
            support = data.table.cells[np.intersect1d(found["support"], shown)]
            own.plot(
                *support.T,
                "o",
                markersize=5,
                markerfacecolor="none",
                color="black",
                markeredgewidth=0.5,
            )
        own.set(title=brief([entry["name"]], 24)[0])
        own.locator_params(nbins=4)
        own.tick_params(labelleft=index % columns == 0)
    figure.supxlabel(x, fontsize=10, **LITERAL)
    figure.supylabel(y, fontsize=10, **LITERAL)
    add_legend(figure, handles[:20], classes[:20])
    return figure


def decision_rules(results: Results) -> Figure | None:
    if not results.rule_pairs:
        return None
    labels = [*brief(results.classes), *(name for name, _, _ in RULES.values())]
    sizes = list(dict.fromkeys(run["train_rows"] for run in results.rule_pairs[0]["runs"]))
    figure, axes = panels(
        2 * len(sizes), len(sizes), 2.7, 0.55, 0.3 + legend_rows(labels)[1], 0.35, (0.5, 0.65)
    )
    places = iter(axes)
    for pair, title in zip(results.rule_pairs, ("as given", "closer means"), strict=True):
        for size in sizes:
            own = next(places)
            handles = _scatter(own, pair["points"], pair["labels"], 2)
            for run in (run for run in pair["runs"] if run["train_rows"] == size):
                _, shade, dashes = RULES[run["rule"]]
                if run["side"].min() < 0 < run["side"].max():
                    own.contour(
                        pair["xs"],
                        pair["ys"],
                        run["side"],
                        [0],
                        colors=shade,
                        linestyles=dashes,
                        linewidths=1.4,
                        zorder=3,
                    )
            own.set(title=f"{title}, trained on {size:,} rows", aspect="equal")
            _frame(own, pair["points"], spare=0 if title == "as given" else 1.5)
    handles += [
        Line2D([], [], color=shade, linestyle=dashes) for _, shade, dashes in RULES.values()
    ]
    add_legend(figure, handles, labels)
    return figure


def _frame(axes: Axes, points: np.ndarray, spare: float) -> None:
    """A window around the points, but for `spare` per cent on each side."""
    corners = np.percentile(points, [spare, 100 - spare], axis=0)
    (x, y), half = corners.mean(axis=0), 0.55 * np.ptp(corners, axis=0).max()
    axes.set(xlim=(x - 1.2 * half, x + 1.2 * half), ylim=(y - half, y + half))
