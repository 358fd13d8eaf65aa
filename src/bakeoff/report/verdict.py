"""The answer in plain words. Every sentence is computed from the results."""

from typing import Any

import numpy as np

from bakeoff.data.findings import counted, listed, quoted
from bakeoff.report import wording
from bakeoff.report.results import Entry, Results

Statement = tuple[str, str]  # a lead, and the rest of the sentence
NEGLECTED = 0.2  # a class with less recall than this is as good as ignored
DEEDS = {
    "duplicates": "kept copies of a row in one fold",
    "group": "kept each group in one fold",
    "unlabelled": "left out rows without a label",
    "stray_text": "read stray words as missing",
    "leak": "suspect a leak",
    "rare_class": "found rare classes",
    "holdout_shift": "found the hold-out unlike the training rows",
}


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
    rows, leader = counted(results.protocol["rows"], "row"), _scored(results, results.learners[0])
    return f"On these {rows}, chance could explain even the best model: {leader}."


def _leader(results: Results, best: Entry) -> Statement:
    if _leaks(results):
        lead = "No winner until the leak is settled. With the suspect data, the leader is"
    elif _neglected(results, best):
        lead = "Highest score, but it all but ignores the small classes:"
    else:
        lead = "Best:" if len(results.learners) > 1 else "The only model:"
    return lead, f"{_scored(results, best)}."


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
    share, size = wording.percent(best["cv"]["recall"][label]), round(counts[label].sum())
    found = f"{best['name']} finds {share} of its {counted(size, 'row')}"
    confused = f", and most often mistakes it for {other}" if len(counts) > 2 else ""
    return "Weakest class:", f"{name}; {found}{confused}."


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
    text = f"{used['repeats']} × {used['folds']}-fold stratified cross-validation"
    text += f" on {used['rows']:,} rows"
    if any(entry["tuning"] for entry in results.ranked):
        sample = f"at most {used['tune_rows']:,} rows of " if used["tune_rows"] else ""
        text += f", tuned on {sample}each training fold"
        if sample and any(entry["kind"] == "cart" for entry in results.ranked):
            text += " (CART on all of them)"
    if used["by_size"]:
        text += ", as the size rule sets for a table this large"
    if used["metric_reason"] == "unbalanced":
        share = wording.percent(max(used["class_counts"]) / used["rows"], 0)
        text += f", ranked by balanced accuracy because one class has {share} of the rows"
    return f"{text}."


def _checks(results: Results) -> str:
    unused = [column["name"] for column in results.profile["columns"] if not column["used"]]
    codes = {f["code"] for f in results.profile["findings"] if f["column"] not in unused}
    done = [f"left out {listed([quoted(name) for name in unused], 4)}"] if unused else []
    done += [deed for code, deed in DEEDS.items() if code in codes]
    if codes - set(DEEDS):
        done.append("made notes, listed with the data")
    return f"The data checks {'; '.join(done) or 'found nothing'}."
