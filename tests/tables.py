"""A small table in every format, for the tests of reading."""

import io
import zipfile

import numpy as np
import pandas as pd

ROWS = 60
_rng = np.random.default_rng(1)
SIZE = _rng.normal(size=ROWS).round(2)
KIND = _rng.choice(["oak", "elm"], ROWS)
TREES = pd.DataFrame({"size": SIZE, "kind": KIND})


def with_columns(**columns):
    """TREES with more features. A short list of values is repeated."""
    repeated = {name: np.resize(np.array(values, object), ROWS) for name, values in columns.items()}
    return pd.DataFrame({"size": SIZE, **repeated, "kind": KIND}).infer_objects()


def as_csv(frame, **options):
    return frame.to_csv(index=False, **options)


def as_xlsx(frame):
    frame.to_excel(buffer := io.BytesIO(), index=False)
    return buffer.getvalue()


def as_arff(frame):
    lines = ["@relation trees"]
    for name, cells in frame.items():
        levels = ",".join(f"'{level}'" for level in cells.dropna().unique())
        lines.append(
            f"@attribute {name} {'numeric' if cells.dtype.kind in 'fi' else f'{{{levels}}}'}"
        )
    rows = as_csv(frame, header=False, na_rep="?")
    return "\n".join([*lines, "@data", rows])


def as_zip(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, content in members.items():
            bundle.writestr(name, content)
    return buffer.getvalue()


WRITERS = {
    "csv": as_csv,
    "arff": as_arff,
    "xlsx": as_xlsx,
    "parquet": lambda frame: frame.to_parquet(index=False),
    "json": lambda frame: frame.to_json(orient="records", indent=1),
    "jsonl": lambda frame: frame.to_json(orient="records", lines=True),
    "zip": lambda frame: as_zip({"trees.csv": as_csv(frame)}),
}


def cells(data, name):
    """A column in use, as the user's numbers or words; None for a missing word."""
    index = [column.name for column in data.table.columns].index(name)
    values, levels = data.table.cells[:, index], data.table.columns[index].levels
    if not levels:
        return values.tolist()
    return [None if np.isnan(code) else levels[int(code)] for code in values]


def kinds(data):
    return {column.name: column.kind for column in data.table.columns}


def labels(data):
    return data.target.classes[data.target.labels].tolist()


def assert_is_trees(data):
    assert kinds(data) == {"size": "numeric"}
    assert cells(data, "size") == SIZE.tolist()
    assert labels(data) == KIND.tolist()
