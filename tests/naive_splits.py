"""Every split of a column and its impurity, the slow and obvious way."""

import itertools

import numpy as np


def gini(y, left):
    sides = [y[left], y[~left]]
    return sum(
        len(side) - (np.unique(side, return_counts=True)[1] ** 2).sum() / len(side)
        for side in sides
    )


def every_split(column):
    missing, values = column.isna().to_numpy(), column.dropna().unique().tolist()
    if column.dtype == "str":
        sets = [s for n in range(len(values) + 1) for s in itertools.combinations(values, n)]
    else:
        values = column.dropna().sort_values().unique().tolist()
        sets = [values[:n] for n in range(1, len(values) + 1)]
    for chosen, missing_left in itertools.product(sets, (False, True)):
        left = column.isin(chosen).to_numpy() | (missing & missing_left)
        if 0 < left.sum() < len(left):
            yield left
