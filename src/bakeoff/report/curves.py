"""Plots with a line for each model: ROC, learning and loss curves."""

from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from bakeoff.report import wording
from bakeoff.report.palette import BLUE, ORANGE, colour
from bakeoff.report.results import Results
from bakeoff.report.style import add_legend, brief, legend_height, panels

LINE_COLOURS = 6  # the palette's yellow is too pale for a line
DASHES = ("-", "--", ":")
FEW_EPOCHS = 30  # get a dot each


def _line_look(index: int) -> dict[str, Any]:
    dashes = DASHES[index // LINE_COLOURS % len(DASHES)]
    return {"color": colour(index % LINE_COLOURS), "linestyle": dashes}


def roc(results: Results) -> Figure | None:
    learners = results.comparison.learners
    curves = {entrant: curve for entrant in learners if (curve := entrant.outcome.cv.roc)}
    if not curves:
        return None
    figure, (axes, beside) = panels(2, 2, 3.2, top=0.15)
    for index, (entrant, curve) in enumerate(curves.items()):
        area = wording.score(entrant.outcome.cv.auc.mean, "auc")
        label = f" {wording.shorten(entrant.name, 24)}, AUC {area}"  # a first _ would hide it
        axes.plot(curve.fpr, curve.tpr, label=label, zorder=100 - index, **_line_look(index))
    axes.plot([0, 1], [0, 1], color="#cccccc", linewidth=1)
    axes.set(xlabel="false positive rate", ylabel="true positive rate")
    beside.legend(*axes.get_legend_handles_labels(), loc="center left")
    beside.set_axis_off()
    return figure


def learning_curves(results: Results) -> Figure | None:
    curves = {e.name: e.outcome.learning_curve for e in results.comparison.learners}
    curves = {name: curve for name, curve in curves.items() if len(curve) > 1}
    if not curves:
        return None
    labels = ["training rows", "held-out rows"]
    columns = 5 if len(curves) in (9, 10) else min(len(curves), 4)
    top = 0.3 + legend_height(labels)
    figure, all_axes = panels(len(curves), columns, 1.25, top=top, gaps=(0.2, 0.65))
    lowest = min(min(point.train, point.test) for curve in curves.values() for point in curve)
    for index, (name, curve) in enumerate(curves.items()):
        axes, rows = all_axes[index], [point.rows for point in curve]
        lines = axes.plot(rows, [point.train for point in curve], "s--", color=ORANGE, markersize=3)
        lines += axes.plot(rows, [point.test for point in curve], "o-", color=BLUE, markersize=3)
        axes.set_title(wording.shorten(name, 16))
        axes.set(ylim=(lowest - 0.03, 1.02), xlim=(0, 1.2 * rows[-1]))
        axes.set_xticks([0, rows[-1]], ["0", f"{rows[-1]:,}"])
        axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.tick_params(labelleft=index % columns == 0)
        axes.grid(axis="y")
    figure.supxlabel("rows trained on", fontsize=10)
    add_legend(figure, lines, labels)
    return figure


def loss_curves(results: Results) -> Figure | None:
    facts = {entrant.name: entrant.outcome.model for entrant in results.comparison.ranked}
    curves = {name: own["loss_curve"] for name, own in facts.items() if "loss_curve" in own}
    if not curves:
        return None
    names = brief(curves)
    figure, (axes,) = panels(1, 1, 1.9, top=legend_height(names))
    for index, losses in enumerate(curves.values()):
        marker = "." if len(losses) < FEW_EPOCHS else ""
        axes.plot(range(1, len(losses) + 1), losses, marker=marker, **_line_look(index))
    axes.set(xlabel="epoch", ylabel="cross-entropy", ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid()
    add_legend(figure, list(axes.lines), names)
    return figure
