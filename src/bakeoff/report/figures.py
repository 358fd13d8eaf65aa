"""The plots of one data set. Each gives None where it has nothing to show."""

from pathlib import Path

import numpy as np
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator, PercentFormatter

from bakeoff.report import planes, wording
from bakeoff.report.palette import BLUE, GREY, ORANGE, colour
from bakeoff.report.results import Entry, Results
from bakeoff.report.style import LITERAL, add_legend, brief, legend_rows, panels, room_for, save

MOST_IN_A_TABLE = 8  # classes; a larger confusion matrix is drawn


def plot(results: Results, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if not results.ranked:
        return
    kinds = (
        scores,
        importance,
        roc,
        learning_curves,
        loss_curves,
        speed,
        planes.regions,
        planes.decision_rules,
    )
    for draw in kinds:
        if figure := draw(results):
            save(figure, folder / f"{draw.__name__}.svg")
    for entry in results.learners if len(results.classes) > MOST_IN_A_TABLE else ():
        save(confusion(results, entry), folder / f"confusion-{entry['name']}.svg")


def _metric_axis(axis: Axis, metric: str) -> None:
    if metric in wording.SHARES:
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{100 * value:.6g}%"))


def _standing(results: Results, entry: Entry) -> str:
    return BLUE if entry is results.best or entry["name"] in results.tied else GREY


def scores(results: Results) -> Figure | None:
    entries = [entry for entry in results.ranked if results.score(entry)["mean"] is not None]
    if len(entries) < 2:
        return None
    names = brief(entry["name"] for entry in entries)
    figure, (axes,) = panels(1, 1, 0.25 * len(entries) + 0.1, room_for(names), top=0.25)
    for place, entry in enumerate(entries):
        score, shade = results.score(entry), _standing(results, entry)
        axes.plot([score["low"], score["high"]], [place, place], color=shade, linewidth=2)
        axes.plot(
            score["mean"],
            place,
            "o",
            color=shade,
            markerfacecolor=shade if shade == BLUE else "white",
        )
    if results.baseline is not None:
        axes.axvline(results.baseline, color=ORANGE, linestyle="--", linewidth=1.2)
        axes.text(results.baseline, -0.75, "guessing", color="#9a6a00", ha="center")
    axes.set_yticks(range(len(entries)), names)
    axes.set(ylim=(len(entries) - 0.4, -0.6), xlabel=wording.METRIC_NAMES[results.metric])
    axes.grid()
    _metric_axis(axes.xaxis, results.metric)
    return figure


def importance(results: Results) -> Figure | None:
    if not results.learners or results.learners[0]["importance"][0]["drop"] <= 0:
        return None
    shown = results.learners[0]["importance"][:12]
    names = brief(item["column"] for item in shown)
    figure, (axes,) = panels(1, 1, 0.25 * len(shown) + 0.1, room_for(names), top=0.1)
    drops, errors = ([100 * item[key] for item in shown] for key in ("drop", "error"))
    axes.barh(range(len(shown)), drops, 0.65, xerr=errors, color=BLUE, ecolor="#222222")
    axes.set_yticks(range(len(shown)), names, **LITERAL)
    axes.set(ylim=(len(shown) - 0.4, -0.6), xlabel="points of balanced accuracy lost")
    axes.grid(axis="x")
    return figure


def roc(results: Results) -> Figure | None:
    if len(results.classes) != 2 or len(results.learners) < 2:
        return None
    figure, (axes, beside) = panels(2, 2, 3.2, top=0.15)
    for index, entry in enumerate(results.learners):
        curve, area = entry["cv"]["roc"], wording.score(entry["cv"]["auc"]["mean"], "auc")
        label = f"{wording.shorten(entry['name'], 24)}, AUC {area}"
        axes.plot(
            curve["fpr"],
            curve["tpr"],
            ("-", "--", ":")[index // 3 % 3],
            color=colour(index % 6),
            label=f" {label}",
        )
    axes.plot([0, 1], [0, 1], color="#cccccc", linewidth=1)
    axes.set(xlabel="false positive rate", ylabel="true positive rate")
    beside.legend(*axes.get_legend_handles_labels(), loc="center left")
    beside.set_axis_off()
    return figure


def learning_curves(results: Results) -> Figure | None:
    entries = [entry for entry in results.learners if len(entry["learning_curve"]) > 1]
    if len(entries) < 2:
        return None
    labels = ["training rows", "held-out rows"]
    columns = min(len(entries), 5 if len(entries) > 8 else 4)
    figure, axes = panels(
        len(entries), columns, 1.25, top=0.3 + legend_rows(labels)[1], gaps=(0.2, 0.65)
    )
    lowest = min(min(p["train"], p["test"]) for entry in entries for p in entry["learning_curve"])
    for index, (own, entry) in enumerate(zip(axes, entries, strict=True)):
        rows, train, test = np.array([list(point.values()) for point in entry["learning_curve"]]).T
        lines = own.plot(rows, train, "s--", color=ORANGE, markersize=3)
        lines += own.plot(rows, test, "o-", color=BLUE, markersize=3)
        own.set(
            title=wording.shorten(entry["name"], 16),
            ylim=(lowest - 0.03, 1.02),
            xlim=(0, 1.2 * rows[-1]),
        )
        own.set_xticks([0, rows[-1]], ["0", f"{rows[-1]:,.0f}"])
        own.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
        own.yaxis.set_major_formatter(PercentFormatter(1, 0))
        own.tick_params(labelleft=index % columns == 0)
        own.grid(axis="y")
    figure.supxlabel("rows trained on", fontsize=10)
    add_legend(figure, lines, labels)
    return figure


def loss_curves(results: Results) -> Figure | None:
    networks = [entry for entry in results.ranked if "loss_curve" in entry["model"]]
    if not networks:
        return None
    names = brief(entry["name"] for entry in networks)
    figure, (axes,) = panels(1, 1, 1.9, top=legend_rows(names)[1])
    for index, entry in enumerate(networks):
        losses = entry["model"]["loss_curve"]
        axes.plot(
            range(1, len(losses) + 1),
            losses,
            ("-", "--", ":")[index // 6 % 3],
            color=colour(index % 6),
            marker="." if len(losses) < 30 else "",
        )
    axes.set(xlabel="epoch", ylabel="cross-entropy", ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid()
    add_legend(figure, list(axes.lines), names)
    return figure


def speed(results: Results) -> Figure | None:
    entries = sorted(results.learners, key=lambda entry: -entry["cv"]["accuracy"]["mean"])
    if len(entries) < 2:
        return None
    names = brief(entry["name"] for entry in entries)
    times = np.array(
        [sum(e["timing"][step] for step in ("tune", "fit", "predict")) for e in entries]
    )
    accuracies = np.array([entry["cv"]["accuracy"]["mean"] for entry in entries])
    figure, (axes,) = panels(1, 1, max(2.6, 0.22 * len(entries)), left=0.85, top=0.15)
    axes.set_position(axes.get_position().shrunk(1 - room_for(names) / 6.5, 1))
    axes.scatter(
        times, accuracies, color=[_standing(results, entry) for entry in entries], zorder=3
    )
    # Names stand in a column at the side, where they cannot cover each other.
    for place, (name, point) in enumerate(
        zip(names, zip(times, accuracies, strict=True), strict=True)
    ):
        spot = 1.03, 1 - (place + 0.5) / len(names)
        line = {
            "arrowstyle": "-",
            "color": "#cccccc",
            "linewidth": 0.7,
            "relpos": (0, 0.5),
            "patchA": None,
        }
        axes.annotate(name, point, spot, textcoords="axes fraction", va="center", arrowprops=line)
    axes.set(xscale="log", xlabel="time to tune, fit and predict one fold", ylabel="accuracy")
    axes.set_xlim(10 ** np.floor(np.log10(times.min())), 10 ** np.ceil(np.log10(times.max())))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: wording.seconds(value)))
    axes.xaxis.set_minor_locator(NullLocator())
    _metric_axis(axes.yaxis, "accuracy")
    return figure


def confusion(results: Results, entry: Entry) -> Figure:
    counts = np.array(entry["cv"]["confusion"])
    names, size = brief(results.classes, 24), len(counts)
    is_labelled = size <= 45
    margin = 0.3 + (0.85 * room_for(names) if is_labelled else 0.3)
    figure, (axes,) = panels(1, 1, min(0.26 * size, 6.5), margin, top=0.1, bottom=margin)
    shares = counts / counts.sum(axis=1, keepdims=True)
    axes.imshow(np.sqrt(shares), cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="none")
    if is_labelled:
        axes.set_xticks(
            range(size), names, rotation=90 * (room_for(names) > 0.45), fontsize=8, **LITERAL
        )
        axes.set_yticks(range(size), names, fontsize=8, **LITERAL)
    for row, column in np.argwhere((shares >= 0.02) & (size <= 30)):
        shade = "white" if shares[row, column] > 0.4 else "black"
        axes.text(
            column,
            row,
            f"{100 * shares[row, column]:.0f}",
            ha="center",
            va="center",
            color=shade,
            fontsize=7,
        )
    axes.set(xlabel="predicted", ylabel="true")
    return figure
