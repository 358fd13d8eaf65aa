"""The target column: which words are no label, is the rest a set of classes, and what is odd?"""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from bakeoff.data.checks.times import are_written_times
from bakeoff.data.findings import Finding, counted, listed, quoted
from bakeoff.data.limits import check_limit
from bakeoff.data.reading.missing import BLANKS, MARKERS, is_missing_word
from bakeoff.data.reading.numbers import looks_numeric
from bakeoff.data.reading.words import spelling, told_apart
from bakeoff.errors import BakeoffError

NOT_AVAILABLE = {"NA", "N/A", "n/a", "N.A.", "n.a."}
ANSWERS = {"yes", "no", "y", "n", "true", "false", "t", "f"}
THIRD_ANSWERS = {"unknown", "undefined"}

RARE = 10  # rows: fewer than the usual number of folds
SHOWN_CLASSES = 8
MOST_DATES = 12  # a few dates, such as a year's months, can be classes
NUMERIC_SHARE = 0.9  # of the labels
MOST_FRACTIONS = 20  # a scale in half points has no more
MOST_WHOLE_NUMBERS = 200  # numbered classes can be many, if each has its rows
THIN = 5  # rows; the tails of a count or a measurement have fewer for each value
THIN_SHARE = 0.1  # of the values
# So many classes pass even in a table so small that they have under two rows each.
FEW_FRACTIONS = 4
FEW_WHOLE_NUMBERS = 8
FEW_WORDS = 10


def non_labels(words: Collection[str], missing_in_file: Collection[str]) -> set[str]:
    """Those of the target's words that mean that a row has no label."""
    doubtful = set(filter(is_missing_word, words))
    classes = set(words) - doubtful
    missing = doubtful & (BLANKS | MARKERS)
    if len(classes) < 2:
        return missing  # such as - beside +
    missing |= doubtful.intersection(missing_in_file)
    if all(looks_numeric(word) or word.casefold() in ANSWERS for word in classes):
        return missing | {word for word in doubtful if word.casefold() not in THIRD_ANSWERS}
    are_abbreviations = all(word.isupper() and len(word) > 1 for word in classes)
    if are_abbreviations:
        doubtful.discard("NA")  # beside EU and APAC
    return missing | (doubtful & NOT_AVAILABLE)


def check_classes(name: str, words: list[str], counts: np.ndarray, overruled: bool) -> None:
    """Refuse a target that is no set of classes. The user may insist, but not past the limit."""
    target = f"The target {quoted(name)}"
    if len(counts) < 2:
        only = f"only one class, {quoted(words[0])}" if words else "no labels"
        raise BakeoffError(f"{target} has {only}; choose a column with two classes or more.")
    if not overruled and (cause := _why_no_classes(words, counts)):
        raise BakeoffError(f"{target} {cause} (or list it under categorical to insist).")
    check_limit("classes", len(counts), target)


def _why_no_classes(words: list[str], counts: np.ndarray) -> str | None:
    n_classes, n_rows = len(counts), counts.sum()
    if n_classes > MOST_DATES and are_written_times(words):
        return "holds dates, so it is no class column; choose a column of classes"
    if sum(map(looks_numeric, words)) > NUMERIC_SHARE * len(words):
        if not _look_continuous(words, counts):
            return None
        return (
            f"looks continuous ({n_classes:,} distinct numbers), so it is no class column; "
            "cut it into classes or choose another"
        )
    if n_classes > max(n_rows / 2, FEW_WORDS):
        return f"has {n_classes:,} values in {n_rows:,} rows; choose a column of classes"
    return None


def _look_continuous(numbers: list[str], counts: np.ndarray) -> bool:
    n_classes, half_of_rows = len(counts), counts.sum() / 2
    if not all(spelling(number).lstrip("+-").isdigit() for number in numbers):
        return n_classes > min(MOST_FRACTIONS, max(half_of_rows, FEW_FRACTIONS))
    if n_classes > MOST_FRACTIONS and np.mean(counts < THIN) > THIN_SHARE:
        return True
    return n_classes > min(MOST_WHOLE_NUMBERS, max(half_of_rows, FEW_WHOLE_NUMBERS))


def class_findings(classes: dict[str, int]) -> list[Finding]:
    """`classes` gives each one's rows."""
    findings = []
    rare = [
        f"{quoted(name)} ({counted(size, 'row')})" for name, size in classes.items() if size < RARE
    ]
    if rare:
        message = f"Rare classes, whose own figures are unsure: {listed(rare, SHOWN_CLASSES)}."
        findings.append(Finding("rare_class", message))
    for name in sorted(NOT_AVAILABLE.intersection(classes)):
        message = (
            f"The label {quoted(name)} is a class; if it means no label, list it under missing."
        )
        findings.append(Finding("doubtful_label", message))
    families = defaultdict(list)
    for name in classes:
        families[spelling(name)].append(name)
    for family in families.values():
        if len(family) > 1:
            shown = listed([told_apart(name, family[0]) for name in family])
            message = (
                f"The labels {shown} differ only in letter case or spelling. They are "
                "kept apart; mend the file if they are one class."
            )
            findings.append(Finding("similar_labels", message))
    return findings
