"""Checks on rows: copies that must share a fold, and a hold-out that is unlike the rest."""

import numpy as np

from bakeoff.data.findings import Finding, counted, quoted
from bakeoff.data.parallel import each
from bakeoff.data.table import Column, Table

SAMPLE = 20_000


def row_keys(table: Table) -> np.ndarray:
    """64 bits for each row, the same for rows with the same cells."""
    keys = np.empty(len(table), np.uint64)
    rng = np.random.default_rng(0)
    factors = rng.integers(2**64, size=len(table.columns), dtype=np.uint64) | np.uint64(1)

    def fill(start: int) -> None:
        bits = (table.cells[start : start + 4096] + 0.0).view(np.uint64)  # -0 becomes 0
        bits = (bits ^ bits >> 32) * factors
        keys[start : start + 4096] = (bits ^ bits >> 29) @ factors

    each(fill, range(0, len(table), 4096))
    return keys


def find_copies(table: Table, mode: str) -> tuple[np.ndarray | None, list[Finding]]:
    """Groups of equal rows, unless there are none or they are to be expected."""
    keys = row_keys(table)
    ordered = np.sort(keys)
    starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
    sizes = np.diff(starts, append=len(keys))
    if len(sizes) == len(table):
        return None, []
    repeats = f"Repeats of an earlier row's features: {counted(len(table) - len(sizes), 'row')}."
    if mode == "apart":
        return None, [Finding("repeats", f"{repeats} They are split freely, as the study asks.")]
    if mode == "auto" and _repeats_are_expected(table, sizes):
        reason = "The columns allow so few combinations that this is expected"
        return None, [Finding("repeats", f"{repeats} {reason}, so they are split freely.")]
    message = f"{repeats} Copies stay in one fold, so that they cannot inflate the scores."
    return np.unique(keys, return_inverse=True)[1], [Finding("duplicates", message)]


def _repeats_are_expected(table: Table, sizes: np.ndarray) -> bool:
    """Would independent draws from the columns' own distributions repeat about as often?"""
    n_rows, combinations = len(table), 1.0
    for values in table.cells[:: n_rows // SAMPLE + 1].T:
        shares = np.unique(values, return_counts=True)[1] / len(values)
        combinations /= float(shares @ shares)  # the effective number of values
        if combinations > 5 * n_rows:
            return False
    unseen = np.exp(-n_rows / combinations)
    expected_repeats, expected_singles = n_rows - combinations * (1 - unseen), n_rows * unseen
    all_copied = expected_singles > 20 and np.count_nonzero(sizes == 1) < expected_singles / 4
    return bool(expected_repeats >= 0.6 * (n_rows - len(sizes)) and not all_copied)


def merge_groups(first: np.ndarray | None, second: np.ndarray | None) -> np.ndarray | None:
    """Rows that share a group of either kind, directly or through other rows."""
    if first is None or second is None:
        return second if first is None else first
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = (np.ones(len(first), bool), (first, second + len(first)))
    return connected_components(coo_array(links, shape=(2 * len(first),) * 2), False)[1][first]


def holdout_findings(
    table: Table,
    target: Column,
    labels: np.ndarray,
    held_out: np.ndarray,
    groups: np.ndarray | None,
) -> list[Finding]:
    findings = []
    if groups is not None and (shared := np.isin(groups[held_out], groups[~held_out]).sum()):
        message = (
            f"The hold-out has {counted(int(shared), 'test row')} with a copy or a group member "
            "among its training rows, which can flatter its score."
        )
        findings.append(Finding("holdout_overlap", message))
    train, test = (
        rows[:: len(rows) // SAMPLE + 1] for rows in map(np.flatnonzero, (~held_out, held_out))
    )
    pairs = [*zip(table.columns, table.cells.T, strict=True), (target, labels)]
    gap, name, how = max(_shift(column, values[train], values[test]) for column, values in pairs)
    if gap > 0.15 + 2 * np.sqrt(1 / len(train) + 1 / len(test)):
        message = (
            f"The hold-out is unlike its training rows: {quoted(name)} is {how}, so its score "
            "measures extrapolation and can lie far from the cross-validated one."
        )
        findings.append(Finding("holdout_shift", message, name))
    return findings


def _shift(column: Column, train: np.ndarray, test: np.ndarray) -> tuple[float, str, str]:
    """The condition on a column whose share differs most between the two sets of rows."""
    if column.kind == "numeric":
        both = np.sort(np.concatenate((train, test)))
        cuts = both[np.linspace(0, len(both) - 1, 21, dtype=int)]
        shares = [(rows[:, None] <= cuts).mean(axis=0) for rows in (train, test)]
        conditions = [f"at most {cut:g}" for cut in cuts]
    else:
        conditions = [*map(quoted, column.levels), "missing"]
        codes = [np.nan_to_num(rows, nan=len(column.levels)).astype(int) for rows in (train, test)]
        shares = [np.bincount(rows, minlength=len(conditions)) / len(rows) for rows in codes]
    at = np.abs(shares[1] - shares[0]).argmax()
    how = (
        f"{conditions[at]} in {shares[1][at]:.0%} of its test rows "
        f"and {shares[0][at]:.0%} of its training rows"
    )
    return float(abs(shares[1][at] - shares[0][at])), column.name, how
