"""The answer in plain words. Every sentence is computed from the results."""

from typing import Any

import numpy as np

from bakeoff.data.findings import counted, listed, quoted
from bakeoff.report import wording
from bakeoff.report.results import Entry, Results

Statement = tuple[str, str]  # a lead, and the rest of the sentence
NEGLECTED = 0.2  # a class with less recall than this is as good as ignored


def warnings(results: Results) -> list[Statement]:
    """What a reader must know before any score."""
    found = [("Suspected leak.", finding["message"]) for finding in _leaks(results)]
    for entry in results.failed:
        found.append((f"{entry['name']} {entry['status'].replace('_', ' ')}.", entry["reason"]))
    if results.learners and results.best is None:
        found.append((f"Nothing beats {_guessing(results)}.", _no_winner(results)))
    found += [
        ("Check the labels.", f["message"])
        for f in results.profile["findings"]
        if f["code"] == "similar_labels"
    ]
    return found


def answer(results: Results) -> list[Statement]:
    found, best = [], results.best
    if best:
        found += [_leader(results, best), *_rivals(results)]
    guess = quoted(results.classes[results.protocol["baseline"]["class"]])
    baseline = wording.score(results.baseline, results.metric)
    found.append(("Baseline:", f"always guessing {guess} gets {baseline}."))
    if best:
        found += [*_readable(results, best), _weakest(results, best)]
    return [
        *found,
        *_unconverged(results),
        ("Protocol:", f"{protocol(results)} {_checks(results)}"),
    ]


def as_summary(results: Results) -> dict[str, Any]:
    """The data set's entry in summary.json."""
    best, tree = results.best, results.trees[0] if results.trees else None
    ranking = [
        {"algorithm": entry["name"], "p_value": results.p_values.get(entry["name"])}
        | {key: results.score(entry)[key] for key in ("mean", "low", "high")}
        for entry in results.ranked
    ]
    return {
        "best": best and best["name"],
        "tied": results.tied,
        "suspected_leaks": [finding["column"] for finding in _leaks(results)],
        "failed": {
            e["name"]: {key: e[key] for key in ("status", "reason", "log")} for e in results.failed
        },
        "metric": results.metric,
        "baseline": results.baseline,
        "ranking": ranking,
        "readable": tree and {"algorithm": tree["name"], "rules": tree["model"]["rules"]},
        "weakest_class": best and results.classes[int(np.argmin(best["cv"]["recall"]))],
        "findings": results.profile["findings"],
        "verdict": [" ".join(statement) for statement in warnings(results) + answer(results)],
        "folder": results.folder.name,
    }


def _leaks(results: Results) -> list[dict[str, Any]]:
    return [finding for finding in results.profile["findings"] if finding["alarm"]]


def _guessing(results: Results) -> str:
    return f"always guessing the {'cheapest' if results.metric == 'cost' else 'commonest'} class"


def _scored(results: Results, entry: Entry) -> str:
    metric, score = results.metric, results.score(entry)
    named = f"{wording.METRIC_NAMES[metric]} {wording.score(score['mean'], metric)}"
    return f"{entry['name']}, with {named} (95% interval {wording.interval(score, metric)})"


def _no_winner(results: Results) -> str:
    rows = counted(results.protocol["rows"], "row")
    return f"On these {rows}, chance could explain even the leader: {_scored(results, results.learners[0])}."


def _leader(results: Results, best: Entry) -> Statement:
    if _leaks(results):
        return (
            "No winner until the leak is settled:",
            f"with the suspect data, the leader is {_scored(results, best)}.",
        )
    if len(results.learners) == 1:
        return "The only model:", f"{_scored(results, best)}."
    if _neglected(results, best):
        return "Highest score, but it misses a class:", f"{_scored(results, best)}."
    return "Best:", f"{_scored(results, best)}."


def _rivals(results: Results) -> list[Statement]:
    if results.tied:
        return [("Cannot be told apart from it:", f"{listed(results.tied, 12)}.")]
    if len(results.learners) == 1:
        return []
    first, second = results.learners[:2]
    behind = wording.gap(results.merit(first) - results.merit(second), results.metric)
    return [("It is ahead of all others:", f"the next, {second['name']}, is {behind} behind.")]


def _readable(results: Results, best: Entry) -> list[Statement]:
    if not results.trees:
        return []
    tree = results.trees[0]
    behind = wording.gap(results.merit(best) - results.merit(tree), results.metric)
    standing = "the leader itself" if tree is best else f"{behind} behind"
    return [
        (
            "Best readable model:",
            f"{tree['name']}, {standing}, with {counted(tree['model']['rules'], 'rule')}.",
        )
    ]


def _neglected(results: Results, entry: Entry) -> bool:
    """It all but ignores the small side of an unbalanced table."""
    counts, recall = np.array(results.protocol["class_counts"]), np.array(entry["cv"]["recall"])
    small = counts < counts.max()
    return bool(small.any() and np.average(recall[small], weights=counts[small]) < NEGLECTED)


def _weakest(results: Results, best: Entry) -> Statement:
    counts = np.array(best["cv"]["confusion"])
    label = int(np.argmin(best["cv"]["recall"]))
    mistakes = np.where(np.arange(len(counts)) == label, 0, counts[label])
    if not mistakes.any():
        return "Weakest class:", f"none; {best['name']} gets every row right."
    name, other = quoted(results.classes[label]), quoted(results.classes[mistakes.argmax()])
    found = f"{wording.percent(best['cv']['recall'][label])} of its {counted(round(counts[label].sum()), 'row')}"
    return (
        "Weakest class:",
        f"{name}; {best['name']} finds {found}, and most often mistakes it for {other}.",
    )


def _unconverged(results: Results) -> list[Statement]:
    n_folds = results.protocol["folds"] * results.protocol["repeats"]
    names = [
        f"{entry['name']} in {n} of {n_folds} folds"
        if (n := entry["cv"]["unconverged"])
        else f"{entry['name']} on all rows"
        for entry in results.ranked
        if entry["cv"]["unconverged"] or not entry["model"]["converged"]
    ]
    return [("Not converged:", f"{listed(names)}; raise max_iter or epochs.")] if names else []


def protocol(results: Results) -> str:
    used = results.protocol
    text = f"{used['repeats']} × {used['folds']}-fold stratified cross-validation on {used['rows']:,} rows"
    if any(entry["tuning"] for entry in results.ranked):
        sample = f"at most {used['tune_rows']:,} rows of " if used["tune_rows"] else ""
        text += f", tuned on {sample}each training fold"
    if used["by_size"]:
        text += f" (the table's size set {listed(used['by_size'])})"
    if used["metric_reason"] == "unbalanced":
        share = wording.percent(max(used["class_counts"]) / used["rows"], 0)
        text += f", ranked by balanced accuracy because one class has {share} of the rows"
    return f"{text}."


def _checks(results: Results) -> str:
    findings = results.profile["findings"]
    unused = [quoted(c["name"]) for c in results.profile["columns"] if not c["used"]]
    done = [f"left out {listed(unused, 4)}"] if unused else []
    if any(finding["code"] == "duplicates" for finding in findings):
        done.append("kept copies of a row in one fold")
    columns = {c["name"] for c in results.profile["columns"] if not c["used"]}
    others = [f for f in findings if f["column"] not in columns and f["code"] != "duplicates"]
    if others:
        done.append(f"made {counted(len(others), 'other note' if done else 'note')}")
    return f"The data checks {'; '.join(done) or 'found nothing'}."
