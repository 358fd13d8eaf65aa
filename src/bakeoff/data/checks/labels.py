"""The target column: is it a set of classes, and what is odd about them?"""

from collections import defaultdict

import numpy as np

from bakeoff.data.checks.screening import TIME
from bakeoff.data.findings import Finding, counted, listed, quoted
from bakeoff.data.limits import check_limit
from bakeoff.data.reading.columns import spelling
from bakeoff.data.reading.numbers import looks_numeric
from bakeoff.errors import BakeoffError

RARE = 10  # rows: fewer than the usual number of folds


def check_classes(name: str, words: list[str], counts: np.ndarray, overruled: bool) -> None:
    """Refuse a target that is no set of classes. The user may insist, but not past the limit."""
    target, n_classes, n_rows = f"The target {quoted(name)}", len(counts), counts.sum()
    if n_classes < 2:
        only = f"only one class, {quoted(words[0])}" if words else "no labels"
        raise BakeoffError(f"{target} has {only}; choose a column with two classes or more.")
    cause = None
    if sum(bool(TIME.match(word)) for word in words) > max(0.8 * len(words), 12):
        cause = "holds dates, so it is no class column; choose a column of classes"
    elif sum(map(looks_numeric, words)) > 0.9 * len(words):
        whole = all(spelling(word).lstrip("+-").isdigit() for word in words)
        many = n_classes > 20 and (not whole or np.mean(counts < 5) > 0.1 or n_classes > 200)
        if many or (n_classes > max(n_rows / 2, 8 if whole else 4)):
            cause = (
                f"looks continuous ({n_classes:,} distinct numbers), so it is no class column; "
                "cut it into classes or choose another"
            )
    elif n_classes > max(n_rows / 2, 10):
        cause = f"has {n_classes:,} values in {n_rows:,} rows; choose a column of classes"
    if cause and not overruled:
        raise BakeoffError(f"{target} {cause} (or list it under categorical to insist).")
    check_limit("classes", n_classes, target)


def class_findings(classes: list[str], counts: np.ndarray) -> list[Finding]:
    findings = []
    pairs = zip(classes, counts.tolist(), strict=True)
    if rare := [f"{quoted(name)} ({counted(size, 'row')})" for name, size in pairs if size < RARE]:
        message = f"Rare classes, whose own figures are unsure: {listed(rare, 8)}."
        findings.append(Finding("rare_class", message))
    families = defaultdict(list)
    for name in classes:
        families[spelling(name)].append(quoted(name))
    for family in families.values():
        if len(family) > 1:
            message = (
                f"The labels {listed(family)} differ only in letter case or spelling. They are "
                "kept apart; mend the file if they are one class."
            )
            findings.append(Finding("similar_labels", message))
    return findings
