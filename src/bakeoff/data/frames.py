"""DataFrames and arrays, as Python callers bring them, to the table type."""

from typing import Any

import numpy as np

from bakeoff.data.table import LARGEST_NUMBER, Column, Table, Target
from bakeoff.errors import BakeoffError

_NUMBER_KINDS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}


def to_table(data: Any, known: tuple[Column, ...] | None = None) -> Table:
    """Encode `data`. With `known` columns, a value that they lack becomes missing."""
    if isinstance(data, Table):
        return data
    if not hasattr(data, "columns"):
        data = _as_matrix(data)
    elif known is not None:
        data = _matched_by_name(data, known)
    if known is not None and data.shape[1] != len(known):
        raise BakeoffError(f"X has {data.shape[1]} columns; give the {len(known)} used in fit.")

    is_array = isinstance(data, np.ndarray)
    all_numbers = all(column.kind == "numeric" for column in known or ()) and all(
        dtype.kind in "fiu" for dtype in ([data.dtype] if is_array else data.dtypes.to_numpy())
    )
    if all_numbers:
        names = range(data.shape[1]) if is_array else data.columns.tolist()
        columns = known or tuple(Column(str(name), "numeric") for name in names)
        cells = data if is_array else data.to_numpy(np.float64)
    else:
        columns, cells = _encode_columns(data, known)
    cells = np.require(cells, np.float64, ["C", "W", "E"])
    with np.errstate(over="ignore"):
        surely_fine = np.vdot(cells, cells) < LARGEST_NUMBER  # one quick pass, if nothing is NaN
    if not surely_fine and (np.abs(cells) > LARGEST_NUMBER).any():
        name = columns[np.argwhere(np.abs(cells) > LARGEST_NUMBER)[0, 1]].name
        raise BakeoffError(f"Column {name!r} holds an infinite or huge number; make it NaN.")
    return Table(columns, cells)


def to_target(y: Any, groups: Any = None) -> Target:
    import pandas as pd

    if np.ndim(y) != 1:
        raise BakeoffError("y must be one label for each row.")
    labels, found = pd.factorize(y if hasattr(y, "dtype") else np.asarray(y))
    if (labels < 0).any():
        raise BakeoffError("y has missing labels; leave those rows out.")
    classes = np.asarray(found)
    if classes.dtype.kind == "f" and (classes != np.round(classes)).any():
        raise BakeoffError("y looks continuous; cut it into classes first.")
    try:
        classes, position = np.unique(classes, return_inverse=True)
    except TypeError as error:
        raise BakeoffError("y mixes text and numbers; make every label text.") from error
    if groups is not None:
        groups = pd.factorize(np.asarray(groups))[0]
    return Target(position.astype(np.int32)[labels], classes, groups)


def _as_matrix(data: Any) -> np.ndarray:
    matrix = np.asarray(data)
    if matrix.ndim != 2:
        raise BakeoffError("X must be a DataFrame or a dense array of rows and columns.")
    # NumPy turns the numbers of mixed rows into text, unless they stay objects.
    return np.asarray(data, object) if matrix.dtype.kind == "U" else matrix


def _matched_by_name(frame: Any, known: tuple[Column, ...]) -> Any:
    given = [str(name) for name in frame.columns.tolist()]
    wanted = [column.name for column in known]
    position = {name: index for index, name in enumerate(given)}
    lacking = [name for name in wanted if name not in position]
    fitted_on_an_array = wanted == [str(index) for index in range(len(known))]
    if given == wanted or (lacking and fitted_on_an_array):
        return frame
    if lacking:
        raise BakeoffError(f"X lacks the column {lacking[0]!r}, which was used in fit.")
    return frame.iloc[:, [position[name] for name in wanted]]


def _encode_columns(
    data: Any, known: tuple[Column, ...] | None
) -> tuple[tuple[Column, ...], np.ndarray]:
    import pandas as pd

    frame = pd.DataFrame(data) if isinstance(data, np.ndarray) else data
    columns = []
    cells = np.empty(frame.shape[::-1])
    for index, (name, series) in enumerate(frame.items()):
        column, cells[index] = _encode(str(name), series.array, known and known[index])
        columns.append(column)
    return tuple(columns), cells.T


def _encode(name: str, values: Any, column: Any) -> tuple[Column, np.ndarray]:
    import pandas as pd

    if values.dtype.kind in "mM":
        raise BakeoffError(f"Column {name!r} holds times; turn them into numbers or drop it.")
    if isinstance(values, pd.Categorical):
        codes, found = values.codes, values.categories.array
    elif column.kind == "numeric" if column else _holds_numbers(values):
        return column or Column(name, "numeric"), _as_numbers(name, values)
    else:
        codes, found = values.factorize()
    words = _as_words(found)
    if not column:
        is_ordered = getattr(values, "ordered", False)
        levels = tuple(words if is_ordered else sorted(set(words)))
        column = Column(name, "ordered" if is_ordered else "categorical", levels)
    elif column.kind == "numeric":
        return column, _as_numbers(name, values)
    if tuple(words) == column.levels and codes.min(initial=0) == 0:
        return column, codes
    code_of = {level: code for code, level in enumerate(column.levels)}
    return column, np.array([*(code_of.get(word, np.nan) for word in words), np.nan]).take(codes)


def _holds_numbers(values: Any) -> bool:
    from pandas.api.types import infer_dtype

    is_untyped = values.dtype.name == "object"
    return infer_dtype(np.asarray(values) if is_untyped else values) in _NUMBER_KINDS


def _as_numbers(name: str, values: Any) -> np.ndarray:
    try:
        return values.to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise BakeoffError(f"Column {name!r} held numbers in fit, and now holds text.") from error


def _as_words(values: Any) -> list[str]:
    if getattr(values.dtype, "storage", None) == "pyarrow" and values.dtype.type is str:
        return values.__arrow_array__().to_pylist()  # six times as fast as `tolist`
    # One missing cell makes pandas turn 1 into 1.0, which must stay the same level.
    return [str(int(v) if isinstance(v, float) and v.is_integer() else v) for v in values.tolist()]
