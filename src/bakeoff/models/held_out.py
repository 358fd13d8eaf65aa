"""Which training rows are held out, to learn calibrations, decision rules and a blend's weights.

They depend on the rows and the seed alone, so every model of a study is judged on the same ones.
"""

from bakeoff.data.splits import Split
from bakeoff.data.table import Target
from bakeoff.models.tuning import Tuning

MOST_ROWS = 45_000  # that are split; fits on two thirds of them behave much like larger ones
ENOUGH_ROWS = 5_000  # held out; these decide a handful of parameters


def held_out_splits(target: Target, seed: int, n_folds: int = 3) -> list[Split]:
    """The first folds of an inner cross-validation: all of them on a small table."""
    splits, n_tested = [], 0
    for split in Tuning(n_folds, MOST_ROWS).splits(target, seed):
        if n_tested < ENOUGH_ROWS:
            splits.append(split)
            n_tested += len(split.test)
    return splits
