"""Columns that must not be learned from: identifiers, times, constants and give-aways."""

import re

import numpy as np

from bakeoff.data.findings import Finding, quoted
from bakeoff.data.reading.columns import MOST_LEVELS, Parsed

ID_NAME = re.compile(
    r"(?i:(^|[\s_.-])(uu)?id$|^id[\s_.-]|^(index|row|serial|key)$|^unnamed)|[a-z]I[dD]$|编号|序号"
)
TIME_NAME = re.compile(r"time|date|stamp|epoch|created|updated|_at$|^ts$", re.I)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
TIME = re.compile(
    rf"([a-z]+,? )?(\d{{1,4}}[-/.年] ?\d{{1,2}}[-/.月] ?\d{{1,4}}|(19|20)\d\d[-/][01]\d$"
    rf"|\d{{1,2}}(st|nd|rd|th|\.)?[ -]{_MONTH},?[ -]\d{{2,4}}|{_MONTH} \d{{1,2}}\w*,? \d{{4}}"
    r"|\d{1,2}:\d\d(:\d\d)?( ?[ap]m)?$)",
    re.I,
)
FEWEST_ROWS = 20  # with fewer, a perfect column proves nothing
SAMPLE = 4000


def unusable(parsed: Parsed) -> Finding | None:
    """Why a column can teach nothing, judged without the classes."""
    name, values, known = parsed.column.name, parsed.values, parsed.known
    if len(known) == 0:
        code, what = "empty", "is empty"
    elif len(known) > len(values) - 2 and len(set(parsed.span)) == 1:
        code, what = "constant", "has one value only"
    elif found := (_number_role if parsed.column.kind == "numeric" else _text_role)(parsed):
        code, what = found
    else:
        return None
    return Finding(code, f"Column {quoted(name)} {what} and is left out.", name)


def _number_role(parsed: Parsed) -> tuple[str, str] | None:
    name, known, size = parsed.column.name, parsed.known, len(parsed.known)
    if len(set(parsed.span)) == 1:
        return "constant", "has one value wherever it is filled"
    if TIME_NAME.search(name) and _are_times(name, *parsed.span):
        return "time", "holds time stamps"
    if size < 10 or (known[:1000] % 1).any():
        return None
    head = len(np.unique(known[:5000]))
    if ID_NAME.search(name) and head > min(0.9 * size, max(20, min(size, 5000) / 50)):
        repeats = "" if head == min(size, 5000) else " (name it as group to keep its rows together)"
        return "identifier", f"is an identifier{repeats}"
    extent = parsed.span[1] - parsed.span[0] + 1
    if head == min(size, 5000) and (
        extent <= 1.2 * size or (extent < 5 * size and np.diff(known).min() > 0)
    ):
        return "identifier", "numbers the rows"
    return None


def _are_times(name: str, least: float, most: float) -> bool:
    """Seconds or milliseconds since 1970, dates as 20240131, or a spreadsheet's day numbers."""
    spans = [(3e8, 4e9), (3e11, 4e12), (19e6, 21e6)] + [(25e3, 6e4)] * ("date" in name.lower())
    return any(low <= least and most <= high for low, high in spans)


def _text_role(parsed: Parsed) -> tuple[str, str] | None:
    sample = parsed.column.levels[:: len(parsed.column.levels) // 100 + 1]
    if sum(bool(TIME.match(word)) for word in sample) > 0.8 * len(sample):
        return "time", "holds dates or times"
    if len(parsed.column.levels) < 10:
        return None
    distinct, size = np.count_nonzero(np.bincount(parsed.known.astype(int))), len(parsed.known)
    if (
        distinct == size >= 10
        or (distinct > 20 and distinct > size / 2)
        or (distinct > 100 and distinct > size / 4)
        or (distinct > max(20, size / 50) and ID_NAME.search(parsed.column.name))
        or distinct > MOST_LEVELS
    ):
        is_prose = np.mean([len(word.split()) for word in sample]) > 5
        what = "free text" if is_prose else "an identifier or free text"
        counts = f"{distinct:,} distinct values in {size:,} cells"
        return "free_text" if is_prose else "identifier", f"is {what} ({counts})"
    return None


class LeakTest:
    """Does one column alone tell the class? Judged on a sample with every class well present."""

    def __init__(self, labels: np.ndarray) -> None:
        self.labels, counts = labels, np.bincount(labels)
        chance = SAMPLE / len(counts) / np.maximum(counts, 1)
        rng = np.random.default_rng(0)
        self.rows = rng.permutation(np.flatnonzero(rng.random(len(labels)) < chance[labels]))
        self.y, self.n_classes = labels[self.rows], np.count_nonzero(counts)

    def recodes(self, parsed: Parsed) -> bool:
        """Every value recurs and belongs to one class: the target in other words, or finer."""
        values = np.nan_to_num(parsed.values[self.rows], nan=-np.inf)
        distinct, first, codes = np.unique(values, return_index=True, return_inverse=True)
        most = self.n_classes if parsed.column.kind != "categorical" else len(values) / 4
        if len(values) < FEWEST_ROWS or len(distinct) > most:
            return False
        if (self.y[first][codes] != self.y).any():
            return False
        _, first, codes = np.unique(parsed.values, return_index=True, return_inverse=True)
        return bool((self.labels[first][codes] == self.labels).all())

    def suspicion(self, parsed: Parsed) -> Finding | None:
        values, name = parsed.values[self.rows], parsed.column.name
        missing = np.isnan(values)
        if len(values) < FEWEST_ROWS:
            return None
        if missing.any() and self._skill(missing) >= 0.8:
            how = "whether it is filled in all but gives away the class"
        elif self._filled_for_one_class(parsed):
            how = "it is filled in for one class only"
        else:
            values = np.nan_to_num(values, nan=-1e300)
            like_the_target = len(np.unique(values[~missing])) == self.n_classes
            if self._skill(values) < (0.93 if like_the_target else 0.985):
                return None
            how = "its values alone all but give away the class"
        message = (
            f"Column {quoted(name)} may leak the answer: {how}. If it is only known after the "
            "outcome, list it under ignore; if it is fair, under keep."
        )
        return Finding("leak", message, name, alarm=True)

    def _filled_for_one_class(self, parsed: Parsed) -> bool:
        filled = self.y[~np.isnan(parsed.values[self.rows])]
        if len(filled) < 30 or (filled != filled[0]).any():
            return False
        return bool(np.mean(self.y == filled[0]) ** len(filled) < 1e-9)

    def _skill(self, values: np.ndarray) -> float:
        """The share of guessing's errors that go away if each half of the rows takes the class of
        the nearest value in the other half.
        """
        wrong, halves = 0, (slice(0, None, 2), slice(1, None, 2))
        for train, test in (halves, halves[::-1]):
            distinct, codes = np.unique(values[train].astype(float), return_inverse=True)
            counts = np.zeros((len(distinct), self.y.max() + 1), np.int32)
            np.add.at(counts, (codes, self.y[train]), 1)
            nearest = ((distinct[1:] + distinct[:-1]) / 2).searchsorted(values[test])
            wrong += int((counts.argmax(axis=1)[nearest] != self.y[test]).sum())
        return 1 - wrong / (len(self.y) - np.bincount(self.y).max())
