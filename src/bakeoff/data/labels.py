"""Labels, weights and groups, as Python callers bring them, to a target."""

import sys
import warnings
from typing import Any

import numpy as np

from bakeoff.data.limits import check_limit
from bakeoff.data.table import Target
from bakeoff.errors import BakeoffError


def to_target(
    y: Any, n_rows: int | None = None, sample_weight: Any = None, groups: Any = None
) -> Target:
    import pandas as pd

    codes, found = pd.factorize(_one_column(y, n_rows))
    if (codes < 0).any():
        raise BakeoffError("y has missing labels (NaN or None); leave those rows out.")
    check_limit("classes", len(found), "y")
    classes, position = np.unique(_as_classes(np.asarray(found)), return_inverse=True)
    labels = position.astype(np.int32).take(codes)
    weights = to_weights(sample_weight, len(labels))
    return Target(labels, classes, _to_groups(groups, len(labels)), weights)


def to_labels(y: Any, n_rows: int) -> np.ndarray:
    target = to_target(y, n_rows)
    return target.classes.take(target.labels)


def to_weights(sample_weight: Any, n_rows: int) -> np.ndarray | None:
    if sample_weight is None:
        return None
    try:
        weights = np.array(np.asarray(sample_weight), np.float64)
    except (TypeError, ValueError):
        raise BakeoffError("sample_weight must be numbers; pass groups as groups=.") from None
    if weights.shape != (n_rows,):
        raise BakeoffError(f"sample_weight must have one number for each of the {n_rows} rows.")
    if not np.isfinite(weights).all() or weights.min() < 0:
        raise BakeoffError("sample_weight must be finite and not negative.")
    if not weights.any():
        raise BakeoffError("sample_weight is zero for all rows; give some row a weight.")
    return weights


def _to_groups(groups: Any, n_rows: int) -> np.ndarray | None:
    """A row without a group is one of its own."""
    import pandas as pd

    if groups is None:
        return None
    if np.shape(groups) != (n_rows,):
        raise BakeoffError(f"groups must have one value for each of the {n_rows} rows.")
    codes = pd.factorize(_as_array(groups))[0]
    return np.where(codes < 0, n_rows + np.arange(n_rows), codes)


def _one_column(y: Any, n_rows: int | None) -> Any:
    if y is None:
        raise BakeoffError("A classifier requires y to be passed, but the target y is None.")
    y = _as_array(y)
    if y.ndim == 2 and y.shape[1] == 1:
        message = "A column-vector y was passed when a 1d array was expected; it is flattened."
        in_scikit_learn = sys.modules.get("sklearn.exceptions")  # its users filter its own class
        warnings.warn(
            message, getattr(in_scikit_learn, "DataConversionWarning", UserWarning), stacklevel=4
        )
        y = np.asarray(y).ravel()
    if y.ndim != 1:
        raise BakeoffError("y must be one label for each row.")
    if n_rows is not None and len(y) != n_rows:
        raise BakeoffError(f"X has {n_rows} rows and y has {len(y)}.")
    return y


def _as_array(values: Any) -> Any:
    """Beside text, NumPy would turn NaN into the word 'nan', so such a list stays objects."""
    if hasattr(values, "dtype"):
        return values
    array = np.asarray(values)
    return np.asarray(values, object) if array.dtype.kind == "U" else array


def _as_classes(found: np.ndarray) -> np.ndarray:
    """Distinct labels as an array of one kind."""
    if found.dtype == object:
        is_text = [isinstance(label, str) for label in found]
        if any(is_text) and not all(is_text):
            raise BakeoffError("y mixes text and numbers; make every label text.")
        if not any(is_text):
            found = np.array(found.tolist())
    if found.dtype.kind == "c":
        raise BakeoffError("Complex data not supported; make every label text.")
    if found.dtype.kind == "f" and not np.isfinite(found).all():
        raise BakeoffError("y holds an infinity; leave those rows out.")
    if found.dtype.kind == "f" and (found % 1).any():
        raise BakeoffError("Unknown label type: y looks continuous; cut it into classes first.")
    return found
